//! The offsets by which sculpting has moved each point from its height in the heightmap.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::Terrain;
use super::grid::{Grid, points_in, to_other_grid};

/// One offset per point, row by row. Empty until the first stroke.
#[derive(Clone, Default, PartialEq)]
pub(super) struct HeightOffsets(pub(super) Arc<[f32]>);

impl HeightOffsets {
    /// Returns `base` with the offsets added.
    pub(super) fn added_to(&self, base: &Arc<[f32]>) -> Arc<[f32]> {
        if self.0.is_empty() {
            return base.clone();
        }
        base.iter().zip(&*self.0).map(|(&base, &offset)| add_offset(base, offset)).collect()
    }

    /// Records the offsets for a rectangle of points. Each height is then recomputed from its
    /// offset, so that loading a save reproduces the height exactly despite rounding.
    pub(super) fn record(&mut self, grid: &mut Grid, base: &[f32], [first, last]: [UVec2; 2]) {
        if self.0.is_empty() {
            self.0 = vec![0.0; base.len()].into();
        }
        let offsets = Arc::make_mut(&mut self.0);
        for point in points_in(first, last) {
            let index = grid.index(point);
            if grid.heights[index] != add_offset(base[index], offsets[index]) {
                offsets[index] = grid.heights[index] - base[index];
                Arc::make_mut(&mut grid.heights)[index] = add_offset(base[index], offsets[index]);
            }
        }
    }

    /// Resamples the offsets to a grid of another size, by interpolation.
    pub(super) fn resampled(&self, from: UVec2, to: UVec2) -> Self {
        if self.0.is_empty() || from == to {
            return self.clone();
        }
        let old = Grid { size: Vec2::ONE, points: from, heights: self.0.clone() };
        let offset = |point| {
            let place = to_other_grid(point, to, from);
            let cell = place.as_uvec2().min(old.cells() - 1);
            old.interpolate(cell, place - cell.as_vec2()).0.clamp(-MAX_OFFSET, MAX_OFFSET)
        };
        Self(points_in(UVec2::ZERO, to - 1).map(offset).collect())
    }
}

/// The distance from the lowest possible height to the highest.
pub(super) const MAX_OFFSET: f32 = 2.0 * Terrain::MAX_SIZE;

fn add_offset(base: f32, offset: f32) -> f32 {
    if offset == 0.0 { base } else { (base + offset).clamp(-Terrain::MAX_SIZE, Terrain::MAX_SIZE) }
}
