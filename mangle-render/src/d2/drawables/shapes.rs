//! Rectangles, circles and lines. Each is one quad, whose edge the shader works out.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::Draw;
use crate::base::color::{Blend, Color};
use crate::base::geometry::Anchor;
use crate::canvas::Canvas;
use crate::canvas::quad::{Corners, Paint, ShaderFeatures};

/// A rectangle of one colour.
///
/// A plain, upright one has hard edges, so that neighbours meet with no seam. Any other has smooth
/// ones.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let button = Rectangle::new(vec2(200.0, 48.0), Color::WHITE).with_corner_radius(8.0).with_outline(2.0);
/// assert_eq!(button.outline, Some(2.0));
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct Rectangle {
    /// Its width and height.
    pub size: Vec2,
    /// Its colour.
    #[cfg_attr(feature = "scene", serde(default))]
    pub color: Color,
    /// The point that sits at its position.
    #[cfg_attr(feature = "scene", serde(default))]
    pub anchor: Anchor,
    /// How round its corners are.
    #[cfg_attr(feature = "scene", serde(default))]
    pub corner_radius: f32,
    /// If set, only a band this wide inside its edge is drawn.
    pub outline: Option<f32>,
    /// Covering or glowing.
    #[cfg_attr(feature = "scene", serde(default))]
    pub blend: Blend,
}

impl Rectangle {
    /// Filled, with sharp corners.
    pub const fn new(size: Vec2, color: Color) -> Self {
        Self {
            size,
            color,
            anchor: Anchor::CENTER,
            corner_radius: 0.0,
            outline: None,
            blend: Blend::Alpha,
        }
    }

    setters! {
        with_anchor => anchor: Anchor,
        with_corner_radius => corner_radius: f32,
        with_outline => outline: f32 as Some,
        with_blend => blend: Blend,
    }
}

impl Draw for Rectangle {
    #[inline]
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        let (color, half) = (self.color.pack(self.blend), self.size.abs().min_element() / 2.0);
        let paint =
            if canvas.is_axis_aligned(&at) && self.corner_radius <= 0.0 && self.outline.is_none() {
                canvas.images.solid_paint(color)
            } else {
                let outline = self.outline.map(|width| width / half);
                Paint::shape(ShaderFeatures::BOX, color, self.corner_radius / half, outline)
            };
        canvas.push(Corners::of_box(&at, self.size, self.anchor), paint, at.depth);
    }
}

/// A disc or a ring of one colour, with smooth edges. An uneven scale makes it an ellipse.
///
/// ```
/// use mangle_render::prelude::*;
///
/// let halo = Circle::new(30.0, Color::WHITE).with_outline(3.0).with_blend(Blend::Additive);
/// assert_eq!(halo.radius, 30.0);
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct Circle {
    /// From its centre, which is its position, to its edge.
    pub radius: f32,
    /// Its colour.
    #[cfg_attr(feature = "scene", serde(default))]
    pub color: Color,
    /// If set, only a band this wide inside its edge is drawn.
    pub outline: Option<f32>,
    /// Covering or glowing.
    #[cfg_attr(feature = "scene", serde(default))]
    pub blend: Blend,
}

impl Circle {
    /// A filled one.
    pub const fn new(radius: f32, color: Color) -> Self {
        Self { radius, color, outline: None, blend: Blend::Alpha }
    }

    setters! {
        with_outline => outline: f32 as Some,
        with_blend => blend: Blend,
    }
}

impl Draw for Circle {
    #[inline]
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        let outline = self.outline.map(|width| width / self.radius.abs());
        let paint =
            Paint::shape(ShaderFeatures::ELLIPSE, self.color.pack(self.blend), 1.0, outline);
        let size = Vec2::splat(2.0 * self.radius);
        canvas.push(Corners::of_box(&at, size, Anchor::CENTER), paint, at.depth);
    }
}

/// A straight line of one colour, with smooth edges. One thinner than a pixel fades instead of
/// breaking up.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[system(stage = Render)]
/// fn draw_horizon(#[extra] canvas: &mut Canvas) {
///     let line = Line::new(vec2(-600.0, 0.0), vec2(600.0, 0.0), 2.0, Color::WHITE);
///     canvas.draw(line, Vec2::ZERO);
/// }
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct Line {
    /// One end, measured from its position.
    #[cfg_attr(feature = "scene", serde(default))]
    pub from: Vec2,
    /// The other.
    pub to: Vec2,
    /// How thick it is.
    #[cfg_attr(feature = "scene", serde(default = "crate::base::serialization::one"))]
    pub width: f32,
    /// Its colour.
    #[cfg_attr(feature = "scene", serde(default))]
    pub color: Color,
    /// Adds half a disc to each end, so that lines which meet at an angle leave no notch.
    #[cfg_attr(feature = "scene", serde(default))]
    pub round_ends: bool,
    /// Covering or glowing.
    #[cfg_attr(feature = "scene", serde(default))]
    pub blend: Blend,
}

impl Line {
    /// With square ends.
    pub const fn new(from: Vec2, to: Vec2, width: f32, color: Color) -> Self {
        Self { from, to, width, color, round_ends: false, blend: Blend::Alpha }
    }

    setters! {
        with_round_ends => round_ends: bool,
        with_blend => blend: Blend,
    }
}

impl Draw for Line {
    #[inline]
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        let (x_axis, length) = (self.to - self.from).normalize_and_length();
        let position = self.from.midpoint(self.to);
        let at = at * Placement2d { x_axis, y_axis: x_axis.perp(), position, depth: 0.0 };
        let round = f32::from(self.round_ends);
        let size = vec2(length + round * self.width.abs(), self.width);
        let paint = Paint::shape(ShaderFeatures::BOX, self.color.pack(self.blend), round, None);
        canvas.push(Corners::of_box(&at, size, Anchor::CENTER), paint, at.depth);
    }
}
