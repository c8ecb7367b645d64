//! Tests a point against a quad's visible pixels, for picking.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::atlas::Atlas;
use super::quad::{Corners, Fill, Paint, Quad, ShaderFeatures};
use crate::base::{Anchor, Rect};

/// A texel with less alpha than this is not a hit.
const MIN_ALPHA: u8 = 16;

impl Corners {
    pub(crate) fn of_rect(at: &Placement2d, local: Rect) -> Self {
        Self::of_box(&(*at * local.center().into()), local.size(), Anchor::CENTER)
    }

    /// The corners in perimeter order.
    pub(super) fn ring(&self) -> [Vec2; 4] {
        [0, 1, 3, 2].map(|corner| self.0[corner].into())
    }

    pub(super) fn of_ring(ring: [Vec2; 4]) -> Self {
        Self([0, 1, 3, 2].map(|corner| ring[corner].into()))
    }

    /// Returns the point in the quad's own axes, measured from the first corner, and the quad's
    /// size.
    fn locate(&self, point: Vec2) -> (Vec2, Vec2) {
        let [first, right, below, _] = self.0.map(Vec2::from);
        let (across, down) = (right - first, below - first);
        let size = vec2(across.length(), down.length());
        (Mat2::from_cols(across, down).inverse() * (point - first) * size, size)
    }

    pub(super) fn contain(&self, point: Vec2, margin: f32) -> bool {
        let (local, size) = self.locate(point);
        Rect::new(Vec2::splat(-margin), size + margin).contains(local)
    }

    /// Whether either of the two triangles that are drawn has the point, or `None` if the quad is a
    /// parallelogram.
    fn cover_if_irregular(&self, point: Vec2) -> Option<bool> {
        let [a, b, c, d] = self.0.map(Vec2::from);
        let rounding = 1e-6 * a.abs().max(d.abs()).max_element();
        let is_inside = |[a, b, c]: [Vec2; 3]| {
            let weights = Mat2::from_cols(b - a, c - a).inverse() * (point - a);
            weights.cmpge(Vec2::ZERO).all() && weights.element_sum() <= 1.0
        };
        (!(d - c).abs_diff_eq(b - a, rounding + 1e-3 * a.distance(d)))
            .then(|| is_inside([a, b, c]) || is_inside([c, b, d]))
    }
}

impl Quad {
    pub(super) fn solid(corners: Corners) -> Self {
        Self { corners, paint: Paint::shape(ShaderFeatures::BOX, u32::MAX, 0.0, None) }
    }

    /// Whether the quad shows something at `point`. A shape, unlike an image, is also hit within
    /// `margin` of its edge.
    pub(super) fn is_hit(&self, point: Vec2, margin: f32, atlas: &Atlas) -> bool {
        if let Some(is_covered) = self.corners.cover_if_irregular(point) {
            return is_covered;
        }
        if !self.corners.contain(point, margin) {
            return false;
        }
        let (local, size) = self.corners.locate(point);
        let (half, from_center) = (size / 2.0, (local - size / 2.0).abs());
        let unit = half.min_element();
        // `outside` is the signed distance from the shape's edge, positive outside.
        let (outside, outline) = match self.paint.fill() {
            Fill::Image { texture, page, first, end } => {
                let texel = first + (local / size * (end - first).as_vec2()).as_uvec2();
                return self.corners.contain(point, 0.0)
                    && atlas.alpha_at(texture, page, texel.min(end - 1)) >= MIN_ALPHA;
            }
            Fill::Ellipse { outline } => (((from_center / half).length() - 1.0) * unit, outline),
            Fill::Box { radius, outline } => {
                let past = from_center - half + radius * unit;
                let outside = past.max(Vec2::ZERO).length() + past.max_element().min(0.0);
                (outside - radius * unit, outline)
            }
        };
        outside <= margin && outline.is_none_or(|width| outside >= -width * unit - margin)
    }
}
