//! From a file's map and a list of edits to the map that is shown.

use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::{Keys, LayerKey, TilesetKey};
use super::{Edit, KeyedObject, Unplaced};
use crate::d2::tilemap::{Map, MapLayer, MapObject, Tile, TileGrid};

/// Returns the edited map, and the edits that name something which the file lacks.
pub(in crate::d2::tilemap) fn apply(file: &Map, edits: &[Edit]) -> (Map, Vec<Unplaced>) {
    let mut work = Work {
        map: file.clone(),
        keys: Keys::of(file),
        removed: FxHashSet::default(),
        order: Vec::new(),
        unplaced: Vec::new(),
    };
    for edit in edits {
        if let Err(lacking) = work.apply(edit) {
            work.unplaced.push(Unplaced { edit: edit.clone(), lacking });
        }
    }
    work.finish()
}

/// Layers keep their places until the end, so that `keys` stays right.
struct Work {
    map: Map,
    keys: Keys,
    removed: FxHashSet<usize>,
    order: Vec<usize>,
    unplaced: Vec<Unplaced>,
}

impl Work {
    /// The error is what the file lacks. Nothing has changed then.
    fn apply(&mut self, edit: &Edit) -> Result<(), String> {
        match edit {
            Edit::AddTileset(tileset) => {
                self.keys.push_tileset(tileset, true);
                self.map.tilesets.push((**tileset).clone());
            }
            Edit::AddLayer(layer) => {
                self.keys.push_layer(layer, true);
                self.map.layers.push((**layer).clone());
            }
            Edit::RemoveLayer(layer) => self.removed.extend(self.keys.find_layer(layer)),
            Edit::OrderLayers(layers) => {
                let mut seen = FxHashSet::default();
                let found = layers.iter().filter_map(|layer| self.keys.find_layer(layer));
                self.order = found.filter(|&place| seen.insert(place)).collect();
            }
            Edit::SetMap(setting) => setting.apply(&mut self.map),
            Edit::SetTileset { tileset, set } => {
                let place = self.tileset(tileset)?;
                set.apply(&mut self.map.tilesets[usize::from(place)]);
            }
            Edit::SetLayer { layer, set } => set.apply(self.layer(layer)?),
            Edit::Paint { layer, tileset, tiles } => self.paint(layer, tileset, tiles)?,
            Edit::Erase { layer, cells } => {
                let grid = &mut self.layer(layer)?.tiles;
                cells.iter().for_each(|&cell| _ = grid.set(cell, None));
            }
            Edit::Objects { layer, removed, changed, added } => {
                let (changed, added) = (self.objects(changed)?, self.objects(added)?);
                let objects = &mut self.layer(layer)?.objects;
                let removed: FxHashSet<_> = removed.iter().collect();
                objects.retain(|object| !removed.contains(&object.id));
                let places: FxHashMap<_, usize> = objects.iter().map(|it| it.id).zip(0..).collect();
                for object in changed {
                    match places.get(&object.id) {
                        Some(&place) => objects[place] = object,
                        None => objects.push(object),
                    }
                }
                objects.extend(added);
            }
        }
        Ok(())
    }

    fn paint(
        &mut self,
        layer: &LayerKey,
        tileset: &TilesetKey,
        tiles: &TileGrid,
    ) -> Result<(), String> {
        let place = self.tileset(tileset)?;
        let now = self.keys.tilesets[usize::from(place)].clone();
        let (grid, mut cut_off) = (&mut self.layer(layer)?.tiles, TileGrid::default());
        for (cell, tile) in tiles.iter() {
            match tileset.renumber(tile.id, &now) {
                Some(id) => grid.set(cell, Tile { tileset: place, id, ..tile }),
                None => cut_off.set(cell, tile),
            };
        }
        if cut_off != TileGrid::default() {
            let edit =
                Edit::Paint { layer: layer.clone(), tileset: tileset.clone(), tiles: cut_off };
            self.unplaced.push(Unplaced { edit, lacking: columns_of(tileset) });
        }
        Ok(())
    }

    fn objects(&self, objects: &[KeyedObject]) -> Result<Vec<MapObject>, String> {
        let resolve = |KeyedObject { object, tileset }: &KeyedObject| {
            let mut object = object.clone();
            if let Some((tile, key)) = object.tile.as_mut().zip(tileset.as_ref()) {
                tile.tileset = self.tileset(key)?;
                let now = &self.keys.tilesets[usize::from(tile.tileset)];
                tile.id = key.renumber(tile.id, now).ok_or_else(|| columns_of(key))?;
            }
            Ok(object)
        };
        objects.iter().map(resolve).collect()
    }

    fn layer(&mut self, key: &LayerKey) -> Result<&mut MapLayer, String> {
        let place = self.keys.find_layer(key).ok_or_else(|| format!("layer `{}`", key.name))?;
        Ok(&mut self.map.layers[place])
    }

    fn tileset(&self, key: &TilesetKey) -> Result<u16, String> {
        let place = self.keys.find_tileset(key).and_then(|place| place.try_into().ok());
        place.ok_or_else(|| format!("tileset `{}`", key.name))
    }

    fn finish(mut self) -> (Map, Vec<Unplaced>) {
        let mut layers: Vec<_> = self.map.layers.drain(..).map(Some).collect();
        let (mut sources, mut places) = (Vec::from_iter(0..layers.len()), self.order.clone());
        places.sort_unstable();
        places.into_iter().zip(self.order).for_each(|(place, source)| sources[place] = source);
        sources.retain(|source| !self.removed.contains(source));
        self.map.layers.extend(sources.into_iter().filter_map(|source| layers[source].take()));
        (self.map, self.unplaced)
    }
}

fn columns_of(tileset: &TilesetKey) -> String {
    format!("the last columns of tileset `{}`", tileset.name)
}
