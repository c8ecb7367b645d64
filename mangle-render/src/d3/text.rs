//! Text in the 3D world, drawn as a textured rectangle.

use std::fmt::Display;

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use super::draw::Draw3d;
use super::frame::{Surface, TextureMap};
use super::material::AlphaMode;
use crate::canvas::Canvas;
use crate::d2::text::Text;
use crate::gpu::Wrap;

/// The text lies in its local xy plane, and reads correctly from +z.
impl<S: Display> Draw3d for Text<S> {
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        let unit = at.x_axis.length().max(at.y_axis.length());
        let Some(pixels) = canvas.pixels_per_metre(at.position) else { return };
        let Some(text) = canvas.text.image(&self.erased(), unit * pixels, &canvas.assets) else {
            return;
        };
        let map = TextureMap { wrap: [Wrap::Clamp; 2], ..TextureMap::new(text.image, text.filter) };
        let surface = Surface {
            maps: [Some(map), None, None, None, None],
            alpha: AlphaMode::Blend,
            double_sided: true,
            unlit: true,
            casts_shadow: false,
            ..Surface::default()
        };
        // Stand the plane upright: it faces +y, with the top of its texture towards -z.
        let upright = Placement3d {
            x_axis: at.x_axis * text.area.size().x,
            y_axis: at.x_axis.cross(at.y_axis).normalize_or_zero(),
            z_axis: at.y_axis * -text.area.size().y,
            position: at.point(text.area.center().extend(0.0)),
        };
        canvas.frame_3d.draw_plane(&surface, text.tint, upright);
    }
}

impl Canvas {
    /// The pixels per metre at a world position, for the camera that shows it largest.
    fn pixels_per_metre(&self, position: Vec3) -> Option<f32> {
        let each = self.frame_3d.all_views().map(|view| {
            let distance = view.eye.distance(position).max(view.camera.near);
            view.area.size().y / (2.0 * view.camera.half_height(distance))
        });
        Some(each.reduce(f32::max)? * self.viewport.area_size.y as f32 / self.size().y)
    }
}
