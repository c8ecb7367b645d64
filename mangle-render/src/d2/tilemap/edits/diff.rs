//! Computes the edits between a file's map and a changed copy.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::{Keys, LayerKey, TilesetKey};
use super::settings::{LayerSetting, MapSetting, TilesetSetting};
use super::{Edit, KeyedObject, apply};
use crate::d2::tilemap::{Map, MapLayer, MapObject, Tile, TileGrid};

/// Returns the edits that turn `file` into `map`, plus any `earlier` edits that don't apply to
/// `file`. Returns `None` if edits can't reproduce `map`, as when a tileset was removed.
pub(in crate::d2::tilemap) fn diff(file: &Map, map: &Map, earlier: &[Edit]) -> Option<Vec<Edit>> {
    let mut diff = Diff { keys: Keys::of(file), edits: Vec::new() };
    for tileset in map.tilesets.get(file.tilesets.len()..)? {
        diff.keys.push_tileset(tileset, true);
        diff.edits.push(Edit::AddTileset(Box::new(tileset.clone())));
    }
    let indices = diff.match_layers(file, map);
    let structural = diff.edits.len();

    diff.edits.extend(MapSetting::diff(file, map).map(Edit::SetMap));
    for ((old, new), key) in file.tilesets.iter().zip(&map.tilesets).zip(&diff.keys.tilesets) {
        let edit = |set| Edit::SetTileset { tileset: key.clone(), set };
        diff.edits.extend(TilesetSetting::diff(old, new).map(edit));
    }
    for (new, index) in map.layers.iter().zip(indices) {
        let (old, key) = (file.layers.get(index), diff.keys.layers[index].clone());
        let settings = old.into_iter().flat_map(|old| LayerSetting::diff(old, new));
        diff.edits.extend(settings.map(|set| Edit::SetLayer { layer: key.clone(), set }));
        diff.tiles(&key, old.map_or(&TileGrid::default(), |old| &old.tiles), &new.tiles)?;
        diff.objects(&key, old.map_or(&[][..], |old| &old.objects), &new.objects)?;
    }

    let mut edits = diff.edits;
    if apply(file, &edits).0 != *map {
        return None;
    }
    // Unapplied edits go after the added layers that they may need, and before the newer edits,
    // which must override them.
    let unapplied = apply(file, earlier).1.into_iter().map(|(edit, _)| edit);
    edits.splice(structural..structural, unapplied);
    Some(edits)
}

struct Diff {
    keys: Keys,
    edits: Vec<Edit>,
}

impl Diff {
    /// Emits the edits that add, remove and order layers. Returns each layer's index in `keys`.
    fn match_layers(&mut self, file: &Map, map: &Map) -> Vec<usize> {
        let (mut is_kept, mut indices) = (vec![false; file.layers.len()], Vec::new());
        for (layer, key) in map.layers.iter().zip(Keys::of(map).layers) {
            if let Some(index) = self.keys.find_layer(&key).filter(|&index| !is_kept[index]) {
                is_kept[index] = true;
                indices.push(index);
            } else {
                indices.push(self.keys.layers.len());
                self.keys.push_layer(layer, true);
                let (id, tiles, objects) = Default::default();
                let empty = MapLayer { id, tiles, objects, ..layer.clone() };
                self.edits.push(Edit::AddLayer(Box::new(empty)));
            }
        }
        let removed = self.keys.layers.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept);
        self.edits.extend(removed.map(|(key, _)| Edit::RemoveLayer(key.clone())));
        if !indices.is_sorted() {
            let keys = indices.iter().map(|&index| self.keys.layers[index].clone());
            self.edits.push(Edit::OrderLayers(keys.collect()));
        }
        indices
    }

    fn tiles(&mut self, layer: &LayerKey, old: &TileGrid, new: &TileGrid) -> Option<()> {
        let (mut erased, mut painted) = (Vec::new(), BTreeMap::<u16, TileGrid>::new());
        for cell in new.differences(old) {
            if let Some(tile) = new.get(cell) {
                painted.entry(tile.tileset).or_default().set(cell, Tile { tileset: 0, ..tile });
            } else {
                erased.push(cell);
            }
        }
        for (tileset, tiles) in painted {
            let tileset = self.tileset(tileset)?;
            self.edits.push(Edit::Paint { layer: layer.clone(), tileset, tiles });
        }
        if !erased.is_empty() {
            self.edits.push(Edit::Erase { layer: layer.clone(), cells: erased });
        }
        Some(())
    }

    /// Emits the edit that turns `old` into `new`. From the first object that is new, out of order
    /// or without a unique id, all the rest are removed and added again.
    fn objects(&mut self, layer: &LayerKey, old: &[MapObject], new: &[MapObject]) -> Option<()> {
        if old == new {
            return Some(());
        }
        let mut indices = FxHashMap::default();
        for (index, object) in old.iter().enumerate() {
            indices.entry(object.id).and_modify(|shared| *shared = None).or_insert(Some(index));
        }
        let (mut kept, mut changed, mut next) = (FxHashSet::default(), Vec::new(), 0);
        for object in new {
            let index = indices.get(&object.id).copied().flatten();
            let Some(index) = index.filter(|&index| index >= next) else { break };
            if old[index] != *object {
                changed.push(self.keyed(object)?);
            }
            kept.insert(object.id);
            next = index + 1;
        }
        let removed = old.iter().map(|object| object.id).filter(|id| !kept.contains(id)).collect();
        let added = new[kept.len()..].iter().map(|it| self.keyed(it)).collect::<Option<_>>()?;
        self.edits.push(Edit::Objects { layer: layer.clone(), removed, changed, added });
        Some(())
    }

    fn keyed(&self, object: &MapObject) -> Option<KeyedObject> {
        let mut keyed = KeyedObject { object: object.clone(), tileset: None };
        if let Some(tile) = &mut keyed.object.tile {
            keyed.tileset = Some(self.tileset(std::mem::take(&mut tile.tileset))?);
        }
        Some(keyed)
    }

    fn tileset(&self, index: u16) -> Option<TilesetKey> {
        self.keys.tilesets.get(usize::from(index)).cloned()
    }
}
