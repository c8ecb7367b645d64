//! Polygons, which are triangulated when their points are set.

use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::drawables::{Draw, Line};
use crate::base::{Blend, Color, Rect};
use crate::canvas::Canvas;
use crate::canvas::quad::Corners;
use crate::canvas::quad_state::TriangleCorners;

/// A polygon of one colour, convex or concave, whose points may run either way round.
///
/// Setting the points triangulates them, and clones share the result. So keep a polygon, rather than
/// making one in each frame. Edges that cross each other give an unspecified shape.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let points = [vec2(0.0, 30.0), vec2(-20.0, -20.0), vec2(0.0, -5.0), vec2(20.0, -20.0)];
/// let dart = Polygon::new(points, Color::WHITE).with_outline(2.0);
/// assert_eq!(dart.points(), points);
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct Polygon {
    points: Contour,
    /// The colour.
    #[cfg_attr(feature = "scene", serde(default))]
    pub color: Color,
    /// If set, only an outline of this width is drawn, inside the edge.
    pub outline: Option<f32>,
    /// The blend mode.
    #[cfg_attr(feature = "scene", serde(default))]
    pub blend: Blend,
}

impl Polygon {
    /// A filled polygon. With fewer than three points, or any that isn't finite, nothing is drawn.
    pub fn new(points: impl IntoIterator<Item = Vec2>, color: Color) -> Self {
        Self { points: Vec::from_iter(points).into(), color, outline: None, blend: Blend::Alpha }
    }

    setters! {
        with_outline => outline: f32 as Some,
        with_blend => blend: Blend,
    }

    /// The corners, relative to the transform.
    pub fn points(&self) -> &[Vec2] {
        &self.points.0.given
    }

    /// Replaces the corners.
    pub fn set_points(&mut self, points: impl IntoIterator<Item = Vec2>) {
        self.points = Vec::from_iter(points).into();
    }
}

impl Draw for Polygon {
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        canvas.blended(self.blend, |canvas| self.push_quads(canvas, at));
    }
}

impl Polygon {
    fn push_quads(&self, canvas: &mut Canvas, at: Placement2d) {
        let Shape { corners, triangles, bounds, .. } = &*self.points.0;
        if triangles.is_empty()
            || self.outline.is_some_and(|width| !width.is_finite() || width <= 0.0)
        {
            return;
        }
        if let Some(hints) = canvas.picking.hints() {
            hints.footprint = Some(Corners::of_rect(&at, *bounds));
        }
        let color = self.color.pack(self.blend);
        let paint = canvas.images.solid_paint(color);
        let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
        // A material needs `uv`s that run across the whole polygon.
        let is_shaded = canvas.draw_list.is_shaded();
        let mut fill = |quad @ [a, b, c, d]: [Vec2; 4]| {
            if !is_shaded {
                return canvas.push(Corners(quad.map(|it| at.point(it).into())), paint, at.depth);
            }
            let top_left = vec2(bounds.min.x, bounds.max.y);
            for points in [[a, b, c], [c, b, d]].into_iter().take(1 + usize::from(c != d)) {
                let uvs = points.map(|it| (it - top_left).abs() / bounds.size());
                let (own, points) =
                    (TriangleCorners::new(uvs, [color; 3]), points.map(|it| at.point(it)));
                canvas.draw_list.push_triangle(points, paint, own, at.depth);
            }
        };
        match self.outline {
            Some(width) => {
                edges().for_each(|(a, b)| fill([a.point, b.point, a.inset(width), b.inset(width)]));
            }
            None => {
                for &[a, b, c] in triangles.as_chunks().0 {
                    fill([a, b, c, c].map(|index| corners[index as usize].point));
                }
            }
        }
        // A line over an edge smooths the edge, but would show through a translucent colour.
        if self.color.a >= 1.0 && self.blend == Blend::Alpha && !is_shaded {
            let to_pixels = canvas.to_pixels().matrix2;
            for (a, b) in edges() {
                let inner = self.outline.map(|width| [a.inset(width), b.inset(width)]);
                for ends in [[a.point, b.point]].into_iter().chain(inner) {
                    self.smooth(canvas, ends.map(|end| at.point(end)), to_pixels, at.depth);
                }
            }
        }
    }
}

impl Polygon {
    /// Draws a line one pixel wide over an edge, unless the edge runs along the pixels.
    fn smooth(&self, canvas: &mut Canvas, [from, to]: [Vec2; 2], to_pixels: Mat2, depth: f32) {
        let pixels = to_pixels * (to - from);
        if pixels.abs().min_element() > 1e-2 {
            let line = Line::new(from, to, from.distance(to) / pixels.length(), self.color);
            canvas.push_single(&line, &Placement2d { depth, ..Placement2d::IDENTITY });
        }
    }
}

/// Points with their triangles. Serde sees only the points, so no edit leaves stale triangles.
#[derive(Clone, Debug)]
struct Contour(Arc<Shape>);

impl PartialEq for Contour {
    fn eq(&self, other: &Self) -> bool {
        self.0.given == other.0.given
    }
}

#[derive(Debug, Default)]
struct Shape {
    given: Vec<Vec2>,
    /// The given points without repeats, anticlockwise.
    corners: Vec<Corner>,
    /// Three indices of `corners` for each triangle.
    triangles: Vec<u32>,
    bounds: Rect,
}

#[derive(Clone, Copy, Debug)]
struct Corner {
    point: Vec2,
    /// The unit vector that halves the inner angle.
    inwards: Vec2,
    /// How far along `inwards` an outline's inner edge is, for each unit of the outline's width.
    mitre: f32,
    /// The farthest that the inner edge may be, so that a sharp tip's outline stays in the polygon.
    reach: f32,
}

impl Corner {
    fn between([before, point, after]: [Vec2; 3]) -> Self {
        /// Limits the spike at a sharp notch.
        const MAX_NOTCH_MITRE: f32 = 4.0;
        let (arriving, leaving) = (point - before, after - point);
        let [one, other] = [arriving, leaving].map(|edge| edge.normalize_or_zero().perp());
        let inwards = (one + other).normalize_or(other.perp() * -1.0);
        let mitre = inwards.dot(one).max(1e-6).recip();
        match arriving.perp_dot(leaving) > 0.0 && mitre > 2.0 {
            true => Self { point, inwards, mitre, reach: arriving.length().min(leaving.length()) },
            false => Self { point, inwards, mitre: mitre.min(MAX_NOTCH_MITRE), reach: f32::MAX },
        }
    }

    fn inset(&self, width: f32) -> Vec2 {
        self.point + self.inwards * (width * self.mitre).min(self.reach)
    }
}

impl From<Vec<Vec2>> for Contour {
    fn from(given: Vec<Vec2>) -> Self {
        let mut ring = given.clone();
        ring.dedup();
        if ring.first() == ring.last() {
            ring.pop();
        }
        if ring.len() < 3 || !ring.iter().all(|point| point.is_finite()) {
            return Self(Arc::new(Shape { given, ..Shape::default() }));
        }
        let count = ring.len();
        let from_first = |index: usize| ring[index].as_dvec2() - ring[0].as_dvec2();
        if (2..count).map(|end| from_first(end - 1).perp_dot(from_first(end))).sum::<f64>() < 0.0 {
            ring.reverse();
        }
        let mut triangles = Vec::new();
        let exact = ring.iter().map(|point| point.as_dvec2().to_array());
        earcut::Earcut::new().earcut(exact, &[], &mut triangles);
        let around = |index: usize| [count - 1, 0, 1].map(|step| ring[(index + step) % count]);
        let corners = (0..count).map(around).map(Corner::between).collect();
        let bounds =
            ring.iter().map(|&it| Rect::new(it, it)).reduce(Rect::union).unwrap_or_default();
        Self(Arc::new(Shape { given, corners, triangles, bounds }))
    }
}

#[cfg(feature = "scene")]
impl serde::Serialize for Contour {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.given.serialize(serializer)
    }
}

#[cfg(feature = "scene")]
impl<'de> serde::Deserialize<'de> for Contour {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from)
    }
}
