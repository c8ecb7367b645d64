//! The draw command for a coloured rectangle.

use mangle_core::prelude::Vec2;

use crate::Color;

/// A rectangle of one colour, to [`draw`](crate::Canvas::draw).
///
/// An upright quad has hard edges, so that neighbours tile with no seam. A rotated one has
/// smoothed edges. A quad with an infinite or NaN number in it is not drawn.
///
/// ```
/// use mangle_core::prelude::Vec2;
/// use mangle_render::{Color, Quad};
///
/// let diamond = Quad::new(Vec2::ZERO, Vec2::splat(32.0), Color::WHITE)
///     .rotated(45_f32.to_radians())
///     .on_layer(2);
/// assert_eq!(diamond.layer, 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use = "a quad shows only once it is passed to `Canvas::draw`"]
pub struct Quad {
    /// Its centre on the [`Canvas`](crate::Canvas).
    pub position: Vec2,
    /// Its width and height before rotation. The sign makes no difference.
    pub size: Vec2,
    /// Radians anticlockwise about its centre.
    pub rotation: f32,
    /// Its colour and opacity.
    pub color: Color,
    /// Higher layers cover lower ones. Within a layer, later quads cover earlier ones.
    pub layer: i32,
    /// Whether it adds its light to what is behind, as a flame does, instead of covering it.
    pub additive: bool,
}

impl Quad {
    /// An upright quad on layer 0, centred on `position`.
    pub const fn new(position: Vec2, size: Vec2, color: Color) -> Self {
        Self { position, size, rotation: 0.0, color, layer: 0, additive: false }
    }

    /// Sets its [`rotation`](Self::rotation).
    pub const fn rotated(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Sets its [`layer`](Self::layer).
    pub const fn on_layer(self, layer: i32) -> Self {
        Self { layer, ..self }
    }

    /// Makes it [`additive`](field@Self::additive).
    pub const fn additive(self) -> Self {
        Self { additive: true, ..self }
    }
}
