//! Changing the heights around a place.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::Terrain;
use super::grid::{Grid, between};

/// What [`Terrain::sculpt`] does. It has its full effect in the middle, and fades smoothly to none
/// at its radius. For a brush that is held down, multiply the amount by the frame's time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum Brush {
    /// Makes a hill.
    #[non_exhaustive]
    Raise {
        /// How far it reaches.
        radius: f32,
        /// How far the middle rises.
        amount: f32,
    },
    /// Makes a hollow.
    #[non_exhaustive]
    Lower {
        /// How far it reaches.
        radius: f32,
        /// How far the middle sinks.
        amount: f32,
    },
    /// Evens out bumps.
    #[non_exhaustive]
    Smooth {
        /// How far it reaches.
        radius: f32,
        /// From 0 to 1: how much of the way a point goes to the mean of itself and its neighbours.
        amount: f32,
    },
    /// Makes a level place.
    #[non_exhaustive]
    Flatten {
        /// How far it reaches.
        radius: f32,
        /// From 0 to 1: how much of the way a point goes to the height.
        amount: f32,
        /// The height of that place.
        height: f32,
    },
}

/// One use of a brush.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct Stroke {
    pub(super) at: Vec2,
    pub(super) brush: Brush,
}

impl Brush {
    /// One that [raises](Self::Raise).
    pub const fn raise(radius: f32, amount: f32) -> Self {
        Self::Raise { radius, amount }
    }

    /// One that [lowers](Self::Lower).
    pub const fn lower(radius: f32, amount: f32) -> Self {
        Self::Lower { radius, amount }
    }

    /// One that [smooths](Self::Smooth).
    pub const fn smooth(radius: f32, amount: f32) -> Self {
        Self::Smooth { radius, amount }
    }

    /// One that [flattens](Self::Flatten).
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

/// What lies under a brush.
#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub(super) at: Vec2,
    pub(super) radius: f32,
}

impl Disc {
    fn is_valid(self) -> bool {
        self.at.is_finite() && self.radius.is_finite() && self.radius > 0.0
    }

    /// The corners of the points that it may cover.
    pub(super) fn reach(self, grid: &Grid) -> Option<[UVec2; 2]> {
        let first = grid.in_cells(self.at - self.radius).ceil().max(Vec2::ZERO);
        let last = grid.in_cells(self.at + self.radius).floor().min(grid.cells().as_vec2());
        (self.is_valid() && first.cmple(last).all()).then(|| [first.as_uvec2(), last.as_uvec2()])
    }

    /// From 1 in the middle to 0 at the rim.
    pub(super) fn weight(self, place: Vec2) -> f32 {
        let near = (1.0 - ((place - self.at) / self.radius).length_squared()).max(0.0);
        near * near
    }
}

impl Stroke {
    pub(super) fn is_valid(&self) -> bool {
        let (radius, amount) = self.brush.radius_and_amount();
        let is_lost = matches!(self.brush, Brush::Flatten { height, .. } if !height.is_finite());
        Disc { at: self.at, radius }.is_valid() && amount.is_finite() && !is_lost
    }

    /// Gives the corners of the points that it may have moved. It only adds, multiplies and
    /// divides, so every machine gets the same heights.
    pub(super) fn apply(&self, grid: &mut Grid) -> Option<[UVec2; 2]> {
        let (radius, amount) = self.brush.radius_and_amount();
        let disc = Disc { at: self.at, radius };
        let [first, last] = disc.reach(grid).filter(|_| self.is_valid() && amount != 0.0)?;
        let moved = between(first, last).map(|point| {
            let (weight, height) = (disc.weight(grid.place(point)), grid.height(point));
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
        // Smoothing must read the heights as they were.
        let moved: Vec<_> = moved.collect();
        let heights = Arc::make_mut(&mut grid.heights);
        moved.into_iter().for_each(|(index, height)| heights[index] = height);
        Some([first, last])
    }
}
