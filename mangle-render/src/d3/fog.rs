//! Fog, by distance and by height.

use mangle_core::prelude::*;

use crate::base::Color;
use crate::canvas::Canvas;
use crate::d2::drawables::Hidden;

/// Haze that hides meshes, terrain and water with distance, and blends into the sky at the horizon.
/// It needs no transform.
///
/// If there are several fogs, only one is used, so hide the others.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Weather(Sky, Fog);
///
/// let haze = Weather(Sky::default(), Fog::new(800.0));
/// let valley_mist = Fog::new(40.0).with_color(Color::WHITE).with_top(2.0);
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Fog {
    /// The length of fog that hides 95% of what is behind it. Defaults to 200.
    pub visibility: f32,
    /// The distance from the camera within which the air is clear. Defaults to 0.
    pub start: f32,
    /// The fog's colour. With `None`, the default, things fade into the sky or the background.
    pub color: Option<Color>,
    /// The height above which the fog thins out. With `None`, the default, it fills the world.
    pub top: Option<f32>,
    /// The rise above `top` over which the fog thins to 5%. Defaults to 10.
    pub fade: f32,
}

impl Fog {
    /// Fog of the sky's colour, at all heights.
    pub const fn new(visibility: f32) -> Self {
        Self { visibility, start: 0.0, color: None, top: None, fade: 10.0 }
    }

    setters! {
        with_visibility => visibility: f32,
        with_start => start: f32,
        with_color => color: Color as Some,
        with_top => top: f32 as Some,
        with_fade => fade: f32,
    }

    /// Clamps each value to what shaders can use. Gives `None` if the visibility is unusable.
    fn clamped(self) -> Option<Self> {
        let within = |value: f32, least: f32| if value > least { value.min(1e9) } else { least };
        (self.visibility > 0.0 && self.visibility.is_finite()).then_some(Self {
            visibility: within(self.visibility, 1e-3),
            start: within(self.start, 0.0),
            top: self.top.filter(|top| !top.is_nan()).map(|top| within(top, -1e9)),
            fade: within(self.fade, 1e-3),
            ..self
        })
    }
}

impl Default for Fog {
    fn default() -> Self {
        Self::new(200.0)
    }
}

#[system(optional, stage = Render)]
pub(super) fn read_fog(
    fog: &Fog,
    _: Without<Hidden>,
    #[owner] owner_hidden: Option<&Hidden>,
    row: AnyHandle,
    #[extra] canvas: &mut Canvas,
) {
    if canvas.is_visible(row, owner_hidden) {
        canvas.frame_3d.lighting.fog = fog.clamped().or(canvas.frame_3d.lighting.fog);
    }
}
