//! A terrain's heightmap, with the sculpting and paint to apply on top of any version of it.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::Heightmap;
use super::brush::Stroke;
use super::grid::Grid;
use super::offsets::HeightOffsets;
use super::splat_map::{Dab, SplatMap};

#[derive(Clone)]
pub(super) struct HeightmapSource {
    pub(super) heightmap: Asset<Heightmap>,
    /// The height of a white pixel.
    pub(super) white_height: f32,
    /// Strokes that came from a scene or were made while the heightmap loaded. They are replayed on
    /// each version of the heightmap.
    pub(super) strokes: Vec<Stroke>,
    /// Paint that is deferred until the heightmap loads.
    pub(super) dabs: Vec<Dab>,
    /// The number of points of the grid on which `offsets` and the paint were last edited. Both
    /// stay at that resolution until the next edit, even if the heightmap's size changes, so a
    /// running game and a loaded save resample the same data.
    pub(super) points: Option<UVec2>,
    pub(super) offsets: HeightOffsets,
    /// The paint on the `points` grid, kept while the terrain shows a resampled copy.
    pub(super) original_paint: Option<SplatMap>,
    /// The version of the heightmap in use, or `None` while it loads.
    pub(super) loaded: Option<Arc<Heightmap>>,
    /// The heightmap's heights after `strokes`.
    pub(super) base: Arc<[f32]>,
}

impl HeightmapSource {
    pub(super) fn new(heightmap: Asset<Heightmap>, white_height: f32) -> Self {
        Self {
            heightmap,
            white_height,
            strokes: Vec::new(),
            dabs: Vec::new(),
            points: None,
            offsets: HeightOffsets::default(),
            original_paint: None,
            loaded: None,
            base: Arc::default(),
        }
    }

    /// Rebuilds the heights and the paint on a new version of the heightmap.
    pub(super) fn sync_heightmap(
        &mut self,
        file: Arc<Heightmap>,
        grid: &mut Grid,
        splat_map: &mut SplatMap,
    ) {
        let height = |&grey: &u16| f32::from(grey) / f32::from(u16::MAX) * self.white_height;
        (grid.points, grid.heights) = (file.points, file.greys.iter().map(height).collect());
        for stroke in &self.strokes {
            stroke.apply(grid);
        }
        (self.loaded, self.base) = (Some(file), grid.heights.clone());
        let edited_on = self.points.unwrap_or(grid.points);
        grid.heights = self.offsets.resampled(edited_on, grid.points).added_to(&self.base);
        if let Some(paint) = self.original_paint.take() {
            *splat_map = paint;
        }
        if edited_on != grid.points {
            let resampled = splat_map.resampled(edited_on, grid.points);
            self.original_paint = Some(std::mem::replace(splat_map, resampled));
        }
        for dab in std::mem::take(&mut self.dabs) {
            splat_map.paint(grid, dab);
            self.set_edit_grid(grid.points);
        }
    }

    /// Makes `points` the resolution of the offsets and the paint, after an edit on such a grid.
    pub(super) fn set_edit_grid(&mut self, points: UVec2) {
        let before = self.points.replace(points).unwrap_or(points);
        (self.offsets, self.original_paint) = (self.offsets.resampled(before, points), None);
    }
}
