//! The field that puts a panorama around the world.

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::Panorama;
use crate::base::Color;
use crate::canvas::Canvas;
use crate::d2::drawables::Hidden;
use crate::d3::lights::Sky;

/// A [`Panorama`] that is drawn behind the scene, lights it from all sides, and shows in
/// reflections. It needs no transform, and takes the place of a [`Sky`] once the file has loaded.
///
/// If there are several environments, only one is used, so hide the others.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Outdoors(Environment);
///
/// let dawn = Outdoors(Environment::new("dawn.hdr").with_rotation(90_f32.to_radians()));
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Environment {
    /// The picture. With `None`, the default, the environment gives no light.
    pub panorama: Option<Asset<Panorama>>,
    /// The factor that multiplies the picture's light. Defaults to 1.
    pub intensity: f32,
    /// The angle about y, in radians. At the default of 0, the picture's middle is towards −z.
    #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
    pub rotation: f32,
    /// Whether the picture is drawn behind the scene. Defaults to true. Otherwise the [`Sky`] or
    /// the camera's background shows there.
    pub background: bool,
}

impl Environment {
    /// An environment that shows `panorama` as it is.
    pub fn new(panorama: impl Into<Asset<Panorama>>) -> Self {
        Self { panorama: Some(panorama.into()), ..Self::default() }
    }

    setters! {
        with_intensity => intensity: f32,
        with_rotation => rotation: f32,
        with_background => background: bool,
    }
}

impl Default for Environment {
    fn default() -> Self {
        Self { panorama: None, intensity: 1.0, rotation: 0.0, background: true }
    }
}

#[system(optional, stage = Render)]
pub(crate) fn read_environment(
    environment: &Environment,
    _: Without<Hidden>,
    #[owner] owner_hidden: Option<&Hidden>,
    row: AnyHandle,
    #[extra] canvas: &mut Canvas,
) {
    let is_visible = canvas.is_visible(row, owner_hidden);
    let Some(file) = environment.panorama.as_ref().filter(|_| is_visible) else { return };
    if let Some(panorama) = canvas.assets.get(file) {
        canvas.frame_3d.lighting.set_environment(environment, panorama);
    } else if canvas.assets.error(file).is_some() {
        let magenta = Color::hex(0xff00ff);
        canvas.frame_3d.lighting.set_sky(&Sky::new(magenta, magenta, magenta));
    }
}
