//! Text in the world: a picture of it on a rectangle.

use std::fmt::Display;

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use super::draw::{Draw3d, draw_each_3d};
use super::frame::{Instance, Surface, TextureMap, Wrap};
use super::material::AlphaMode;
use super::plugin::ViewPlugin;
use super::primitives::Primitive;
use crate::canvas::Canvas;
use crate::d2::text::Text;

#[derive(Schema)]
#[mangle(plugins(ViewPlugin), systems(draw_each_3d::<Text>))]
pub(crate) struct TextPlugin;

/// It lies in its own xy plane, and is read from +z.
impl<S: Display> Draw3d for Text<S> {
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        let unit = at.x_axis.length().max(at.y_axis.length());
        let Some(pixels) = canvas.pixels_in_metre(at.position) else { return };
        let Some(lettering) = canvas.text.image(self, unit * pixels, &canvas.assets) else {
            return;
        };
        let map =
            TextureMap { wrap: [Wrap::Clamp; 2], ..TextureMap::new(lettering.image, self.filter) };
        let surface = Surface {
            maps: [Some(map), None, None, None, None],
            alpha: AlphaMode::Blend,
            double_sided: true,
            unlit: true,
            casts_shadow: false,
            ..Surface::default()
        };
        // The plane faces up, with a map's top towards -z.
        let upright = Placement3d {
            x_axis: at.x_axis * lettering.area.size().x,
            y_axis: at.x_axis.cross(at.y_axis).normalize_or_zero(),
            z_axis: at.y_axis * -lettering.area.size().y,
            position: at.point(lettering.area.center().extend(0.0)),
        };
        let color = lettering.tint.to_linear().to_array();
        let plane = canvas.space.looks.primitive(Primitive::Plane);
        let batch = canvas.space.batch(&plane, &surface);
        canvas.space.push(batch, Instance { color, ..Instance::at(upright) }, plane.bounds);
    }
}

impl Canvas {
    /// How long a metre at this distance looks, to the camera that shows it largest.
    fn pixels_in_metre(&self, place: Vec3) -> Option<f32> {
        let each = self.space.views.iter().map(|view| {
            let distance = view.eye.distance(place).max(view.camera.near);
            view.area.size().y / (2.0 * view.camera.half_height(distance))
        });
        Some(each.reduce(f32::max)? * self.viewport.area_size().y as f32 / self.size().y)
    }
}
