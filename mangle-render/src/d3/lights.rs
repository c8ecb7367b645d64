//! Where light comes from.

use mangle_core::prelude::*;

use super::draw::Draw3d;
use crate::base::color::Color;
use crate::canvas::Canvas;
use mangle_transform::Placement3d;

/// Beside a `Transform3d`, light from far away that shines along its forward, as the sun's does.
///
/// The eight brightest are used.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Sun(Transform3d, DirectionalLight);
///
/// let evening = Sun(
///     Transform3d::at(vec3(3.0, 1.0, 2.0)).looking_at(Vec3::ZERO, Vec3::Y),
///     DirectionalLight::new(Color::hex(0xffd0a0), 2.0).with_shadows(Shadows::default()),
/// );
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct DirectionalLight {
    /// Its colour; white at first.
    pub color: Color,
    /// At 1, as at first, a matt surface that faces white light shows its own colour.
    pub intensity: f32,
    /// Its shadows. It has none at first.
    pub shadows: Option<Shadows>,
}

impl DirectionalLight {
    /// One that casts no shadows.
    pub const fn new(color: Color, intensity: f32) -> Self {
        Self { color, intensity, shadows: None }
    }

    setters! {
        with_color => color: Color,
        with_intensity => intensity: f32,
        with_shadows => shadows: Shadows as Some,
    }
}

impl Draw3d for DirectionalLight {
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        canvas.space.lighting.add_directional(self, -at.z_axis);
    }
}

impl Default for DirectionalLight {
    fn default() -> Self {
        Self::new(Color::WHITE, 1.0)
    }
}

/// How a [`DirectionalLight`] casts shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Shadows {
    /// How far from the camera they are seen; 80 at first. The less, the sharper they are.
    pub distance: f32,
    /// How far their edges are blurred, in pixels of a shadow map; 1.5 at first.
    pub softness: f32,
    /// The side of each shadow map, from 16 to 4096 pixels; 1024 at first.
    pub resolution: u32,
    /// How many maps share the distance, from 1 to 4; 3 at first. The nearer, the finer they are.
    pub cascades: u32,
}

impl Shadows {
    setters! {
        with_distance => distance: f32,
        with_softness => softness: f32,
        with_resolution => resolution: u32,
        with_cascades => cascades: u32,
    }
}

impl Default for Shadows {
    fn default() -> Self {
        Self { distance: 80.0, softness: 1.5, resolution: 1024, cascades: 3 }
    }
}

/// Beside a `Transform3d`, light that spreads from that place. It casts no shadows.
///
/// Each camera uses the 16 that matter most to what it sees.
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct PointLight {
    /// Its colour; white at first.
    pub color: Color,
    /// How bright it is a metre away; 1 at first. It fades with the square of the distance.
    pub intensity: f32,
    /// The distance by which it has faded to nothing; 20 at first.
    pub range: f32,
}

impl PointLight {
    /// One with a range of 20.
    pub const fn new(color: Color, intensity: f32) -> Self {
        Self { color, intensity, range: 20.0 }
    }

    setters! {
        with_color => color: Color,
        with_intensity => intensity: f32,
        with_range => range: f32,
    }
}

impl Draw3d for PointLight {
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        canvas.space.lighting.add_point(self, at.position);
    }
}

impl Default for PointLight {
    fn default() -> Self {
        Self::new(Color::WHITE, 1.0)
    }
}

/// Light that falls evenly on everything. It needs no transform, and several add up.
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct AmbientLight {
    /// Its colour; white at first.
    pub color: Color,
    /// At 1, a matt surface in white light shows its own colour. It is 0.1 at first.
    pub intensity: f32,
}

impl AmbientLight {
    /// From its colour and its intensity.
    pub const fn new(color: Color, intensity: f32) -> Self {
        Self { color, intensity }
    }

    setters! {
        with_color => color: Color,
        with_intensity => intensity: f32,
    }
}

impl Default for AmbientLight {
    fn default() -> Self {
        Self::new(Color::WHITE, 0.1)
    }
}

/// What lies behind everything, lights it from all sides and is reflected in it. It needs no
/// transform. At first it is that of a clear day.
///
/// Of several, one is used: hide the others.
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Sky {
    /// Its colour straight up.
    pub zenith: Color,
    /// Its colour at eye level.
    pub horizon: Color,
    /// Its colour below that.
    pub ground: Color,
    /// What all three are multiplied by; 1 at first.
    pub intensity: f32,
}

impl Sky {
    /// From its three colours, top to bottom.
    pub const fn new(zenith: Color, horizon: Color, ground: Color) -> Self {
        Self { zenith, horizon, ground, intensity: 1.0 }
    }

    setters! {
        with_zenith => zenith: Color,
        with_horizon => horizon: Color,
        with_ground => ground: Color,
        with_intensity => intensity: f32,
    }
}

impl Default for Sky {
    fn default() -> Self {
        Self::new(Color::hex(0x4a7fc8), Color::hex(0xbfd4e6), Color::hex(0x57524a))
    }
}
