//! Rectangles, circles and lines. Each is one quad, and the shader computes its edge.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::Draw;
use crate::base::{Anchor, Blend, Color};
use crate::canvas::Canvas;
use crate::canvas::quad::{Corners, Paint, Quad, ShaderFeatures};

/// A rectangle of one colour.
///
/// A filled, axis-aligned rectangle with square corners has hard edges, so that neighbours meet
/// without a seam. Any other rectangle is antialiased.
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
    /// The width and height.
    pub size: Vec2,
    /// The colour.
    #[cfg_attr(feature = "scene", serde(default))]
    pub color: Color,
    /// The point of the rectangle that sits at the transform's position.
    #[cfg_attr(feature = "scene", serde(default))]
    pub anchor: Anchor,
    /// The radius of the corners.
    #[cfg_attr(feature = "scene", serde(default))]
    pub corner_radius: f32,
    /// If set, only an outline of this width is drawn, inside the edge.
    pub outline: Option<f32>,
    /// The blend mode.
    #[cfg_attr(feature = "scene", serde(default))]
    pub blend: Blend,
}

impl Rectangle {
    /// A filled rectangle with square corners.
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
        canvas.blended(self.blend, |canvas| _ = canvas.push_single(self, &at));
    }

    #[inline(always)]
    fn multiplies(&self) -> bool {
        self.blend == Blend::Multiply
    }

    #[inline(always)]
    fn single_quad(&self, canvas: &Canvas, at: &Placement2d) -> Option<Quad> {
        let (color, half) = (self.color.pack(self.blend), self.size.abs().min_element() / 2.0);
        let is_plain = self.corner_radius <= 0.0 && self.outline.is_none();
        // Only a shape tells a material its size.
        let paint = if is_plain && canvas.is_axis_aligned(at) && !canvas.draw_list.is_shaded() {
            canvas.images.solid_paint(color)
        } else {
            let outline = self.outline.map(|width| width / half);
            Paint::shape(ShaderFeatures::BOX, color, self.corner_radius / half, outline)
        };
        Some(Quad { corners: Corners::of_box(at, self.size, self.anchor), paint })
    }
}

/// An antialiased disc or ring of one colour. A non-uniform scale makes an ellipse.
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
    /// The radius. The centre is at the transform's position.
    pub radius: f32,
    /// The colour.
    #[cfg_attr(feature = "scene", serde(default))]
    pub color: Color,
    /// If set, only an outline of this width is drawn, inside the edge.
    pub outline: Option<f32>,
    /// The blend mode.
    #[cfg_attr(feature = "scene", serde(default))]
    pub blend: Blend,
}

impl Circle {
    /// A filled circle.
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
        canvas.blended(self.blend, |canvas| _ = canvas.push_single(self, &at));
    }

    #[inline(always)]
    fn multiplies(&self) -> bool {
        self.blend == Blend::Multiply
    }

    #[inline(always)]
    fn single_quad(&self, _: &Canvas, at: &Placement2d) -> Option<Quad> {
        let outline = self.outline.map(|width| width / self.radius.abs());
        let paint =
            Paint::shape(ShaderFeatures::ELLIPSE, self.color.pack(self.blend), 1.0, outline);
        let size = Vec2::splat(2.0 * self.radius);
        Some(Quad { corners: Corners::of_box(at, size, Anchor::CENTER), paint })
    }
}

/// An antialiased straight line of one colour. A line thinner than a pixel fades instead of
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
    /// The start, relative to the transform.
    #[cfg_attr(feature = "scene", serde(default))]
    pub from: Vec2,
    /// The end, relative to the transform.
    pub to: Vec2,
    /// The thickness.
    #[cfg_attr(feature = "scene", serde(default = "crate::base::serialization::one"))]
    pub width: f32,
    /// The colour.
    #[cfg_attr(feature = "scene", serde(default))]
    pub color: Color,
    /// Adds half a disc to each end, so that lines which meet at an angle leave no notch.
    #[cfg_attr(feature = "scene", serde(default))]
    pub round_ends: bool,
    /// The blend mode.
    #[cfg_attr(feature = "scene", serde(default))]
    pub blend: Blend,
}

impl Line {
    /// A line with square ends.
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
        canvas.blended(self.blend, |canvas| _ = canvas.push_single(self, &at));
    }

    #[inline(always)]
    fn multiplies(&self) -> bool {
        self.blend == Blend::Multiply
    }

    #[inline(always)]
    fn single_quad(&self, _: &Canvas, at: &Placement2d) -> Option<Quad> {
        let (x_axis, length) = (self.to - self.from).normalize_and_length();
        let position = self.from.midpoint(self.to);
        let at = *at * Placement2d { x_axis, y_axis: x_axis.perp(), position, depth: 0.0 };
        let round = f32::from(self.round_ends);
        let size = vec2(length + round * self.width.abs(), self.width);
        let paint = Paint::shape(ShaderFeatures::BOX, self.color.pack(self.blend), round, None);
        Some(Quad { corners: Corners::of_box(&at, size, Anchor::CENTER), paint })
    }
}
