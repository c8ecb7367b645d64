//! Reads a world's levels, and lays them out.

use std::collections::BTreeSet;

use mangle_assets::{AssetErrorKind, decode_text};
use mangle_core::BoxError;
use mangle_core::prelude::*;

use super::{LdtkError, Object, Place, Reader, Result, color};
use crate::d2::tilemap::cell_shape::{flip_y, grid_rect};
use crate::d2::tilemap::reading::image_size;
use crate::d2::tilemap::{LayerImage, Map, MapLayer, MapLevel, Properties};

/// The gap that LDtk leaves between the levels of a row or a column.
const GAP: f32 = 48.0;

impl Reader<'_> {
    /// The levels of a world, or of a project that is its own world. `blank` has the project's defaults.
    pub(super) fn world(
        &mut self,
        from: &Object,
        name: &str,
        blank: &Map,
    ) -> Result<Vec<MapLevel>> {
        let direction = match &*from.text("worldLayout") {
            "LinearVertical" => Some(Vec2::Y),
            "LinearHorizontal" => Some(Vec2::X),
            // Levels had no places before version 0.6.
            _ => (self.version < [0, 6]).then_some(Vec2::X),
        };
        let (mut levels, mut floors, mut next) = (Vec::new(), Vec::new(), Vec2::ZERO);
        for from in from.objects("levels") {
            self.budget.layers.spend(1).and(self.budget.bytes.spend(name.len())).at(&from)?;
            let size = level_size(&from);
            let origin = flip_y(direction.map_or(from.pair(["worldX", "worldY"]), |_| next));
            next += (size + GAP) * direction.unwrap_or_default();
            let level = levels.push_mut(MapLevel {
                name: from.text("identifier"),
                world: name.to_owned(),
                bounds: grid_rect(IVec2::ZERO, size).translated(origin),
                properties: Properties::default(),
                alone: self.level_or_its_file(&from, blank)?,
                origin,
                depth: 0.0,
            });
            // Each layer stores a copy of the level's name.
            let copies = level.name.len().saturating_mul(level.alone.layers.len());
            self.budget.bytes.spend(copies).at(&from)?;
            floors.push(from.get::<i32>("worldDepth").unwrap_or(0));
        }
        // The lowest floor keeps its depths, and each other floor is wholly over the one below.
        let ranks = Vec::from_iter(BTreeSet::from_iter(floors.iter().copied()));
        for (level, floor) in levels.iter_mut().zip(floors) {
            let rank = ranks.partition_point(|&lower| lower < floor);
            level.depth = rank as f32 * self.definitions.layers.len() as f32;
        }
        Ok(levels)
    }

    fn level_or_its_file(&mut self, from: &Object, blank: &Map) -> Result<Map> {
        let file = from.get::<String>("externalRelPath");
        let Some(file) = file.filter(|_| from.items("layerInstances").is_empty()) else {
            return self.level(from, blank);
        };
        let path = self.path(from, &file)?;
        self.budget.files.spend(1).at(from)?;
        let in_file = |cause: BoxError| LdtkError::Within { place: format!("in `{path}`,"), cause };
        let bytes = match self.loader.read_path(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == AssetErrorKind::NotFound => {
                from.warn(error);
                return self.level(from, blank);
            }
            Err(error) => return Err(in_file(error.into())),
        };
        let text = decode_text(&bytes).map_err(|error| in_file(error.into()))?;
        self.read_file(&path, &text, |reader, level| reader.level(level, blank))
            .map_err(|error| in_file(error.into()))
    }

    fn level(&mut self, from: &Object, blank: &Map) -> Result<Map> {
        let size = level_size(from);
        let mut layers = Vec::from_iter(self.background(from, size)?);
        // LDtk lists the top layer first.
        for (layer, depth) in from.objects("layerInstances").rev().zip(0..) {
            self.layer(&layer, size, depth as f32, &mut layers)?;
        }
        // The cells of the top int grid are the likeliest to matter to a game.
        let grids = || layers.iter().rev().filter(|layer| layer.cell_size.is_some());
        let main = grids().find(|layer| layer.class == "IntGrid").or(grids().next());
        let cell_size = main.and_then(|layer| layer.cell_size).unwrap_or(blank.cell_size);
        for layer in &mut layers {
            layer.cell_size.take_if(|size| *size == cell_size);
        }
        Ok(Map {
            size: Some((size / cell_size).ceil().as_uvec2()),
            layers,
            background: color(from, "bgColor").or(blank.background),
            properties: self.fields(from, blank.cell_size.x, Vec2::ZERO)?,
            ..Map::new(cell_size)
        })
    }

    fn background(&mut self, level: &Object, room: Vec2) -> Result<Option<MapLayer>> {
        let Some(file) = level.get::<String>("bgRelPath") else { return Ok(None) };
        let path = self.path(level, &file)?;
        if !self.images.contains_key(&path) {
            self.budget.images.spend(1).at(level)?;
            self.images.insert(path.clone(), image_size(self.loader, &path));
        }
        // An image that can't be read gives its own error when it is drawn.
        let pixels = self.images[&path].map_or(room, |size| size.as_vec2());
        let fit = level.text("bgPos");
        let size = match &*fit {
            "Unscaled" | "Repeat" => pixels,
            "Contain" => pixels * (room / pixels).min_element(),
            "CoverDirty" => room,
            _ => pixels * (room / pixels).max_element(),
        };
        let pivot = Vec2::from(["bgPivotX", "bgPivotY"].map(|it| level.number(it).unwrap_or(0.5)));
        // A margin is a whole number of pixels, but an overhang needn't be.
        let margin = pivot * (room - size);
        let offset = flip_y(margin.min(margin.trunc()));
        let repeats = fit == "Repeat";
        Ok(Some(MapLayer {
            offset,
            clip: Some(grid_rect(IVec2::ZERO, room).translated(-offset)),
            image: Some(LayerImage::new(path, size).with_repeat_x(repeats).with_repeat_y(repeats)),
            ..MapLayer::new("background image")
        }))
    }
}

fn level_size(level: &Object) -> Vec2 {
    level.pair(["pxWid", "pxHei"]).max(Vec2::ONE)
}
