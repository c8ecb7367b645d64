//! Plans the shadow maps of point and spot lights, which are both called lamps here.

use std::f32::consts::FRAC_PI_3;
use std::ops::Range;

use mangle_core::glam::camera::rh::proj::opengl;
use mangle_core::prelude::*;

use super::culling::Frustum;
use super::lighting::Point;
use super::{Frame3d, Instance, Surface, View3d};
use crate::d3::lights::Shadows;

/// The limit per view.
pub(crate) const MAX_SHADOWED_LAMPS: usize = 8;
/// The directions of a lamp's maps, in the order that `lamp_visibility` in `shadows.glsl` expects.
pub(crate) const CUBE_FACES: [Vec3; 6] =
    [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
/// A wider cone gets a cube of maps, since a single map would be coarse at its centre.
const WIDEST_SINGLE_MAP: f32 = FRAC_PI_3 + 1e-3;

/// One shadow map of one lamp, for one view.
#[derive(Clone, Debug)]
pub(crate) struct LampPass {
    /// The index in the view's range of `Lighting::points`.
    pub(crate) light: usize,
    /// The index in `CUBE_FACES`, or `None` for a narrow cone's only map.
    pub(crate) face: Option<usize>,
    pub(crate) lens: Lens,
    /// A non-empty range of the frame's draw calls.
    pub(crate) draw_calls: Range<u32>,
}

/// The perspective in which a lamp sees one map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    /// A rotation and a translation, to a space that looks along −z.
    pub(crate) world_to_view: Affine3A,
    /// The tangent of half the field of view.
    pub(crate) spread: f32,
    pub(crate) near: f32,
    pub(crate) far: f32,
    pub(crate) resolution: u32,
    /// In texels.
    pub(crate) softness: f32,
}

impl Lens {
    /// `spread` is widened by the reach of the blur and the bias, so that no sample falls outside
    /// the map, and neighbouring faces meet without a seam.
    fn new(lamp: &Point, forward: Vec3, spread: f32, resolution: u32, softness: f32) -> Self {
        let side = resolution as f32;
        let softness = softness.min(side / 8.0);
        let margin = (softness + 4.0).min(side / 3.0);
        let right = forward.any_orthonormal_vector();
        let rotation = Mat3::from_cols(right, right.cross(forward), -forward).transpose();
        Self {
            world_to_view: Affine3A::from_mat3_translation(rotation, rotation * -lamp.position),
            spread: spread * side / (side - 2.0 * margin),
            near: (lamp.range / 500.0).min(0.05),
            far: lamp.range,
            resolution,
            softness,
        }
    }

    pub(crate) fn world_to_clip(&self) -> Mat4 {
        opengl::perspective(2.0 * self.spread.atan(), 1.0, self.near, self.far) * self.world_to_view
    }

    /// The corners of the pyramid that the map covers.
    fn corners(&self) -> [Vec3; 5] {
        let (to_world, half) = (self.world_to_view.inverse(), self.spread * self.far);
        let base = |x: f32, y: f32| vec3(x * half, y * half, -self.far);
        [Vec3::ZERO, base(-1.0, -1.0), base(1.0, -1.0), base(-1.0, 1.0), base(1.0, 1.0)]
            .map(|corner| to_world.transform_point3(corner))
    }
}

/// A lamp's maps, without the faces that its cone misses.
fn lenses(lamp: Point, shadows: Shadows) -> impl Iterator<Item = (Option<usize>, Lens)> {
    /// The angle from the centre of a cube's face to a corner.
    const FACE_RADIUS: f32 = 0.956;
    let Shadows { resolution, softness, .. } = shadows;
    let (axis, angle) = (lamp.cone.axis.normalize_or(Vec3::Y), lamp.cone.outer_angle);
    let is_narrow = angle <= WIDEST_SINGLE_MAP;
    let single = is_narrow.then(|| Lens::new(&lamp, axis, angle.tan(), resolution, softness));
    let is_lit = move |forward: Vec3| !is_narrow && forward.dot(axis).acos() < angle + FACE_RADIUS;
    let faces = CUBE_FACES.into_iter().enumerate().filter(move |&(_, forward)| is_lit(forward));
    let faces = faces.map(move |(face, forward)| {
        (Some(face), Lens::new(&lamp, forward, 1.0, resolution / 2, softness))
    });
    single.map(|lens| (None, lens)).into_iter().chain(faces)
}

impl Frame3d {
    /// `seen` holds the frustums of the view and of its reflection, which share the maps.
    pub(super) fn plan_lamp_shadows(&mut self, view: &View3d, seen: &[Frustum]) -> Range<u32> {
        let (first, mut shadowed) = (self.lamp_passes.len(), 0);
        for (light, index) in view.point_lights.clone().enumerate() {
            let lamp = self.lighting.points[index as usize];
            let nearest = view.forward().dot(lamp.position - view.eye) - lamp.range;
            let is_wanted = |it: &Shadows| nearest < it.distance && shadowed < MAX_SHADOWED_LAMPS;
            let Some(shadows) = lamp.shadows.filter(is_wanted) else { continue };
            let before = self.lamp_passes.len();
            for (face, lens) in lenses(lamp, shadows) {
                let (corners, world_to_clip) = (lens.corners(), lens.world_to_clip());
                if world_to_clip.is_finite() && seen.iter().any(|it| it.intersects_hull(&corners)) {
                    let draw_calls =
                        self.cull(view, &Frustum::of(world_to_clip), |it| it.casts_shadow);
                    let draw_calls = self.remove_bulbs(draw_calls, &lamp);
                    if !draw_calls.is_empty() {
                        self.lamp_passes.push(LampPass { light, face, lens, draw_calls });
                    }
                }
            }
            shadowed += usize::from(self.lamp_passes.len() > before);
        }
        first as u32..self.lamp_passes.len() as u32
    }

    /// Removes the glowing meshes of the lamp's own row that enclose the lamp from `draw_calls`,
    /// which must be the frame's last calls.
    fn remove_bulbs(&mut self, draw_calls: Range<u32>, lamp: &Point) -> Range<u32> {
        let list = &self.mesh_list;
        let glows =
            |instance: &Instance, surface: &Surface| surface.unlit || instance.emissive != [0.0; 3];
        let emptied = self.draw_calls.extract_if(draw_calls.start as usize.., |call| {
            let surface = &list.batches[call.batch as usize].surface;
            let mut end = call.indices.start;
            for position in call.indices.clone() {
                let index = self.indices[position as usize];
                let is_bulb = list.rows[index as usize] == lamp.row
                    && glows(&list.instances[index as usize], surface)
                    && list.aabb_of(index).contains(lamp.position.into());
                self.indices[end as usize] = index;
                end += u32::from(!is_bulb);
            }
            call.indices.end = end;
            call.indices.is_empty()
        });
        draw_calls.start..draw_calls.end - emptied.count() as u32
    }
}
