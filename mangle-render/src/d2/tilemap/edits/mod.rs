//! Changes to a loaded map, stored apart from its file so that they apply to any version of it.

mod apply;
mod diff;
mod keys;
mod settings;

use mangle_core::prelude::*;

pub(super) use self::apply::apply;
pub(super) use self::diff::diff;
use self::keys::{LayerKey, TilesetKey};
use self::settings::{LayerSetting, MapSetting, TilesetSetting};
use super::{MapLayer, MapObject, TileGrid, Tileset};

/// One change. Layers and tilesets are named by key, since indices change with the file.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) enum Edit {
    AddTileset(Box<Tileset>),
    /// An empty layer, which later edits fill.
    AddLayer(Box<MapLayer>),
    RemoveLayer(LayerKey),
    /// Permutes these layers among their own indices, so that they come in this order.
    OrderLayers(Vec<LayerKey>),
    SetMap(MapSetting),
    SetTileset {
        tileset: TilesetKey,
        set: TilesetSetting,
    },
    SetLayer {
        layer: LayerKey,
        set: LayerSetting,
    },
    /// Sets cells to tiles of one tileset. Each tile's own `tileset` index is stored as 0, since
    /// the key replaces it.
    Paint {
        layer: LayerKey,
        tileset: TilesetKey,
        tiles: TileGrid,
    },
    Erase {
        layer: LayerKey,
        cells: Vec<IVec2>,
    },
    /// Objects are matched by id.
    Objects {
        layer: LayerKey,
        #[cfg_attr(feature = "scene", serde(default, skip_serializing_if = "Vec::is_empty"))]
        removed: Vec<u32>,
        #[cfg_attr(feature = "scene", serde(default, skip_serializing_if = "Vec::is_empty"))]
        changed: Vec<KeyedObject>,
        #[cfg_attr(feature = "scene", serde(default, skip_serializing_if = "Vec::is_empty"))]
        added: Vec<KeyedObject>,
    },
}

/// An object, with the key of its tile's tileset if it has a tile.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct KeyedObject {
    object: MapObject,
    #[cfg_attr(feature = "scene", serde(default, skip_serializing_if = "Option::is_none"))]
    tileset: Option<TilesetKey>,
}

/// Something that an edit names but the file lacks.
#[derive(Debug, thiserror::Error)]
pub(super) enum Missing {
    #[error("layer `{0}`")]
    Layer(String),
    #[error("tileset `{0}`")]
    Tileset(String),
    #[error("the last columns of tileset `{0}`")]
    Columns(String),
}
