//! Brushes, which sculpt the heights around a position.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::Terrain;
use super::grid::{Grid, points_in};

/// The operation that [`Terrain::sculpt`] applies. The effect is strongest at the centre, and fades
/// smoothly to zero at the radius. For a held brush, multiply the amount by the frame's delta time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum Brush {
    /// Makes a hill.
    #[non_exhaustive]
    Raise {
        /// The brush's radius.
        radius: f32,
        /// How far the centre rises.
        amount: f32,
    },
    /// Makes a hollow.
    #[non_exhaustive]
    Lower {
        /// The brush's radius.
        radius: f32,
        /// How far the centre sinks.
        amount: f32,
    },
    /// Evens out bumps.
    #[non_exhaustive]
    Smooth {
        /// The brush's radius.
        radius: f32,
        /// From 0 to 1: how far a point moves towards the mean of itself and its neighbours.
        amount: f32,
    },
    /// Levels the ground.
    #[non_exhaustive]
    Flatten {
        /// The brush's radius.
        radius: f32,
        /// From 0 to 1: how far a point moves towards `height`.
        amount: f32,
        /// The target height.
        height: f32,
    },
}

/// One application of a brush.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct Stroke {
    pub(super) at: Vec2,
    pub(super) brush: Brush,
}

impl Brush {
    /// A [`Raise`](Self::Raise) brush.
    pub const fn raise(radius: f32, amount: f32) -> Self {
        Self::Raise { radius, amount }
    }

    /// A [`Lower`](Self::Lower) brush.
    pub const fn lower(radius: f32, amount: f32) -> Self {
        Self::Lower { radius, amount }
    }

    /// A [`Smooth`](Self::Smooth) brush.
    pub const fn smooth(radius: f32, amount: f32) -> Self {
        Self::Smooth { radius, amount }
    }

    /// A [`Flatten`](Self::Flatten) brush.
    pub const fn flatten(radius: f32, amount: f32, height: f32) -> Self {
        Self::Flatten { radius, amount, height }
    }

    pub(super) fn radius_and_amount(self) -> (f32, f32) {
        let (Self::Raise { radius, amount }
        | Self::Lower { radius, amount }
        | Self::Smooth { radius, amount }
        | Self::Flatten { radius, amount, .. }) = self;
        (radius, amount)
    }
}

/// The area under a brush.
#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub(super) at: Vec2,
    pub(super) radius: f32,
}

impl Disc {
    fn is_valid(self) -> bool {
        self.at.is_finite() && self.radius.is_finite() && self.radius > 0.0
    }

    /// The first and last grid points of the disc's bounding box, or `None` if it covers no point.
    pub(super) fn bounds(self, grid: &Grid) -> Option<[UVec2; 2]> {
        let first = grid.to_grid(self.at - self.radius).ceil().max(Vec2::ZERO);
        let last = grid.to_grid(self.at + self.radius).floor().min(grid.cells().as_vec2());
        (self.is_valid() && first.cmple(last).all()).then(|| [first.as_uvec2(), last.as_uvec2()])
    }

    /// The brush's strength, from 1 at the centre to 0 at the rim.
    pub(super) fn weight(self, place: Vec2) -> f32 {
        let near = (1.0 - ((place - self.at) / self.radius).length_squared()).max(0.0);
        near * near
    }
}

impl Stroke {
    pub(super) fn is_valid(&self) -> bool {
        let (radius, amount) = self.brush.radius_and_amount();
        let is_height_invalid =
            matches!(self.brush, Brush::Flatten { height, .. } if !height.is_finite());
        Disc { at: self.at, radius }.is_valid() && amount.is_finite() && !is_height_invalid
    }

    /// Sculpts the grid, and returns the corners of the affected rectangle of points. Only basic
    /// arithmetic is used, so every machine computes the same heights.
    pub(super) fn apply(&self, grid: &mut Grid) -> Option<[UVec2; 2]> {
        let (radius, amount) = self.brush.radius_and_amount();
        let disc = Disc { at: self.at, radius };
        let [first, last] = disc.bounds(grid).filter(|_| self.is_valid() && amount != 0.0)?;
        let moved = points_in(first, last).map(|point| {
            let (weight, height) = (disc.weight(grid.position(point)), grid.height(point));
            let change = match self.brush {
                Brush::Raise { .. } => amount,
                Brush::Lower { .. } => -amount,
                Brush::Smooth { .. } => {
                    let around = grid.neighbours(point).into_iter().flatten();
                    let gaps: f32 = around.map(|other| grid.height(other) - height).sum();
                    gaps / 5.0 * amount.clamp(0.0, 1.0)
                }
                Brush::Flatten { height: level, .. } => (level - height) * amount.clamp(0.0, 1.0),
            };
            let height = (height + change * weight).clamp(-Terrain::MAX_SIZE, Terrain::MAX_SIZE);
            (grid.index(point), height)
        });
        // Collect before writing, because smoothing must read the old heights.
        let moved: Vec<_> = moved.collect();
        let heights = Arc::make_mut(&mut grid.heights);
        moved.into_iter().for_each(|(index, height)| heights[index] = height);
        Some([first, last])
    }
}
