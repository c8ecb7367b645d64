//! The field that is a lake or a sea.

use mangle_core::prelude::*;

use crate::base::color::Color;

/// Beside a `Transform3d`, a rectangle of water that faces up. It shows what is under it, dimmed by
/// depth, and mirrors what is over it.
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
    /// Its extent along x and z; 100 by 100 by default. Only this grows with the transform.
    pub size: Vec2,
    /// The colour of deep water in white light; dark teal at first. Its alpha fades the whole
    /// surface.
    pub color: Color,
    /// The depth at which the bed has all but gone; 4 at first.
    pub clarity: f32,
    /// The depth over which the surface fades in; 0.15 at first.
    pub shore: f32,
    /// From crest to crest of the longest wave; 3 at first. Shorter ones ride on it.
    pub wavelength: f32,
    /// The waves' usual slope: 0 is a mirror, and 0.3 is choppy. It is 0.08 at first.
    pub steepness: f32,
    /// The way that the longest wave goes along the world's x and z, and its speed; (0.6, 0.3) at
    /// first. A change makes the waves jump.
    pub wind: Vec2,
    /// Whether it reflects the scene, as at first, or only the sky and the lights. That draws the
    /// scene a second time.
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
