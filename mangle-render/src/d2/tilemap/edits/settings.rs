//! The fields of a map, a tileset and a layer that an edit replaces whole.

use std::collections::BTreeMap;

use mangle_assets::Asset;
use mangle_core::prelude::*;

use crate::base::{Blend, Color, Image, Rect};
use crate::d2::tilemap::{
    CellShape, LayerImage, Map, MapLayer, Properties, TileInfo, TileOrder, Tileset,
};

/// Defines an enum with one variant per field. Fields after the `;` have their own kinds of edit,
/// and are listed so that a new field fails to compile until it is handled.
macro_rules! settings {
    ($name:ident of $owner:ident { $($variant:ident($field:ident: $type:ty)),+; $($other:ident),* }) => {
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
        pub(in crate::d2::tilemap) enum $name {
            $($variant($type)),+
        }

        impl $name {
            pub(super) fn diff(old: &$owner, new: &$owner) -> impl Iterator<Item = Self> + use<> {
                let $owner { $($field,)+ $($other: _),* } = new;
                [$((old.$field != *$field).then(|| Self::$variant($field.clone()))),+]
                    .into_iter()
                    .flatten()
            }

            pub(super) fn apply(&self, owner: &mut $owner) {
                match self {
                    $(Self::$variant(value) => owner.$field.clone_from(value)),+
                }
            }
        }
    };
}

settings!(MapSetting of Map {
    CellSize(cell_size: Vec2),
    CellShape(cell_shape: CellShape),
    Size(size: Option<UVec2>),
    Order(order: TileOrder),
    Background(background: Option<Color>),
    ParallaxOrigin(parallax_origin: Vec2),
    Class(class: String),
    Properties(properties: Properties);
    tilesets, layers, levels, embedded
});

settings!(TilesetSetting of Tileset {
    Name(name: String),
    Image(image: Option<Asset<Image>>),
    TileSize(tile_size: UVec2),
    Margin(margin: u32),
    Spacing(spacing: u32),
    Columns(columns: Option<u32>),
    Offset(offset: Vec2),
    FitsCell(fits_cell: bool),
    KeepsAspect(keeps_aspect: bool),
    ColorKey(color_key: Option<Color>),
    Tiles(tiles: BTreeMap<u32, TileInfo>),
    Properties(properties: Properties);
});

settings!(LayerSetting of MapLayer {
    Name(name: String),
    Class(class: String),
    Groups(groups: Vec<String>),
    Depth(depth: f32),
    Offset(offset: Vec2),
    Parallax(parallax: Vec2),
    Color(color: Color),
    Blend(blend: Blend),
    Visible(visible: bool),
    Image(image: Option<LayerImage>),
    Properties(properties: Properties),
    Level(level: String),
    ParallaxOrigin(parallax_origin: Option<Vec2>),
    ParallaxScale(parallax_scale: f32),
    CellSize(cell_size: Option<Vec2>),
    CellShape(cell_shape: Option<CellShape>),
    Clip(clip: Option<Rect>);
    id, tiles, objects
});
