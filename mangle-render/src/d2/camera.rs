//! The 2D camera.

use mangle_core::prelude::*;

use super::drawables::Layers;
use crate::base::{Color, Rect};

/// Shows the world around the `Transform2d` beside it, rotated and scaled by that transform.
///
/// A camera can be a row, or a part of the row that it follows. Each camera draws the world in its
/// [`viewport`](Self::viewport), and cameras of greater depth draw on top. A
/// [`Hidden`](crate::Hidden) camera is off. With no camera, the world's origin is the screen's
/// centre.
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
    /// Screen units per world unit. At zero the camera is off.
    pub zoom: f32,
    /// The camera's part of the screen, in fractions: (0, 0) is the bottom left, and (1, 1) the top
    /// right.
    pub viewport: Rect,
    /// The colour that the viewport is cleared to. With `None`, lower cameras show through.
    pub background: Option<Color>,
    /// The camera shows what is on any of these layers. Defaults to layer 0.
    pub layers: Layers,
    /// Whether the camera shows [lights](crate::Light2d) and darkness, as it does by default.
    pub lit: bool,
}

impl Default for Camera2d {
    fn default() -> Self {
        Self {
            zoom: 1.0,
            viewport: Rect::new(Vec2::ZERO, Vec2::ONE),
            background: None,
            layers: Layers::default(),
            lit: true,
        }
    }
}

impl Camera2d {
    setters! {
        with_zoom => zoom: f32,
        with_viewport => viewport: Rect,
        with_background => background: Color as Some,
        with_layers => layers: Layers,
        with_lit => lit: bool,
    }
}
