//! Water: a plane drawn with waves, refraction and reflections.

mod reflection;
mod waves;

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

pub(crate) use self::reflection::{Reflection, WaterPlane};
pub(crate) use self::waves::WAVES;
use super::draw::Draw3d;
use super::frame::Surface;
use super::material::AlphaMode;
use crate::base::Color;
use crate::canvas::Canvas;

/// A rectangle of water that faces up, drawn when it is beside a `Transform3d`. It shows what lies
/// below, dimmed by depth, and reflects what lies above.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let pond = Water::new(vec2(20.0, 12.0)).with_color(Color::hex(0x2d4a22)).with_clarity(0.8);
/// let sea = Water::new(Vec2::splat(2000.0)).with_wavelength(12.0).with_steepness(0.25);
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Water {
    /// The extent along x and z, the only setting that the transform scales. Defaults to 100 by
    /// 100.
    pub size: Vec2,
    /// The colour of deep water in white light. Its alpha fades the whole surface. Defaults to dark
    /// teal.
    pub color: Color,
    /// The depth at which the bed is almost invisible. Defaults to 4.
    pub clarity: f32,
    /// The depth over which the surface fades in at the shore. Defaults to 0.15.
    pub shore: f32,
    /// The length of the longest wave, to which shorter waves are added. Defaults to 3.
    pub wavelength: f32,
    /// The waves' typical slope: 0 is flat, and 0.3 is choppy. Defaults to 0.08.
    pub steepness: f32,
    /// The velocity of the longest wave along the world's x and z. Changing it makes the waves
    /// jump. Defaults to (0.6, 0.3).
    pub wind: Vec2,
    /// Whether the water reflects the scene, which draws the scene a second time, or only the sky
    /// and the lights. Defaults to true.
    pub mirrors: bool,
}

impl Water {
    /// A calm lake of this extent along x and z.
    pub const fn new(size: Vec2) -> Self {
        Self {
            size,
            color: Color::hex(0x0d4550),
            clarity: 4.0,
            shore: 0.15,
            wavelength: 3.0,
            steepness: 0.08,
            wind: vec2(0.6, 0.3),
            mirrors: true,
        }
    }

    setters! {
        with_size => size: Vec2,
        with_color => color: Color,
        with_clarity => clarity: f32,
        with_shore => shore: f32,
        with_wavelength => wavelength: f32,
        with_steepness => steepness: f32,
        with_wind => wind: Vec2,
        with_mirrors => mirrors: bool,
    }
}

impl Default for Water {
    fn default() -> Self {
        Self::new(Vec2::splat(100.0))
    }
}

impl Draw3d for Water {
    fn draw_3d(&self, canvas: &mut Canvas, mut at: Placement3d) {
        (at.x_axis, at.z_axis) = (at.x_axis * self.size.x, at.z_axis * self.size.y);
        let surface = Surface {
            alpha: AlphaMode::Blend,
            double_sided: true,
            casts_shadow: false,
            water: Some(self.sanitized()),
            ..Surface::default()
        };
        canvas.frame_3d.draw_plane(&surface, self.color, at);
    }

    fn faces_up(&self) -> bool {
        true
    }
}
