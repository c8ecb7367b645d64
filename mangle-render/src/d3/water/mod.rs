//! Water: a plane drawn with waves, refraction and reflections.

mod component;
mod reflection;
mod waves;

use mangle_transform::Placement3d;

pub use self::component::Water;
pub(crate) use self::reflection::{Reflection, WaterPlane};
pub(crate) use self::waves::WAVES;
use super::draw::Draw3d;
use super::frame::{Instance, Shading, Surface};
use super::material::AlphaMode;
use super::primitives::Primitive;
use crate::canvas::Canvas;

impl Draw3d for Water {
    fn draw_3d(&self, canvas: &mut Canvas, mut at: Placement3d) {
        (at.x_axis, at.z_axis) = (at.x_axis * self.size.x, at.z_axis * self.size.y);
        let surface = Surface {
            alpha: AlphaMode::Blend,
            double_sided: true,
            casts_shadow: false,
            shading: Shading::Water(self.sanitized()),
            ..Surface::default()
        };
        let plane = canvas.frame_3d.batch_cache.primitive(Primitive::Plane);
        let instance = Instance { color: self.color.to_linear().to_array(), ..Instance::at(at) };
        canvas.frame_3d.push(&plane, &surface, instance, plane.bounds);
    }

    fn faces_up(&self) -> bool {
        true
    }
}
