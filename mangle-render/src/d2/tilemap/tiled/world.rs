//! Reads a `.world` file, which lays out many maps.

use mangle_assets::AssetErrorKind;
use mangle_core::prelude::*;
use regex_lite::RegexBuilder;

use super::error::{Result, TiledError};
use super::reader::Reader;
use crate::base::Rect;
use crate::d2::tilemap::cell_shape::flip_y;
use crate::d2::tilemap::reading::json::{Document, Object};
use crate::d2::tilemap::reading::limits::{Budget, MAX_PATH, OverLimit};
use crate::d2::tilemap::{CellShape, Map, MapLevel, Properties, Tile, Tileset};

/// The number of different tilesets in all the maps.
const MAX_TILESETS: usize = 4096;

impl Reader<'_> {
    pub(super) fn world(mut self, text: &str) -> Result<Map> {
        self.budget = Budget::WORLD;
        self.budget.bytes.spend(text.len())?;
        let document = Document::new(self.loader.path(), text);
        let root = document.root()?;
        let (mut map, mut levels) = (Map::new(Vec2::splat(16.0)), Vec::new());
        for entry in root.objects("maps") {
            let corner = flip_y(entry.pair(["x", "y"]));
            levels.extend(self.level(
                &entry,
                &entry.text("fileName"),
                corner,
                &mut map.tilesets,
            )?);
        }
        let mut names = None;
        for pattern in root.objects("patterns") {
            let names = names.get_or_insert_with(|| self.loader.siblings());
            self.budget.elements.spend(names.len())?;
            for (name, corner) in matches(&pattern, names) {
                levels.extend(self.level(&pattern, name, corner, &mut map.tilesets)?);
            }
        }
        let path = self.loader.path().to_owned();
        for (offset, flaw) in document.take_flaws() {
            self.flaws.warn(self.loader, (&path, text, offset), flaw);
        }
        Ok(Map { embedded: self.embedded, ..map }.with_levels(levels))
    }

    /// Gives `None`, with a warning, if the map's file is missing.
    fn level(
        &mut self,
        entry: &Object,
        file: &str,
        corner: Vec2,
        tilesets: &mut Vec<Tileset>,
    ) -> Result<Option<MapLevel>> {
        let path = self.loader.resolve(file);
        if path.len() > MAX_PATH {
            return Err(TiledError::PathTooLong);
        }
        self.budget.files.spend(1)?;
        let bytes = match self.loader.read_path(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == AssetErrorKind::NotFound || file.is_empty() => {
                entry.warn(error);
                return Ok(None);
            }
            Err(error) => return Err(error.into()),
        };
        let mut alone = self.read_file(path.clone(), &bytes, "map", Self::map)?;
        share_tilesets(&mut alone, tilesets)?;
        let name = path.rsplit('/').next().unwrap_or_default();
        let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
        // Each layer stores a copy of the name.
        self.budget.bytes.spend(name.len() * alone.layers.len())?;
        let nominal = alone.nominal_bounds();
        let origin = match nominal.filter(|_| alone.cell_shape == CellShape::Isometric) {
            Some(bounds) => corner - vec2(bounds.min.x.ceil(), 0.0),
            None => corner,
        };
        let bounds =
            nominal.or_else(|| alone.bounds()).unwrap_or(Rect::default()).translated(origin);
        let (world, properties) = (String::new(), Properties::default());
        Ok(Some(MapLevel { name, world, bounds, properties, alone, origin, depth: 0.0 }))
    }
}

/// The files whose names a pattern matches, each with its map's corner.
fn matches<'a>(pattern: &Object, names: &'a [String]) -> Vec<(&'a str, Vec2)> {
    const MAX_REGEX_BYTES: usize = 1 << 14;
    let regex = RegexBuilder::new(&pattern.text("regexp")).size_limit(MAX_REGEX_BYTES).build();
    let Some(regex) = regex.ok().filter(|regex| regex.captures_len() == 3) else {
        pattern.warn("a pattern must be a regular expression with two groups; it is ignored");
        return Vec::new();
    };
    let step =
        Vec2::from(["multiplierX", "multiplierY"].map(|it| pattern.number(it).unwrap_or(1.0)));
    let offset = pattern.pair(["offsetX", "offsetY"]);
    let found = Vec::from_iter(names.iter().filter_map(|name| {
        let groups = regex.captures(name)?;
        let place =
            [1, 2].map(|it| groups.get(it).and_then(|it| it.as_str().parse().ok()).unwrap_or(0));
        Some((&**name, flip_y(IVec2::from(place).as_vec2() * step + offset)))
    }));
    if found.is_empty() {
        pattern.warn("a pattern matches none of the files that the source lists");
    }
    found
}

/// Moves a map's tilesets to the list of the whole world, and renumbers the map's tiles.
fn share_tilesets(map: &mut Map, all: &mut Vec<Tileset>) -> Result {
    let mut indices = Vec::new();
    for tileset in map.tilesets.drain(..) {
        let index = all.iter().position(|known| *known == tileset).unwrap_or(all.len());
        if index == MAX_TILESETS {
            return Err(OverLimit { limit: MAX_TILESETS, what: "different tilesets" }.into());
        } else if index == all.len() {
            all.push(tileset);
        }
        indices.push(index as u16);
    }
    let renumber = |tile: Tile| Tile { tileset: indices[usize::from(tile.tileset)], ..tile };
    for layer in &mut map.layers {
        let tiles = std::mem::take(&mut layer.tiles);
        layer.tiles.extend(tiles.iter().map(|(cell, tile)| (cell, renumber(tile))));
        layer.objects.iter_mut().for_each(|object| object.tile = object.tile.map(renumber));
    }
    Ok(())
}
