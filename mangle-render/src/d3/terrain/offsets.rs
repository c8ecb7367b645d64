//! How far sculpting has moved each point from its heightmap's height.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::Terrain;
use super::grid::{Grid, between, counterpart};

/// A rise for each point, line by line, or none at all before the first stroke.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Rises(Arc<[f32]>);

impl Rises {
    /// The heights that these make of `base`.
    pub(super) fn over(&self, base: &Arc<[f32]>) -> Arc<[f32]> {
        match self.0.is_empty() {
            true => base.clone(),
            false => base.iter().zip(&*self.0).map(|(&base, &rise)| risen(base, rise)).collect(),
        }
    }

    /// Notes the heights of the points between two corners. Each is rounded to what its rise will
    /// give, so that a save brings it back exactly.
    pub(super) fn record(&mut self, grid: &mut Grid, base: &[f32], [first, last]: [UVec2; 2]) {
        if self.0.is_empty() {
            self.0 = vec![0.0; base.len()].into();
        }
        let rises = Arc::make_mut(&mut self.0);
        for point in between(first, last) {
            let index = grid.index(point);
            if grid.heights[index] != risen(base[index], rises[index]) {
                rises[index] = grid.heights[index] - base[index];
                Arc::make_mut(&mut grid.heights)[index] = risen(base[index], rises[index]);
            }
        }
    }

    /// The same shape on a grid with another number of points.
    pub(super) fn resampled(&self, from: UVec2, to: UVec2) -> Self {
        if self.0.is_empty() || from == to {
            return self.clone();
        }
        let old = Grid { size: Vec2::ONE, points: from, heights: self.0.clone() };
        let rise = |point| {
            let place = counterpart(point, to, from);
            let cell = place.as_uvec2().min(old.cells() - 1);
            old.inside(cell, place - cell.as_vec2()).0.clamp(-MAX_RISE, MAX_RISE)
        };
        Self(between(UVec2::ZERO, to - 1).map(rise).collect())
    }
}

/// From the greatest depth to the greatest height.
const MAX_RISE: f32 = 2.0 * Terrain::MAX_SIZE;

fn risen(base: f32, rise: f32) -> f32 {
    if rise == 0.0 { base } else { (base + rise).clamp(-Terrain::MAX_SIZE, Terrain::MAX_SIZE) }
}

/// Rises from a point towards +x, as scenes and saves hold them.
#[cfg(feature = "scene")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    from: UVec2,
    rises: Vec<f32>,
}

#[cfg(feature = "scene")]
impl Rises {
    pub(super) fn to_runs(&self, points: UVec2) -> Vec<Run> {
        let mut runs = Vec::<Run>::new();
        for (point, &rise) in between(UVec2::ZERO, points - 1).zip(&*self.0) {
            match runs.last_mut() {
                _ if rise == 0.0 => {}
                Some(run) if run.from + uvec2(run.rises.len() as u32, 0) == point => {
                    run.rises.push(rise);
                }
                _ => runs.push(Run { from: point, rises: vec![rise] }),
            }
        }
        runs
    }

    pub(super) fn from_runs(runs: &[Run], points: UVec2) -> Result<Self, String> {
        let mut all =
            vec![0.0; if runs.is_empty() { 0 } else { points.element_product() as usize }];
        for Run { from: UVec2 { x, y }, rises } in runs {
            let refuse = |why| Err(format!("the sculpting from ({x}, {y}) {why}"));
            if *y >= points.y || *x >= points.x || rises.len() > (points.x - x) as usize {
                return refuse("passes the edge of the terrain's `points`");
            }
            let line = &mut all[(y * points.x + x) as usize..][..rises.len()];
            if line.iter().any(|&rise| rise != 0.0) {
                return refuse("overlaps earlier sculpting");
            } else if !rises.iter().all(|rise| rise.abs() <= MAX_RISE) {
                return refuse("has a rise that is too great, or is not a number");
            }
            line.copy_from_slice(rises);
        }
        Ok(Self(all.into()))
    }
}
