//! A terrain's heightmap, and the sculpting and paint that lie over any version of it.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::Heightmap;
use super::brush::Stroke;
use super::grid::Grid;
use super::offsets::Rises;
use super::splat_map::{Coats, Dab};

#[derive(Clone)]
pub(super) struct Recipe {
    pub(super) heightmap: Asset<Heightmap>,
    pub(super) white: f32,
    /// From a scene, or made before the heightmap arrived.
    pub(super) strokes: Vec<Stroke>,
    /// Paint that waits for the heightmap.
    pub(super) dabs: Vec<Dab>,
    /// The grid that `rises` and the paint were last edited on. They stay on that grid until the
    /// next edit, so a running game and a fresh one resample the same data.
    pub(super) points: Option<UVec2>,
    pub(super) rises: Rises,
    /// The paint on `points`, while the terrain shows it resampled.
    pub(super) unscaled_paint: Option<Coats>,
    pub(super) followed: Option<Arc<Heightmap>>,
    /// The heightmap's heights after `strokes`.
    base: Arc<[f32]>,
}

impl Recipe {
    pub(super) fn new(heightmap: Asset<Heightmap>, white: f32) -> Self {
        let (strokes, dabs, points, rises, unscaled_paint, followed, base) = Default::default();
        Self { heightmap, white, strokes, dabs, points, rises, unscaled_paint, followed, base }
    }

    /// Makes the heights and the paint anew, on this version of the heightmap.
    pub(super) fn follow(&mut self, file: Arc<Heightmap>, grid: &mut Grid, coats: &mut Coats) {
        (grid.points, grid.heights) = (file.points, file.heights(self.white).collect());
        for stroke in &self.strokes {
            stroke.apply(grid);
        }
        (self.followed, self.base) = (Some(file), grid.heights.clone());
        let edited_on = self.points.unwrap_or(grid.points);
        grid.heights = self.rises.resampled(edited_on, grid.points).over(&self.base);
        if let Some(paint) = self.unscaled_paint.take() {
            *coats = paint;
        }
        if edited_on != grid.points {
            let resampled = coats.resampled(edited_on, grid.points);
            self.unscaled_paint = Some(std::mem::replace(coats, resampled));
        }
        for dab in std::mem::take(&mut self.dabs) {
            coats.paint(grid, dab);
            self.edit_on(grid.points);
        }
    }

    /// Notes that the terrain has been edited on a grid of these points.
    pub(super) fn edit_on(&mut self, points: UVec2) {
        let before = self.points.replace(points).unwrap_or(points);
        (self.rises, self.unscaled_paint) = (self.rises.resampled(before, points), None);
    }

    /// Notes that the points between two corners have been sculpted.
    pub(super) fn record(&mut self, grid: &mut Grid, reach: [UVec2; 2]) {
        self.edit_on(grid.points);
        self.rises.record(grid, &self.base, reach);
    }
}
