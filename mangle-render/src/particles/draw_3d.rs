//! Draws particles as instances of a square that faces the first camera.

use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use super::emitter::Emitter3d;
use super::flight::Flight;
use super::group::{CellCache, Segment, lanes_of};
use super::lanes::Vectors;
use super::settings::limited;
use super::wide::{LANES, Wide, by_lane};
use crate::base::{Blend, Color, Filter, Image};
use crate::canvas::Canvas;
use crate::d3::draw::Draw3d;
use crate::d3::frame::{Instance, Surface, TextureMap};
use crate::d3::prelude::AlphaMode;
use crate::gpu::Wrap;

/// An additive particle has its alpha multiplied by this, and its light divided. So the particle
/// hides next to nothing, with the blending that other transparent surfaces use.
const ADDITIVE_ALPHA: f32 = 1.0 / 1024.0;
/// Keeps that brighter light within what the shader allows.
const MAX_BRIGHTNESS: f32 = 16.0;

/// The emitter only moves on as a field beside a transform.
impl Draw3d for Emitter3d {
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        let Some(view) = canvas.frame_3d.all_views().next() else { return };
        let camera = Mat3::from_quat(view.rotation);
        let Some((surface, size)) = self.surface(canvas) else { return };
        let frame = &mut canvas.frame_3d;
        frame.adds_light |= self.blend == Blend::Additive && self.shown().runs().next().is_some();
        let (plane, mut batches) = (frame.batch_cache.plane(), CellCache::new());
        let sheet = self.sheet.filter(|_| self.image.is_some());
        let cell_size = sheet.map_or(size, |sheet| sheet.cell(0).size());
        let blank = Instance::at(Placement3d::IDENTITY);

        let mut push = |squares: [Affine3A; LANES],
                        alive,
                        cells: [u32; LANES],
                        colors: [Color; LANES]| {
            for lane in lanes_of(alive).filter(|&lane| colors[lane].a > 0.0) {
                let batch = batches.get(cells[lane], || {
                    let mut surface = surface.clone();
                    if let (Some(sheet), Some(map)) = (sheet, &mut surface.maps[0]) {
                        let cell = sheet.cell(cells[lane]);
                        let corner = vec2(cell.x.into(), cell.y.into()) / size;
                        map.uv_transform =
                            Affine2::from_scale_angle_translation(cell_size / size, 0.0, corner);
                    }
                    frame.mesh_list.batch(&plane, &surface)
                });
                let instance = Instance { color: self.light(colors[lane]).to_array(), ..blank };
                frame.mesh_list.push(
                    batch,
                    squares[lane],
                    &instance,
                    plane.bounds.into(),
                    frame.row,
                );
            }
        };
        let to_view = camera.transpose();
        Flight::new(self, cell_size.x / cell_size.y).each(at.into(), |group| {
            let (motion, colors, cells) = (group.draft.now, group.colors(), group.cells());
            group.each_segment(|segment| {
                let faded = colors.map(|it| it.with_alpha(it.a * segment.opacity));
                push(squares_of_trail(&segment, &camera), segment.alive, cells, faded);
            });
            let velocity = motion.velocity.transformed::<Vec3>(&to_view);
            let axes = group.half_axes(velocity, &(Mat3::IDENTITY * group.scale));
            push(squares(motion.position, axes, &camera), group.alive, cells, colors);
        });
    }
}

impl Emitter3d {
    /// The particles' surface and the size of its image, or `None` while the image loads.
    fn surface(&self, canvas: &mut Canvas) -> Option<(Surface, Vec2)> {
        let cache = &mut canvas.frame_3d.batch_cache;
        let map = match &self.image {
            Some(image) => cache.map(image, self.filter, &canvas.assets)?,
            None => TextureMap::new(cache.disc.get_or_insert_with(disc).clone(), Filter::Linear),
        };
        let size = map.image.size().as_vec2();
        let surface = Surface {
            maps: [Some(TextureMap { wrap: [Wrap::Clamp; 2], ..map }), None, None, None, None],
            alpha: AlphaMode::Blend,
            // Only another camera can see a particle's back, which takes a draw call of its own.
            double_sided: canvas.frame_3d.all_views().count() > 1,
            unlit: true,
            casts_shadow: false,
            ..Surface::default()
        };
        Some((surface, size))
    }

    /// An instance's colour.
    #[inline]
    fn light(&self, color: Color) -> Vec4 {
        let color = color.to_linear();
        let light = color * limited(self.brightness, 0.0, MAX_BRIGHTNESS);
        match self.blend == Blend::Additive {
            true => (light / ADDITIVE_ALPHA).with_w(color.w * ADDITIVE_ALPHA),
            false => light.with_w(color.w),
        }
    }
}

fn disc() -> Arc<Image> {
    const SIDE: u32 = 128;
    let radius = SIDE as f32 / 2.0;
    Arc::new(Image::from_fn(SIDE, SIDE, |x, y| {
        let inside = radius - (uvec2(x, y).as_vec2() + 0.5 - radius).length();
        [255, 255, 255, (inside * 255.0) as u8]
    }))
}

/// The transforms of the unit plane, given half its axes in the camera's plane.
#[inline(always)]
fn squares(centers: Vectors, half_axes: [Vectors; 2], camera: &Mat3) -> [Affine3A; LANES] {
    let each = |Vectors { x, y, z }| by_lane([x, y, z, Wide::ZERO]).map(Vec3A::from_vec4);
    let [rights, ups] = half_axes.map(|half| each(half.transformed::<Vec2>(camera)));
    let centers = each(centers);
    // The plane faces +y, and the top of its image is towards -z.
    std::array::from_fn(|lane| {
        let (right, up) = (rights[lane] * 2.0, ups[lane] * 2.0);
        let normal = Vec3A::from(camera.z_axis) * right.length().min(up.length());
        Affine3A::from_cols(right, normal, -up, centers[lane])
    })
}

/// A piece of a trail is the particle's image, stretched to overlap its neighbours. So trails and
/// particles share a batch, however they are sorted.
fn squares_of_trail(segment: &Segment, camera: &Mat3) -> [Affine3A; LANES] {
    let [(near, half_width), (far, _)] = segment.ends;
    let along = near.position - far.position;
    let seen @ Vectors { x, y, z } = along.transformed::<Vec3>(&camera.transpose());
    let across = Vectors { x: -y, y: x, z } * (half_width / seen.lengths::<Vec2>());
    squares(far.position + along * Wide::splat(0.5), [seen, across], camera)
}
