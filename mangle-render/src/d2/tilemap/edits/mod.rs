//! Changes to a map from a file, kept apart from it, so that they apply to any version of the file.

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

/// One change. It names layers and tilesets by key, since their places change with the file.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) enum Edit {
    AddTileset(Box<Tileset>),
    /// An empty layer, which later edits fill.
    AddLayer(Box<MapLayer>),
    RemoveLayer(LayerKey),
    /// These layers swap places, so as to come in this order.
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
    /// The tiles' own tileset numbers are zero.
    Paint {
        layer: LayerKey,
        tileset: TilesetKey,
        tiles: TileGrid,
    },
    Erase {
        layer: LayerKey,
        cells: Vec<IVec2>,
    },
    /// Objects are removed and changed by their ids.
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

/// An object, and the tileset of its tile if it has one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct KeyedObject {
    object: MapObject,
    #[cfg_attr(feature = "scene", serde(default, skip_serializing_if = "Option::is_none"))]
    tileset: Option<TilesetKey>,
}

/// An edit that doesn't fit the present version of the file.
pub(super) struct Unplaced {
    edit: Edit,
    /// What the file lacks, such as "layer `walls`".
    pub(super) lacking: String,
}
