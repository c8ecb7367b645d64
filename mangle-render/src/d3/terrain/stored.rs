//! The serialized form of a terrain, for scenes and saves.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use super::brush::Stroke;
use super::grid::Grid;
use super::offsets::HeightOffsets;
use super::runs::OffsetRun;
use super::splat_map::{Dab, SplatMap};
use super::{Heightmap, Terrain, TerrainError, TerrainLayer};

/// The limit on the total area of the sculpting strokes, and on that of the paint dabs, in
/// multiples of the terrain's area. This bounds the work that a small file can cause.
const MAX_COVERAGE: f64 = 1000.0;
const MAX_LAYERS: usize = 32;

/// The cells per side of a terrain that specifies no heights. Each cell is one metre wide.
const DEFAULT_CELLS: u32 = 64;

/// Why a terrain can't be stored, or its stored form can't be loaded.
#[derive(Debug, thiserror::Error)]
pub(super) enum StoredError {
    #[error(transparent)]
    Terrain(#[from] TerrainError),
    #[error("a terrain has {0} layers, and can have {MAX_LAYERS}")]
    TooManyLayers(usize),
    #[error("a terrain's {count} {what} cover it more than {MAX_COVERAGE} times")]
    TooMuchCoverage { count: usize, what: &'static str },
    #[error("a terrain's stroke number {0} needs finite numbers, and a radius above zero")]
    InvalidStroke(usize),
    #[error(
        "a terrain needs either a `heightmap` and its `height`, \
        or `points` and perhaps their `heights`"
    )]
    AmbiguousHeights,
    #[error("a terrain's `sculpted` needs a `heightmap` and `points`")]
    SculptedWithoutGrid,
    #[error("the sculpting from ({}, {}) {problem}", from.x, from.y)]
    InvalidRun { from: UVec2, problem: &'static str },
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Terrain", default, deny_unknown_fields)]
pub(super) struct StoredTerrain {
    #[serde(default = "default_size")]
    size: Vec2,
    #[serde(skip_serializing_if = "Option::is_none")]
    heightmap: Option<Asset<Heightmap>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<f32>,
    /// With a heightmap, the size of the grid on which `sculpted` and `paint` were made.
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<UVec2>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heights: Option<Arc<[f32]>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    strokes: Vec<Stroke>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sculpted: Vec<OffsetRun>,
    #[serde(default = "TerrainLayer::defaults")]
    layers: Vec<TerrainLayer>,
    #[serde(skip_serializing_if = "crate::base::serialization::is_default")]
    paint: SplatMap,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dabs: Vec<Dab>,
}

fn default_size() -> Vec2 {
    Vec2::splat(DEFAULT_CELLS as f32)
}

impl StoredTerrain {
    fn check_counts(&self) -> Result<(), StoredError> {
        let strokes = self.strokes.iter().map(|stroke| stroke.brush.radius_and_amount().0);
        let dabs = self.dabs.iter().map(|dab| dab.radius);
        let share = |radius: f32| {
            f64::from((2.0 * radius / self.size).min(Vec2::ONE).max(Vec2::ZERO).element_product())
        };
        if strokes.map(share).sum::<f64>() > MAX_COVERAGE {
            Err(StoredError::TooMuchCoverage { count: self.strokes.len(), what: "strokes" })
        } else if dabs.map(share).sum::<f64>() > MAX_COVERAGE {
            Err(StoredError::TooMuchCoverage { count: self.dabs.len(), what: "dabs" })
        } else if self.layers.len() > MAX_LAYERS {
            Err(StoredError::TooManyLayers(self.layers.len()))
        } else {
            Ok(())
        }
    }
}

/// Fails instead of writing a terrain that would be rejected on loading.
impl Serialize for Terrain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { grid, layers, splat_map: paint, source, .. } = self.clone();
        let base = StoredTerrain { size: grid.size, layers, paint, ..StoredTerrain::default() };
        let stored = match source {
            None => {
                StoredTerrain { points: Some(grid.points), heights: Some(grid.heights), ..base }
            }
            Some(source) => StoredTerrain {
                heightmap: Some(source.heightmap),
                height: Some(source.white_height),
                points: source.points,
                strokes: source.strokes,
                sculpted: source.points.map(|it| source.offsets.to_runs(it)).unwrap_or_default(),
                paint: source.original_paint.unwrap_or(base.paint),
                dabs: source.dabs,
                ..base
            },
        };
        stored.check_counts().map_err(serde::ser::Error::custom)?;
        stored.serialize(serializer)
    }
}

impl TryFrom<StoredTerrain> for Terrain {
    type Error = StoredError;

    fn try_from(stored: StoredTerrain) -> Result<Self, StoredError> {
        stored.check_counts()?;
        let StoredTerrain { size, points, strokes, sculpted, dabs, .. } = stored;
        if let Some(index) = strokes.iter().position(|stroke| !stroke.is_valid()) {
            return Err(StoredError::InvalidStroke(index + 1));
        }
        let mut terrain = match (stored.heightmap, stored.height, points, stored.heights) {
            (Some(file), Some(height), _, None) => Self::from_heightmap(size, file, height)?,
            (None, None, Some(points), Some(heights)) => Self::from_heights(size, points, heights)?,
            (None, None, Some(points), None) => Self::flat(size, points)?,
            (None, None, None, None) => Self::flat(size, UVec2::splat(DEFAULT_CELLS + 1))?,
            _ => return Err(StoredError::AmbiguousHeights),
        };
        strokes.into_iter().for_each(|Stroke { at, brush }| terrain.sculpt(at, brush));
        terrain.splat_map = stored.paint;
        if !sculpted.is_empty() && (terrain.source.is_none() || points.is_none()) {
            return Err(StoredError::SculptedWithoutGrid);
        }
        if let Some(source) = &mut terrain.source {
            if let Some(points) = points {
                Grid::check_points(points)?;
                source.offsets = HeightOffsets::from_runs(&sculpted, points)?;
            }
            (source.points, source.dabs) = (points, dabs);
        } else {
            dabs.into_iter().for_each(|dab| _ = terrain.splat_map.paint(&terrain.grid, dab));
        }
        Ok(terrain.with_layers(stored.layers))
    }
}
