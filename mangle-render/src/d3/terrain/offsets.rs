//! The offsets by which sculpting has moved each point from its height in the heightmap.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::Terrain;
use super::grid::{Grid, points_in, to_other_grid};
#[cfg(feature = "scene")]
use super::stored::StoredError;

/// One offset per point, row by row. Empty until the first stroke.
#[derive(Clone, Default, PartialEq)]
pub(super) struct HeightOffsets(Arc<[f32]>);

impl HeightOffsets {
    /// Returns `base` with the offsets added.
    pub(super) fn added_to(&self, base: &Arc<[f32]>) -> Arc<[f32]> {
        match self.0.is_empty() {
            true => base.clone(),
            false => {
                base.iter().zip(&*self.0).map(|(&base, &offset)| add_offset(base, offset)).collect()
            }
        }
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
const MAX_OFFSET: f32 = 2.0 * Terrain::MAX_SIZE;

fn add_offset(base: f32, offset: f32) -> f32 {
    if offset == 0.0 { base } else { (base + offset).clamp(-Terrain::MAX_SIZE, Terrain::MAX_SIZE) }
}

/// The stored offsets of adjacent points, starting at `from` and going towards +x.
#[cfg(feature = "scene")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    from: UVec2,
    #[serde(rename = "rises")]
    offsets: Vec<f32>,
}

#[cfg(feature = "scene")]
impl HeightOffsets {
    pub(super) fn to_runs(&self, points: UVec2) -> Vec<Run> {
        let mut runs = Vec::<Run>::new();
        for (point, &offset) in points_in(UVec2::ZERO, points - 1).zip(&*self.0) {
            match runs.last_mut() {
                _ if offset == 0.0 => {}
                Some(run) if run.from + uvec2(run.offsets.len() as u32, 0) == point => {
                    run.offsets.push(offset);
                }
                _ => runs.push(Run { from: point, offsets: vec![offset] }),
            }
        }
        runs
    }

    pub(super) fn from_runs(runs: &[Run], points: UVec2) -> Result<Self, StoredError> {
        let length = if runs.is_empty() { 0 } else { points.element_product() as usize };
        let mut all = vec![0.0; length];
        for &Run { from, ref offsets } in runs {
            if from.cmpge(points).any() || offsets.len() > (points.x - from.x) as usize {
                return Err(StoredError::RunOutOfBounds(from));
            }
            let line = &mut all[(from.y * points.x + from.x) as usize..][..offsets.len()];
            if line.iter().any(|&offset| offset != 0.0) {
                return Err(StoredError::RunOverlaps(from));
            } else if !offsets.iter().all(|offset| offset.abs() <= MAX_OFFSET) {
                return Err(StoredError::InvalidOffset(from));
            }
            line.copy_from_slice(offsets);
        }
        Ok(Self(all.into()))
    }
}
