//! Applies a list of edits to a file's map.

use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::{Keys, LayerKey, TilesetKey};
use super::{Edit, KeyedObject, Missing};
use crate::d2::tilemap::{Map, MapLayer, MapObject, Tile, TileGrid};

/// Returns the edited map, and the edits that name something which the file lacks.
pub(in crate::d2::tilemap) fn apply(file: &Map, edits: &[Edit]) -> (Map, Vec<(Edit, Missing)>) {
    let (map, keys) = (file.clone(), Keys::of(file));
    let (removed, order, unapplied) = Default::default();
    let mut patcher = Patcher { map, keys, removed, order, unapplied };
    for edit in edits {
        if let Err(missing) = patcher.apply(edit) {
            patcher.unapplied.push((edit.clone(), missing));
        }
    }
    let Patcher { mut map, removed, order, unapplied, .. } = patcher;
    let mut layers: Vec<_> = map.layers.drain(..).map(Some).collect();
    let (mut sources, mut indices) = (Vec::from_iter(0..layers.len()), order.clone());
    indices.sort_unstable();
    indices.into_iter().zip(order).for_each(|(index, source)| sources[index] = source);
    sources.retain(|source| !removed.contains(source));
    map.layers.extend(sources.into_iter().filter_map(|source| layers[source].take()));
    (map, unapplied)
}

/// A map being edited. Layers are removed and reordered only at the end, so that the indices in
/// `keys` stay valid.
struct Patcher {
    map: Map,
    keys: Keys,
    removed: FxHashSet<usize>,
    /// The layers' indices from the last `Edit::OrderLayers`, in the order wanted.
    order: Vec<usize>,
    unapplied: Vec<(Edit, Missing)>,
}

impl Patcher {
    /// Applies one edit, or changes nothing and returns what the file lacks.
    fn apply(&mut self, edit: &Edit) -> Result<(), Missing> {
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
                self.order = found.filter(|&index| seen.insert(index)).collect();
            }
            Edit::SetMap(setting) => setting.apply(&mut self.map),
            Edit::SetTileset { tileset, set } => {
                let index = self.tileset(tileset)?;
                set.apply(&mut self.map.tilesets[usize::from(index)]);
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
                let indices: FxHashMap<_, usize> =
                    objects.iter().map(|it| it.id).zip(0..).collect();
                for object in changed {
                    match indices.get(&object.id) {
                        Some(&index) => objects[index] = object,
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
        key: &TilesetKey,
        tiles: &TileGrid,
    ) -> Result<(), Missing> {
        let tileset = self.tileset(key)?;
        let current = self.keys.tilesets[usize::from(tileset)].clone();
        let (grid, mut cut_off) = (&mut self.layer(layer)?.tiles, TileGrid::default());
        for (cell, tile) in tiles.iter() {
            match key.renumber(tile.id, &current) {
                Some(id) => grid.set(cell, Tile { tileset, id, ..tile }),
                None => cut_off.set(cell, tile),
            };
        }
        if cut_off != TileGrid::default() {
            let edit = Edit::Paint { layer: layer.clone(), tileset: key.clone(), tiles: cut_off };
            self.unapplied.push((edit, Missing::Columns(key.name.clone())));
        }
        Ok(())
    }

    fn objects(&self, objects: &[KeyedObject]) -> Result<Vec<MapObject>, Missing> {
        let resolve = |KeyedObject { object, tileset }: &KeyedObject| {
            let mut object = object.clone();
            if let Some((tile, key)) = object.tile.as_mut().zip(tileset.as_ref()) {
                tile.tileset = self.tileset(key)?;
                let current = &self.keys.tilesets[usize::from(tile.tileset)];
                tile.id =
                    key.renumber(tile.id, current).ok_or(Missing::Columns(key.name.clone()))?;
            }
            Ok(object)
        };
        objects.iter().map(resolve).collect()
    }

    fn layer(&mut self, key: &LayerKey) -> Result<&mut MapLayer, Missing> {
        let index = self.keys.find_layer(key).ok_or_else(|| Missing::Layer(key.name.clone()))?;
        Ok(&mut self.map.layers[index])
    }

    fn tileset(&self, key: &TilesetKey) -> Result<u16, Missing> {
        let index = self.keys.find_tileset(key).and_then(|index| index.try_into().ok());
        index.ok_or_else(|| Missing::Tileset(key.name.clone()))
    }
}
