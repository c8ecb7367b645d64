//! Plans each pass's draw calls, by culling and sorting the frame's meshes.

use std::cmp::Ordering;
use std::ops::Range;

use mangle_core::prelude::*;

use super::culling::Frustum;
use super::shadows::{Cascade, slices};
use super::{Aabb, DrawCall, Frame3d, Surface, View3d};
use crate::d3::material::AlphaMode;
use crate::d3::water::WaterPlane;

/// A visible transparent instance, with its sort keys.
pub(super) struct TransparentInstance {
    /// The first sort key: `Less` beyond the water plane, `Equal` in it, and `Greater` on the
    /// camera's side. Water is too wide to be sorted correctly by its centre's depth.
    side: Ordering,
    depth: f32,
    /// Breaks ties, in an order that doesn't change when another row is dropped.
    rank: u64,
    instance: u32,
    batch: u32,
}

impl Frame3d {
    /// Plans the passes, unless the plan is up to date.
    pub(crate) fn finish(&mut self) {
        self.is_finished = true;
        if std::mem::replace(&mut self.is_planned, true) {
            return;
        }
        self.clear_passes();
        self.mesh_list.group_spans();
        let mut views = std::mem::take(&mut self.views);
        let mut image_views = std::mem::take(&mut self.image_views);
        if let Some(view) = views.first().or(image_views.first()) {
            self.lighting.add_default_light(view);
        }
        for view in views.iter_mut().chain(&mut image_views) {
            view.shadows = self.plan_shadows(view);
            let water = self.plan_meshes(view);
            let mut seen = [Frustum::of(view.world_to_clip()); 2];
            if let Some(mut reflection) = water.and_then(|water| water.reflection(view)) {
                self.plan_meshes(&mut reflection.view);
                view.reflection = Some(self.reflections.len());
                seen[1] = Frustum::of(reflection.view.world_to_clip());
                self.reflections.push(reflection);
            }
            view.point_lights = self.lighting.choose_points(view.eye, &seen);
            view.lamp_shadows = self.plan_lamp_shadows(view, &seen);
        }
        (self.views, self.image_views) = (views, image_views);
    }

    /// Fills in a view's `opaque` and `transparent` ranges, and returns the nearest visible water.
    fn plan_meshes(&mut self, view: &mut View3d) -> Option<WaterPlane> {
        let frustum = Frustum::of(view.world_to_clip());
        let is_transparent = |surface: &Surface| surface.alpha == AlphaMode::Blend;
        view.opaque = self.cull(view, &frustum, |surface| !is_transparent(surface));
        let unsorted = self.cull(view, &frustum, is_transparent);
        let water = self.nearest_water(unsorted.clone(), view.eye);
        view.transparent = self.sort_back_to_front(unsorted, view.forward().into(), water);
        water
    }

    fn plan_shadows(&mut self, view: &View3d) -> Range<u32> {
        let first = self.shadow_passes.len() as u32;
        for light in 0..self.lighting.directional.len() {
            let source = self.lighting.directional[light];
            let Some(shadows) = source.shadows else { continue };
            let reach = self.mesh_list.max_reach;
            let start = |aabb: Aabb| aabb.start_along(source.direction.into()) - reach;
            let nearest_of_all = self.mesh_list.total_aabb().map_or(f32::MAX, start);
            for slice in slices(view, shadows) {
                let Some(cascade) = Cascade::fit(view, slice, source.direction, shadows) else {
                    continue;
                };
                let first_index = self.indices.len();
                let draw_calls =
                    self.cull(view, &cascade.casters(), |surface| surface.casts_shadow);
                // Search this cascade's own casters only if the whole scene's start is too far
                // back.
                let nearest = if cascade.is_close_to(nearest_of_all) {
                    nearest_of_all
                } else {
                    let casters = self.indices[first_index..].iter();
                    let aabbs = casters.map(|&it| self.mesh_list.aabb_of(it));
                    aabbs.map(start).fold(f32::MAX, f32::min)
                };
                self.shadow_passes.push(cascade.pass(light, nearest, draw_calls));
            }
        }
        first..self.shadow_passes.len() as u32
    }

    /// Adds one draw call for each wanted batch that has visible instances on the view's layers.
    pub(super) fn cull(
        &mut self,
        view: &View3d,
        frustum: &Frustum,
        is_wanted: impl Fn(&Surface) -> bool,
    ) -> Range<u32> {
        let (mesh_list, first_run) = (&self.mesh_list, self.draw_calls.len() as u32);
        for spans in mesh_list.spans.chunk_by(|a, b| a.batch == b.batch) {
            let (batch, first) = (spans[0].batch, self.indices.len() as u32);
            let super::Batch { geometry, surface, style, reach, .. } =
                &mesh_list.batches[batch as usize];
            if !style.layers.meets(view.camera.layers)
                || !is_wanted(surface)
                || geometry.primitive().is_none()
            {
                continue;
            }
            let frustum = if *reach > 0.0 { &frustum.widened(*reach) } else { frustum };
            spans.iter().for_each(|span| mesh_list.cull(span, frustum, &mut self.indices));
            let indices = first..self.indices.len() as u32;
            self.draw_calls.extend((!indices.is_empty()).then_some(DrawCall { batch, indices }));
        }
        first_run..self.draw_calls.len() as u32
    }

    /// Replaces `draw_calls`, which must be the frame's last calls, with calls that draw the same
    /// instances back to front. Adjacent instances of a batch share a call.
    fn sort_back_to_front(
        &mut self,
        draw_calls: Range<u32>,
        forward: Vec3A,
        water: Option<WaterPlane>,
    ) -> Range<u32> {
        let unsorted = self.draw_calls.drain(draw_calls.start as usize..);
        for DrawCall { batch, indices } in unsorted.rev() {
            let keyed = self.indices.drain(indices.start as usize..).map(|instance| {
                let rank = self.mesh_list.rows[instance as usize].map_or(u64::MAX, AnyHandle::rank);
                let center = self.mesh_list.aabb_of(instance).center;
                let side = water.map_or(Ordering::Equal, |water| water.side(center));
                TransparentInstance { side, depth: center.dot(forward), rank, instance, batch }
            });
            self.transparents.extend(keyed);
        }
        self.transparents.sort_unstable_by(|a, b| {
            let farthest_first = a.side.cmp(&b.side).then(b.depth.total_cmp(&a.depth));
            farthest_first.then((a.rank, a.instance).cmp(&(b.rank, b.instance)))
        });
        for transparents in self.transparents.chunk_by(|a, b| a.batch == b.batch) {
            let (batch, first) = (transparents[0].batch, self.indices.len() as u32);
            self.indices.extend(transparents.iter().map(|transparent| transparent.instance));
            self.draw_calls.push(DrawCall { batch, indices: first..self.indices.len() as u32 });
        }
        self.transparents.clear();
        draw_calls.start..self.draw_calls.len() as u32
    }
}
