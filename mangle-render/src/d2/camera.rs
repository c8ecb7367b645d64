//! What part of the world is shown, and where.

use mangle_core::prelude::*;

use crate::base::color::Color;
use crate::base::geometry::Rect;

/// Beside a `Transform2d`, shows the world around that place, turned and scaled with it.
///
/// A camera can be a row, or a part of what it follows. With several, each shows the world in its
/// [`viewport`](Self::viewport), those of greater depth on top. One that is
/// [`Hidden`](crate::Hidden) is off. With none, the world's origin is the screen's centre.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Eye(Transform2d, Camera2d);
///
/// #[derive(Schema)]
/// #[mangle(types(Eye), plugins(RenderPlugin))]
/// struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// registry.add(Eye(Transform2d::at(vec2(500.0, 0.0)), Camera2d::default().with_zoom(2.0)));
/// registry.process(0.0)?;
/// let canvas = registry.extra_of::<Canvas>().unwrap();
/// assert_eq!(canvas.world_to_screen(vec2(510.0, 0.0)), vec2(20.0, 0.0));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Camera2d {
    /// How many units of the screen one of the world takes. At zero the camera is off.
    pub zoom: f32,
    /// Its part of the screen, in fractions: (0, 0) is the bottom left, and (1, 1) the top right.
    pub viewport: Rect,
    /// What its part is filled with first. Without it, lower cameras show through.
    pub background: Option<Color>,
}

impl Default for Camera2d {
    fn default() -> Self {
        Self { zoom: 1.0, viewport: Rect::new(Vec2::ZERO, Vec2::ONE), background: None }
    }
}

impl Camera2d {
    setters! {
        with_zoom => zoom: f32,
        with_viewport => viewport: Rect,
        with_background => background: Color as Some,
    }
}
