//! A whole map, as plain data.

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::cell_shape::grid_rect;
use super::draw::overlap;
use super::embedded::EmbeddedImage;
use super::level::Levels;
use super::{CellShape, MapLayer, MapObject, Properties, Tile, TileInfo, Tileset};
use crate::base::{Anchor, Color, Image, Rect};

/// Tilesets, and layers of tiles and objects. A [`Tilemap`](crate::Tilemap) shows a map.
///
/// *Cells* are numbered like an image's pixels, to the right and **down**, and may be negative.
/// *Positions* have y **up**, like the world. The origin is the top left corner of cell (0, 0),
/// unless the [`CellShape`] says otherwise.
///
/// A map is also an asset, which loads from Tiled's `.tmx`, `.tmj` and `.world` files with the `tiled`
/// feature, and from `.ldtk` projects with the `ldtk` feature.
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
    /// The size of a cell. No cell is drawn unless both sides are positive.
    pub cell_size: Vec2,
    /// The shape of the cells.
    #[cfg_attr(feature = "scene", serde(default))]
    pub cell_shape: CellShape,
    /// The nominal columns and rows, or `None` for an infinite map. Tiles may lie outside.
    pub size: Option<UVec2>,
    /// The tilesets, indexed by [`Tile::tileset`].
    #[cfg_attr(feature = "scene", serde(default))]
    pub tilesets: Vec<Tileset>,
    /// The layers. Among layers of equal depth, later ones are drawn on top.
    #[cfg_attr(feature = "scene", serde(default))]
    pub layers: Vec<MapLayer>,
    /// The order in which tiles are drawn, which matters where they overlap. Isometric and staggered
    /// maps are always drawn from the top.
    #[cfg_attr(feature = "scene", serde(default))]
    pub order: TileOrder,
    /// The colour that fills the view behind the map.
    pub background: Option<Color>,
    /// The camera position at which parallax moves no layer.
    #[cfg_attr(feature = "scene", serde(default))]
    pub parallax_origin: Vec2,
    /// The user-defined class, as in Tiled.
    #[cfg_attr(feature = "scene", serde(default))]
    pub class: String,
    /// Custom properties.
    #[cfg_attr(feature = "scene", serde(default))]
    pub properties: Properties,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) levels: Levels,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) embedded: Vec<EmbeddedImage>,
}

/// The order in which a layer's tiles are drawn: the direction along a row, then from row to row.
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

impl Map {
    /// An empty map with cells of this size.
    pub fn new(cell_size: Vec2) -> Self {
        Self {
            cell_size,
            cell_shape: CellShape::Rectangle,
            size: None,
            tilesets: Vec::new(),
            layers: Vec::new(),
            order: TileOrder::default(),
            background: None,
            parallax_origin: Vec2::ZERO,
            class: String::new(),
            properties: Properties::default(),
            levels: Levels::default(),
            embedded: Vec::new(),
        }
    }

    /// Adds a tileset, and returns its index for [`Tile::tileset`].
    ///
    /// # Panics
    ///
    /// If the map already has 65,536 tilesets.
    pub fn add_tileset(&mut self, tileset: Tileset) -> u16 {
        let index = u16::try_from(self.tilesets.len()).expect("a map has at most 65,536 tilesets");
        self.tilesets.push(tileset);
        index
    }

    /// Adds an empty layer, at a depth one greater than the last layer's, or 0 for the first.
    pub fn add_layer(&mut self, name: impl Into<String>) -> &mut MapLayer {
        let depth = self.layers.last().map_or(0.0, |last| last.depth + 1.0);
        self.layers.push_mut(MapLayer { depth, ..MapLayer::new(name) })
    }

    /// The first layer with this name.
    pub fn layer(&self, name: &str) -> Option<&MapLayer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    /// The first layer with this name, for editing.
    pub fn layer_mut(&mut self, name: &str) -> Option<&mut MapLayer> {
        self.layers.iter_mut().find(|layer| layer.name == name)
    }

    /// The objects of all layers, including hidden ones.
    pub fn objects(&self) -> impl Iterator<Item = &MapObject> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }

    /// The images of all tilesets and layers, possibly with duplicates. Each image loads when it is
    /// first drawn, unless the game [loads](crate::Assets::load) it earlier.
    pub fn images(&self) -> impl Iterator<Item = &Asset<Image>> {
        let sheets = self.tilesets.iter().flat_map(|tileset| &tileset.image);
        let tiles = self.tilesets.iter().flat_map(|tileset| tileset.tiles.values());
        let backdrops = self.layers.iter().flat_map(|layer| &layer.image).map(|it| &it.image);
        sheets.chain(tiles.flat_map(|tile| &tile.image).map(|(image, _)| image)).chain(backdrops)
    }

    /// The tileset's metadata for a tile, if there is any.
    pub fn info(&self, tile: Tile) -> Option<&TileInfo> {
        self.tilesets.get(usize::from(tile.tileset))?.tiles.get(&tile.id)
    }

    /// The cell that contains a position. A rectangle includes its top and left edges.
    pub fn cell_at(&self, position: Vec2) -> IVec2 {
        self.cell_shape.cell_at(position, self.cell_size)
    }

    /// The box to which a cell's tile is aligned. It just covers the cell, unless the map is oblique.
    #[inline]
    pub fn cell_rect(&self, cell: IVec2) -> Rect {
        self.cell_shape.cell_rect(cell, self.cell_size)
    }

    pub(super) fn cell_center(&self, cell: IVec2) -> Vec2 {
        // The box of an oblique cell starts at the cell's bottom left corner.
        let slant = if let CellShape::Oblique(skew) = self.cell_shape { skew } else { Vec2::ZERO };
        self.cell_rect(cell).point(Anchor::CENTER) + slant * vec2(-0.5, 0.5)
    }

    /// The corners of a cell, anticlockwise.
    pub fn cell_corners(&self, cell: IVec2) -> Vec<Vec2> {
        self.cell_shape.corners(cell, self.cell_size)
    }

    /// The four or six cells that share a side with a cell.
    pub fn neighbours(&self, cell: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        self.cell_shape.neighbours(cell)
    }

    /// The rectangle of the map's [`size`](Self::size), or its [`bounds`](Self::bounds) if it has no
    /// size. This suits a camera's bounds, since a backdrop or a tree past the edge doesn't widen it.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_render::prelude::*;
    /// let mut map = Map::new(vec2(16.0, 16.0));
    /// map.add_layer("ground").tiles.set(ivec2(9, 0), Some(Tile::new(0, 0)));
    /// assert_eq!(map.area().unwrap().max.x, 160.0);
    /// map.size = Some(uvec2(4, 2));
    /// assert_eq!(map.area(), Some(Rect::new(vec2(0.0, -32.0), vec2(64.0, 0.0))));
    /// ```
    pub fn area(&self) -> Option<Rect> {
        self.nominal_bounds().or_else(|| self.bounds())
    }

    /// The smallest rectangle around the map's [`size`](Self::size), or around a world's levels.
    pub(super) fn nominal_bounds(&self) -> Option<Rect> {
        let Some(size) = self.size else {
            return self.levels.shown().map(|level| level.bounds).reduce(Rect::union);
        };
        if self.cell_shape == CellShape::Rectangle || size.min_element() == 0 {
            return Some(grid_rect(IVec2::ZERO, size.as_vec2() * self.cell_size));
        }
        // In a staggered map, a cell next to a corner may reach further than the corner.
        let ends = |count: u32| [0, 1, count.saturating_sub(2), count].map(|it| it.min(count - 1));
        let cells = ends(size.x).into_iter().flat_map(|x| ends(size.y).map(|y| uvec2(x, y)));
        cells.map(|cell| self.cell_rect(cell.as_ivec2())).reduce(Rect::union)
    }

    /// The smallest rectangle around the map's [`size`](Self::size), tiles, images and objects.
    /// This visits every tile.
    pub fn bounds(&self) -> Option<Rect> {
        let whole = self.nominal_bounds();
        let layers = self.layers.iter().flat_map(|layer| {
            let (shape, size) = self.grid(layer);
            let cells = layer.tiles.iter().map(move |(cell, _)| shape.cell_rect(cell, size));
            let image = layer.image.iter().map(|image| grid_rect(IVec2::ZERO, image.size));
            let clipped = |area| layer.clip.map_or(Some(area), |clip| overlap(area, clip));
            cells.chain(image).filter_map(clipped).map(|area| area.translated(layer.offset))
        });
        layers.chain(self.objects().map(MapObject::bounds)).chain(whole).reduce(Rect::union)
    }
}
