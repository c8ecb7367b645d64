//! How a terrain is written in scenes and saves.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::BoxError;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use super::brush::Stroke;
use super::coats::Coats;
use super::{Heightmap, Terrain, TerrainLayer};

/// Each may move every point, so these bound the work that a small file can ask for.
const MOST_STROKES: usize = 1000;
const MOST_LAYERS: usize = 32;

/// The cells along a side of a terrain that says nothing of its heights. Each is a metre long.
const PLAIN_CELLS: u32 = 64;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Terrain", deny_unknown_fields)]
pub(super) struct Form {
    #[serde(default = "plain_size")]
    size: Vec2,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    heightmap: Option<Asset<Heightmap>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    height: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    points: Option<UVec2>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    heights: Option<Arc<[f32]>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    strokes: Vec<Stroke>,
    #[serde(default = "TerrainLayer::defaults")]
    layers: Vec<TerrainLayer>,
    #[serde(default, skip_serializing_if = "crate::forms::is_default")]
    paint: Coats,
}

fn plain_size() -> Vec2 {
    Vec2::splat(PLAIN_CELLS as f32)
}

impl Form {
    fn check_counts(&self) -> Result<(), String> {
        let (strokes, layers) = (self.strokes.len(), self.layers.len());
        for (what, count, most) in
            [("strokes", strokes, MOST_STROKES), ("layers", layers, MOST_LAYERS)]
        {
            if count > most {
                return Err(format!("a terrain has {count} {what}, and can have {most}"));
            }
        }
        Ok(())
    }
}

/// It fails rather than write what could not be read.
impl Serialize for Terrain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let form = Form::from(self.clone());
        form.check_counts().map_err(serde::ser::Error::custom)?;
        form.serialize(serializer)
    }
}

impl From<Terrain> for Form {
    fn from(Terrain { grid, layers, coats: paint, recipe, .. }: Terrain) -> Self {
        let (heightmap, height, points, heights, strokes) = match recipe {
            Some(it) => (Some(it.heightmap), Some(it.white), None, None, it.strokes),
            None => (None, None, Some(grid.points), Some(grid.heights), Vec::new()),
        };
        Self { size: grid.size, heightmap, height, points, heights, strokes, layers, paint }
    }
}

impl TryFrom<Form> for Terrain {
    type Error = BoxError;

    fn try_from(form: Form) -> Result<Self, BoxError> {
        form.check_counts()?;
        let Form { size, heightmap, height, points, heights, strokes, layers, paint } = form;
        if let Some(index) = strokes.iter().position(|stroke| !stroke.is_valid()) {
            let cause = "needs finite numbers, and a radius above zero";
            return Err(format!("a terrain's stroke number {} {cause}", index + 1).into());
        }
        let mut terrain = match (heightmap, height, points, heights) {
            (Some(file), Some(height), None, None) => Self::from_heightmap(size, file, height)?,
            (None, None, Some(points), Some(heights)) => Self::from_heights(size, points, heights)?,
            (None, None, Some(points), None) => Self::flat(size, points)?,
            (None, None, None, None) => Self::flat(size, UVec2::splat(PLAIN_CELLS + 1))?,
            _ => {
                return Err("a terrain needs either a `heightmap` and its `height`, \
                    or `points` and perhaps their `heights`"
                    .into());
            }
        };
        strokes.into_iter().for_each(|Stroke { at, brush }| terrain.sculpt(at, brush));
        terrain.coats = paint;
        Ok(terrain.with_layers(layers))
    }
}
