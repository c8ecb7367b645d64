//! How a terrain is written in scenes and saves.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::BoxError;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use super::brush::Stroke;
use super::grid::Grid;
use super::offsets::{Rises, Run};
use super::splat_map::{Coats, Dab};
use super::{Heightmap, Terrain, TerrainLayer};

/// These bound the work that a small file can ask for. A brush costs as much as it covers.
const MOST_COVERINGS: f64 = 1000.0;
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
    /// Beside a heightmap, the grid that `sculpted` and `paint` were made on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    points: Option<UVec2>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    heights: Option<Arc<[f32]>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    strokes: Vec<Stroke>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sculpted: Vec<Run>,
    #[serde(default = "TerrainLayer::defaults")]
    layers: Vec<TerrainLayer>,
    #[serde(default, skip_serializing_if = "crate::base::serialization::is_default")]
    paint: Coats,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dabs: Vec<Dab>,
}

fn plain_size() -> Vec2 {
    Vec2::splat(PLAIN_CELLS as f32)
}

impl Form {
    fn check_counts(&self) -> Result<(), String> {
        let strokes = self.strokes.iter().map(|stroke| stroke.brush.radius_and_amount().0);
        self.check_covering("strokes", strokes)?;
        self.check_covering("dabs", self.dabs.iter().map(|dab| dab.radius))?;
        match self.layers.len() {
            ..=MOST_LAYERS => Ok(()),
            count => Err(format!("a terrain has {count} layers, and can have {MOST_LAYERS}")),
        }
    }

    fn check_covering(
        &self,
        what: &str,
        radii: impl ExactSizeIterator<Item = f32>,
    ) -> Result<(), String> {
        let share = |radius: f32| {
            (2.0 * radius / self.size).min(Vec2::ONE).max(Vec2::ZERO).element_product()
        };
        let count = radii.len();
        if radii.map(|radius| f64::from(share(radius))).sum::<f64>() > MOST_COVERINGS {
            return Err(format!(
                "a terrain's {count} {what} cover it more than {MOST_COVERINGS} times"
            ));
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
        let (heightmap, height, points, heights, strokes, sculpted, dabs) = Default::default();
        let size = grid.size;
        let bare = Self {
            size,
            heightmap,
            height,
            points,
            heights,
            strokes,
            sculpted,
            layers,
            paint,
            dabs,
        };
        let Some(recipe) = recipe else {
            return Self { points: Some(grid.points), heights: Some(grid.heights), ..bare };
        };
        Self {
            heightmap: Some(recipe.heightmap),
            height: Some(recipe.white),
            points: recipe.points,
            strokes: recipe.strokes,
            sculpted: recipe.points.map(|it| recipe.rises.to_runs(it)).unwrap_or_default(),
            paint: recipe.unscaled_paint.unwrap_or(bare.paint),
            dabs: recipe.dabs,
            ..bare
        }
    }
}

impl TryFrom<Form> for Terrain {
    type Error = BoxError;

    fn try_from(form: Form) -> Result<Self, BoxError> {
        form.check_counts()?;
        let Form {
            size,
            heightmap,
            height,
            points,
            heights,
            strokes,
            sculpted,
            layers,
            paint,
            dabs,
        } = form;
        if let Some(index) = strokes.iter().position(|stroke| !stroke.is_valid()) {
            let cause = "needs finite numbers, and a radius above zero";
            return Err(format!("a terrain's stroke number {} {cause}", index + 1).into());
        }
        let mut terrain = match (heightmap, height, points, heights) {
            (Some(file), Some(height), _, None) => Self::from_heightmap(size, file, height)?,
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
        if !sculpted.is_empty() && (terrain.recipe.is_none() || points.is_none()) {
            return Err("a terrain's `sculpted` needs a `heightmap` and `points`".into());
        }
        match &mut terrain.recipe {
            Some(recipe) => {
                if let Some(points) = points {
                    Grid::check_points(points)?;
                    recipe.rises = Rises::from_runs(&sculpted, points)?;
                }
                (recipe.points, recipe.dabs) = (points, dabs);
            }
            None => dabs.into_iter().for_each(|dab| _ = terrain.coats.paint(&terrain.grid, dab)),
        }
        Ok(terrain.with_layers(layers))
    }
}
