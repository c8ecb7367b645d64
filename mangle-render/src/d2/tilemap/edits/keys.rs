//! The keys by which an edit finds its layer or tileset in a later version of the file.

use std::hash::Hash;

use rustc_hash::FxHashMap;

#[cfg(feature = "scene")]
use crate::base::serialization::is_default;
use crate::d2::tilemap::{Map, MapLayer, Tileset};

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub(in crate::d2::tilemap) struct LayerKey {
    /// The layer's id in its file, which survives renaming and reordering, or 0 for none.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "is_default"))]
    id: u32,
    /// `level/name` for a layer of a level.
    pub(super) name: String,
    /// How many earlier layers have the same id and name.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "is_default"))]
    nth: usize,
    /// Whether the layer was added by an edit.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "is_default"))]
    added: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub(in crate::d2::tilemap) struct TilesetKey {
    pub(super) name: String,
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "is_default"))]
    image: String,
    /// The sheet's number of columns when the edit was made, or 0 if unknown.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "is_default"))]
    columns: u32,
    /// How many earlier tilesets have the same name and image.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "is_default"))]
    nth: usize,
    /// Whether the tileset was added by an edit.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "is_default"))]
    added: bool,
}

impl TilesetKey {
    /// Converts a tile id to the `current` version of its sheet, or returns `None` if its column is
    /// gone. As in Tiled, a tile keeps its row and column when the sheet's width changes.
    pub(super) fn renumber(&self, id: u32, current: &Self) -> Option<u32> {
        if self.columns == 0 || current.columns == 0 {
            return Some(id);
        }
        let column = Some(id % self.columns).filter(|&column| column < current.columns)?;
        (id / self.columns).checked_mul(current.columns)?.checked_add(column)
    }
}

/// The keys of a file's layers and tilesets, followed by the keys of those that edits added.
#[derive(Default)]
pub(super) struct Keys {
    pub(super) layers: Vec<LayerKey>,
    pub(super) tilesets: Vec<TilesetKey>,
    /// Indexed by a key's `added` flag: 0 finds the file's layers, and 1 the layers that edits
    /// added. `tileset_index` works the same way.
    layer_index: [Index<u32>; 2],
    tileset_index: [Index<String>; 2],
}

impl Keys {
    pub(super) fn of(map: &Map) -> Self {
        let mut keys = Self::default();
        map.layers.iter().for_each(|layer| keys.push_layer(layer, false));
        map.tilesets.iter().for_each(|tileset| keys.push_tileset(tileset, false));
        keys
    }

    pub(super) fn push_layer(&mut self, layer: &MapLayer, added: bool) {
        let id = if added { 0 } else { layer.id.0 };
        let name = match &*layer.level {
            "" => layer.name.clone(),
            level => format!("{level}/{}", layer.name),
        };
        let nth = self.layer_index[usize::from(added)].push(&id, &name, self.layers.len());
        self.layers.push(LayerKey { id, name, nth, added });
    }

    pub(super) fn push_tileset(&mut self, tileset: &Tileset, added: bool) {
        let image = tileset.image.as_ref().map_or("", |image| image.path()).to_owned();
        let (name, columns) = (tileset.name.clone(), tileset.columns.unwrap_or(0));
        let nth = self.tileset_index[usize::from(added)].push(&name, &image, self.tilesets.len());
        self.tilesets.push(TilesetKey { name, image, columns, nth, added });
    }

    pub(super) fn find_layer(&self, key: &LayerKey) -> Option<usize> {
        self.layer_index[usize::from(key.added)].find(&key.id, &key.name, key.nth)
    }

    pub(super) fn find_tileset(&self, key: &TilesetKey) -> Option<usize> {
        self.tileset_index[usize::from(key.added)].find(&key.name, &key.image, key.nth)
    }
}

/// Finds an item's index by a two-part key, falling back to the first part and then the second. An
/// empty part never matches on its own.
#[derive(Default)]
struct Index<T> {
    by_both: FxHashMap<(T, String), Vec<usize>>,
    by_first: FxHashMap<T, usize>,
    by_second: FxHashMap<String, usize>,
}

impl<T: Clone + Default + Eq + Hash> Index<T> {
    /// Adds an item, and returns how many earlier items have the same key.
    fn push(&mut self, first: &T, second: &str, index: usize) -> usize {
        if *first != T::default() {
            self.by_first.entry(first.clone()).or_insert(index);
        }
        if !second.is_empty() {
            self.by_second.entry(second.to_owned()).or_insert(index);
        }
        let matches = self.by_both.entry((first.clone(), second.to_owned())).or_default();
        matches.push(index);
        matches.len() - 1
    }

    fn find(&self, first: &T, second: &str, nth: usize) -> Option<usize> {
        match self.by_both.get(&(first.clone(), second.to_owned())) {
            Some(matches) => matches.get(nth),
            None => self.by_first.get(first).or_else(|| self.by_second.get(second)),
        }
        .copied()
    }
}
