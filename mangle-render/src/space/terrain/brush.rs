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
    Raise {
        /// How far it reaches.
        radius: f32,
        /// How far the middle rises.
        amount: f32,
    },
    /// Makes a hollow.
    Lower {
        /// How far it reaches.
        radius: f32,
        /// How far the middle sinks.
        amount: f32,
    },
    /// Evens out bumps.
    Smooth {
        /// How far it reaches.
        radius: f32,
        /// From 0 to 1: how much of the way a point goes to the mean of itself and its neighbours.
        amount: f32,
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

    fn radius_and_amount(self) -> (f32, f32) {
        let (Self::Raise { radius, amount }
        | Self::Lower { radius, amount }
        | Self::Smooth { radius, amount }) = self;
        (radius, amount)
    }
}

impl Stroke {
    pub(super) fn is_valid(&self) -> bool {
        let (radius, amount) = self.brush.radius_and_amount();
        self.at.is_finite() && radius.is_finite() && radius > 0.0 && amount.is_finite()
    }

    /// The corners of the points that it may move.
    pub(super) fn reach(&self, grid: &Grid) -> Option<[UVec2; 2]> {
        let (radius, amount) = self.brush.radius_and_amount();
        let first = grid.in_cells(self.at - radius).ceil().max(Vec2::ZERO);
        let last = grid.in_cells(self.at + radius).floor().min(grid.cells().as_vec2());
        let matters = self.is_valid() && amount != 0.0 && first.cmple(last).all();
        matters.then(|| [first.as_uvec2(), last.as_uvec2()])
    }

    /// Gives its [reach](Self::reach). It only adds, multiplies and divides, so every machine gets
    /// the same heights.
    pub(super) fn apply(&self, grid: &mut Grid) -> Option<[UVec2; 2]> {
        let [first, last] = self.reach(grid)?;
        let (radius, amount) = self.brush.radius_and_amount();
        let moved = between(first, last).map(|point| {
            let near = (1.0 - ((grid.place(point) - self.at) / radius).length_squared()).max(0.0);
            let (weight, height) = (near * near, grid.height(point));
            let change = match self.brush {
                Brush::Raise { .. } => amount,
                Brush::Lower { .. } => -amount,
                Brush::Smooth { .. } => {
                    let around = grid.neighbours(point).into_iter().flatten();
                    let gaps: f32 = around.map(|other| grid.height(other) - height).sum();
                    gaps / 5.0 * amount.clamp(0.0, 1.0)
                }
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
