//! Light sources and the sky.

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use super::draw::Draw3d;
use crate::base::Color;
use crate::canvas::Canvas;

/// Sun-like light that shines along the forward axis of the `Transform3d` beside it.
///
/// Only the eight brightest directional lights are used.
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
    /// The light's colour. Defaults to white.
    pub color: Color,
    /// The brightness. At the default of 1, a matt surface facing white light shows its own colour.
    pub intensity: f32,
    /// The shadow settings, or `None` (the default) for no shadows.
    pub shadows: Option<Shadows>,
}

impl DirectionalLight {
    /// A light that casts no shadows.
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
        canvas.frame_3d.lighting.add_directional(self, -at.z_axis);
    }
}

impl Default for DirectionalLight {
    fn default() -> Self {
        Self::new(Color::WHITE, 1.0)
    }
}

/// How a [`DirectionalLight`], a [`PointLight`] or a [`SpotLight`] casts shadows.
///
/// ```
/// use mangle_render::prelude::*;
///
/// let candle = PointLight::default().with_shadows(Shadows::default().with_softness(3.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Shadows {
    /// How far from the camera shadows are drawn. A shorter distance is sharper. Defaults to 80.
    pub distance: f32,
    /// The blur of shadow edges, in shadow map pixels. Defaults to 1.5.
    pub softness: f32,
    /// The side of each shadow map, from 16 to 4096 pixels. Defaults to 1024. Each of a point
    /// light's six maps has half this side.
    pub resolution: u32,
    /// How many shadow maps split the distance, from 1 to 4. Nearer maps are finer. Defaults to 3.
    /// Only a directional light has cascades.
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

/// A light that radiates from the position of the `Transform3d` beside it.
///
/// Each camera uses the 16 point and spot lights that contribute most to its view, and draws the
/// shadows of 8.
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct PointLight {
    /// The light's colour. Defaults to white.
    pub color: Color,
    /// The brightness at one metre, which falls with the square of the distance. Defaults to 1.
    pub intensity: f32,
    /// The distance at which the light has faded to zero. Defaults to 20.
    pub range: f32,
    /// The shadow settings, or `None` (the default) for no shadows.
    pub shadows: Option<Shadows>,
}

impl PointLight {
    /// A light with a range of 20.
    pub const fn new(color: Color, intensity: f32) -> Self {
        Self { color, intensity, range: 20.0, shadows: None }
    }

    setters! {
        with_color => color: Color,
        with_intensity => intensity: f32,
        with_range => range: f32,
        with_shadows => shadows: Shadows as Some,
    }
}

impl Draw3d for PointLight {
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        canvas.frame_3d.lighting.add_point(self, at.position, canvas.frame_3d.row);
    }
}

impl Default for PointLight {
    fn default() -> Self {
        Self::new(Color::WHITE, 1.0)
    }
}

/// A cone of light from the position of the `Transform3d` beside it, along its forward axis. It
/// counts among a camera's 16 [`PointLight`]s.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct StreetLamp(Transform3d, SpotLight);
///
/// let lamp = StreetLamp(
///     Transform3d::at(Vec3::Y * 4.0).looking_at(Vec3::ZERO, Vec3::Z),
///     SpotLight::new(Color::hex(0xffd0a0), 30.0).with_outer_angle(40_f32.to_radians()),
/// );
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct SpotLight {
    /// The light's colour. Defaults to white.
    pub color: Color,
    /// The brightness at one metre, which falls with the square of the distance. Defaults to 1.
    pub intensity: f32,
    /// The distance at which the light has faded to zero. Defaults to 20.
    pub range: f32,
    /// The angle from the axis at which the light starts to fade, in radians. Defaults to 0.
    #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
    pub inner_angle: f32,
    /// The angle from the axis at which the light has faded to zero, in radians. Defaults to 45°.
    #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
    pub outer_angle: f32,
    /// The shadow settings, or `None` (the default) for no shadows.
    pub shadows: Option<Shadows>,
}

impl SpotLight {
    /// A light with a range of 20, which fades from its axis out to 45°.
    pub const fn new(color: Color, intensity: f32) -> Self {
        let outer_angle = std::f32::consts::FRAC_PI_4;
        Self { color, intensity, range: 20.0, inner_angle: 0.0, outer_angle, shadows: None }
    }

    setters! {
        with_color => color: Color,
        with_intensity => intensity: f32,
        with_range => range: f32,
        with_inner_angle => inner_angle: f32,
        with_outer_angle => outer_angle: f32,
        with_shadows => shadows: Shadows as Some,
    }
}

impl Draw3d for SpotLight {
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        canvas.frame_3d.lighting.add_spot(self, at, canvas.frame_3d.row);
    }
}

impl Default for SpotLight {
    fn default() -> Self {
        Self::new(Color::WHITE, 1.0)
    }
}

/// Light that falls evenly on every surface. It needs no transform. Several ambient lights add up.
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct AmbientLight {
    /// The light's colour. Defaults to white.
    pub color: Color,
    /// The brightness. At 1, a matt surface in white light shows its own colour. Defaults to 0.1.
    pub intensity: f32,
}

impl AmbientLight {
    /// An ambient light of this colour and intensity.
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

/// A gradient that is drawn behind the scene, lights it from all sides, and shows in reflections.
/// It needs no transform. Defaults to a clear day.
///
/// If there are several skies, only one is used, so hide the others.
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Sky {
    /// The colour straight up.
    pub zenith: Color,
    /// The colour at the horizon.
    pub horizon: Color,
    /// The colour below the horizon.
    pub ground: Color,
    /// The factor that multiplies all three colours. Defaults to 1.
    pub intensity: f32,
}

impl Sky {
    /// A sky with these three colours, from top to bottom.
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
