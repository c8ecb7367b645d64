//! A whole map, as plain data.

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::{MapLayer, MapObject, Properties, Tile, TileInfo, Tileset};
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::base::image::Image;

/// Tilesets, and layers of tiles and objects. A [`Tilemap`](crate::Tilemap) shows one.
///
/// *Cells* are counted like an image's pixels: to the right and **down**, and below zero too.
/// *Positions* have y **upwards**, like the world's. The origin is the top left corner of cell
/// (0, 0).
///
/// As an asset it loads from Tiled's `.tmx` files, with the `tiled` feature.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let mut map = Map::new(vec2(16.0, 16.0));
/// let land = map.add_tileset(Tileset::sheet("land.png", uvec2(16, 16)));
/// map.add_layer("ground").tiles.set(ivec2(2, 1), Tile::new(land, 5));
///
/// let cell = map.cell_at(vec2(40.0, -20.0));
/// assert_eq!(map.layer("ground").unwrap().tiles.get(cell), Some(Tile::new(land, 5)));
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct Map {
    /// The width and height of a cell. Unless both are above zero, no cell is drawn.
    pub cell_size: Vec2,
    /// The columns and rows that its maker gave it, if it isn't endless. Nothing is kept inside.
    pub size: Option<UVec2>,
    /// What its tiles show.
    #[cfg_attr(feature = "scene", serde(default))]
    pub tilesets: Vec<Tileset>,
    /// Of those at one depth, later ones cover earlier ones.
    #[cfg_attr(feature = "scene", serde(default))]
    pub layers: Vec<MapLayer>,
    /// Which tile covers which, where they overlap.
    #[cfg_attr(feature = "scene", serde(default))]
    pub order: TileOrder,
    /// The colour that fills the view behind it.
    pub background: Option<Color>,
    /// With the camera here, no layer is moved by its parallax.
    #[cfg_attr(feature = "scene", serde(default))]
    pub parallax_origin: Vec2,
    /// What kind of map it is.
    #[cfg_attr(feature = "scene", serde(default))]
    pub class: String,
    /// Values for the game.
    #[cfg_attr(feature = "scene", serde(default))]
    pub properties: Properties,
}

/// The way in which a layer is drawn: along each row, and from row to row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum TileOrder {
    /// From the top left.
    #[default]
    RightDown,
    /// From the bottom left.
    RightUp,
    /// From the top right.
    LeftDown,
    /// From the bottom right.
    LeftUp,
}

impl TileOrder {
    pub(super) fn is_leftwards(self) -> bool {
        matches!(self, Self::LeftDown | Self::LeftUp)
    }

    pub(super) fn is_upwards(self) -> bool {
        matches!(self, Self::RightUp | Self::LeftUp)
    }
}

impl Map {
    /// An empty map with cells of this size.
    pub fn new(cell_size: Vec2) -> Self {
        Self {
            cell_size,
            size: None,
            tilesets: Vec::new(),
            layers: Vec::new(),
            order: TileOrder::default(),
            background: None,
            parallax_origin: Vec2::ZERO,
            class: String::new(),
            properties: Properties::default(),
        }
    }

    /// Adds a tileset, and gives the number by which a [`Tile`] names it.
    ///
    /// # Panics
    ///
    /// If it has 65,536 already.
    pub fn add_tileset(&mut self, tileset: Tileset) -> u16 {
        let index = u16::try_from(self.tilesets.len()).expect("a map has at most 65,536 tilesets");
        self.tilesets.push(tileset);
        index
    }

    /// Adds an empty layer. The first has depth 0, and each is one above the last.
    pub fn add_layer(&mut self, name: impl Into<String>) -> &mut MapLayer {
        let depth = self.layers.last().map_or(0.0, |last| last.depth + 1.0);
        self.layers.push_mut(MapLayer { depth, ..MapLayer::new(name) })
    }

    /// The first layer of this name.
    pub fn layer(&self, name: &str) -> Option<&MapLayer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    /// The first layer of this name, to be changed.
    pub fn layer_mut(&mut self, name: &str) -> Option<&mut MapLayer> {
        self.layers.iter_mut().find(|layer| layer.name == name)
    }

    /// The objects of all layers, hidden ones too.
    pub fn objects(&self) -> impl Iterator<Item = &MapObject> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }

    /// The images of its tilesets and layers, perhaps with repeats. Each is loaded when it is first
    /// seen, unless the game has [loaded](crate::Assets::load) it before.
    pub fn images(&self) -> impl Iterator<Item = &Asset<Image>> {
        let sheets = self.tilesets.iter().flat_map(|tileset| &tileset.image);
        let tiles = self.tilesets.iter().flat_map(|tileset| tileset.tiles.values());
        let backdrops = self.layers.iter().flat_map(|layer| &layer.image).map(|it| &it.image);
        sheets.chain(tiles.flat_map(|tile| &tile.image).map(|(image, _)| image)).chain(backdrops)
    }

    /// What a tile's tileset says of it, if anything.
    pub fn info(&self, tile: Tile) -> Option<&TileInfo> {
        self.tilesets.get(usize::from(tile.tileset))?.tiles.get(&tile.id)
    }

    /// Whether a cell's tile in any layer, hidden or not, has this [flag](Properties::flag).
    pub fn has_flag(&self, cell: IVec2, name: &str) -> bool {
        let tiles = self.layers.iter().filter_map(|layer| layer.tiles.get(cell));
        tiles.filter_map(|tile| self.info(tile)).any(|info| info.properties.flag(name))
    }

    /// The cell that a position lies in. A cell owns its top and left edges.
    pub fn cell_at(&self, position: Vec2) -> IVec2 {
        (vec2(position.x, -position.y) / self.cell_size).floor().as_ivec2()
    }

    /// The positions that a cell covers.
    #[inline]
    pub fn cell_rect(&self, cell: IVec2) -> Rect {
        cell_rect(cell, self.cell_size)
    }

    /// The smallest rectangle around its [`size`](Self::size), filled cells, images and objects.
    /// This visits every tile.
    pub fn bounds(&self) -> Option<Rect> {
        let whole = self.size.map(|size| cell_rect(IVec2::ZERO, size.as_vec2() * self.cell_size));
        let layers = self.layers.iter().flat_map(|layer| {
            let cells = layer.tiles.iter().map(|(cell, _)| self.cell_rect(cell));
            let image = layer.image.iter().map(|image| cell_rect(IVec2::ZERO, image.size));
            cells.chain(image).map(|it| Rect::new(it.min + layer.offset, it.max + layer.offset))
        });
        layers.chain(self.objects().map(MapObject::bounds)).chain(whole).reduce(Rect::union)
    }
}

/// Each edge comes from one whole number, so neighbours agree on it to the last bit.
#[inline]
pub(super) fn cell_rect(cell: IVec2, size: Vec2) -> Rect {
    let (near, far) = (cell.as_vec2() * size, cell.saturating_add(IVec2::ONE).as_vec2() * size);
    Rect::new(vec2(near.x, -far.y), vec2(far.x, -near.y))
}
