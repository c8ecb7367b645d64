//! Whether a quad covers a point.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::atlas::Atlas;
use super::quad::{Corners, Fill, Paint, Quad, Uses};
use crate::base::geometry::{Anchor, Rect};

/// A pixel with less alpha than this counts as clear.
const FAINTEST: u8 = 16;

impl Corners {
    pub(crate) fn of_rect(at: &Placement2d, local: Rect) -> Self {
        Self::of_box(&(*at * local.center().into()), local.size(), Anchor::CENTER)
    }

    /// In order round the edge.
    pub(super) fn ring(&self) -> [Vec2; 4] {
        [0, 1, 3, 2].map(|corner| self.0[corner].into())
    }

    pub(super) fn of_ring(ring: [Vec2; 4]) -> Self {
        Self([0, 1, 3, 2].map(|corner| ring[corner].into()))
    }

    /// How far a point is from the first corner along each edge, and how long those are.
    fn locate(&self, point: Vec2) -> (Vec2, Vec2) {
        let [first, right, below, _] = self.0.map(Vec2::from);
        let (across, down) = (right - first, below - first);
        let size = vec2(across.length(), down.length());
        (Mat2::from_cols(across, down).inverse() * (point - first) * size, size)
    }

    pub(super) fn surround(&self, point: Vec2, reach: f32) -> bool {
        let (place, size) = self.locate(point);
        Rect::new(Vec2::splat(-reach), size + reach).contains(place)
    }
}

impl Quad {
    pub(super) fn solid(corners: Corners) -> Self {
        Self { corners, paint: Paint::shape(Uses::BOX, u32::MAX, 0.0, None) }
    }

    /// A shape also covers what is within `reach` of it.
    pub(super) fn covers(&self, point: Vec2, reach: f32, atlas: &Atlas) -> bool {
        if !self.corners.surround(point, reach) {
            return false;
        }
        let (place, size) = self.corners.locate(point);
        let (half, from_middle) = (size / 2.0, (place - size / 2.0).abs());
        let unit = half.min_element();
        let (outside, outline) = match self.paint.fill() {
            Fill::Picture { texture, page, first, end } => {
                let texel = first + (place / size * (end - first).as_vec2()).as_uvec2();
                return self.corners.surround(point, 0.0)
                    && atlas.alpha_at(texture, page, texel.min(end - 1)) >= FAINTEST;
            }
            Fill::Ellipse { outline } => (((from_middle / half).length() - 1.0) * unit, outline),
            Fill::Box { radius, outline } => {
                let past = from_middle - half + radius * unit;
                let outside = past.max(Vec2::ZERO).length() + past.max_element().min(0.0);
                (outside - radius * unit, outline)
            }
        };
        outside <= reach && outline.is_none_or(|width| outside >= -width * unit - reach)
    }
}
