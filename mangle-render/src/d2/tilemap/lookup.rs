//! Finds what a map has at a cell or a position.

use mangle_core::prelude::*;

use super::{CellShape, Map, MapLayer, Tile};
use crate::base::Anchor;

impl Map {
    /// Whether a cell's tile in any layer, hidden or not, has this [flag](crate::Properties::flag).
    pub fn has_flag(&self, cell: IVec2, name: &str) -> bool {
        let tiles = self.layers.iter().flat_map(|it| it.tiles.stack(self.cell_in(it, cell)));
        tiles.filter_map(|tile| self.info(tile)).any(|info| info.properties.flag(name))
    }

    /// The top tile at a position, in any layer with this name. Unlike [`cell_at`](Self::cell_at),
    /// this allows for the layer's offset and its own cells, so it works across a world's levels.
    pub fn tile_at(&self, layer: &str, position: Vec2) -> Option<Tile> {
        self.named(layer).find_map(|it| it.tiles.get(self.cell_of(it, position)))
    }

    /// The value of an LDtk int grid at a position, and the value's name. An empty cell gives `None`.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_render::prelude::*;
    /// // An int grid is a layer whose tiles' ids are its values.
    /// let mut map = Map::new(vec2(8.0, 8.0));
    /// map.tilesets.push_mut(Tileset::default()).tile_mut(2).class = "water".into();
    /// map.add_layer("Ground").tiles.set(ivec2(1, 0), Tile::new(0, 2));
    ///
    /// assert_eq!(map.value_at("Ground", vec2(12.0, -4.0)), Some((2, "water")));
    /// assert_eq!(map.value_in("Ground", ivec2(0, 0)), None);
    /// ```
    pub fn value_at(&self, layer: &str, position: Vec2) -> Option<(u32, &str)> {
        self.tile_at(layer, position).map(|tile| self.value(tile))
    }

    /// Like [`value_at`](Self::value_at), for one of the map's cells.
    pub fn value_in(&self, layer: &str, cell: IVec2) -> Option<(u32, &str)> {
        let tile = self.named(layer).find_map(|it| it.tiles.get(self.cell_in(it, cell)));
        tile.map(|tile| self.value(tile))
    }

    /// The shape and size of a layer's cells.
    pub(super) fn grid(&self, layer: &MapLayer) -> (CellShape, Vec2) {
        (layer.cell_shape.unwrap_or(self.cell_shape), layer.cell_size.unwrap_or(self.cell_size))
    }

    fn value(&self, tile: Tile) -> (u32, &str) {
        (tile.id, self.info(tile).map_or("", |info| &info.class))
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &MapLayer> {
        self.layers.iter().rev().filter(move |layer| layer.name == name)
    }

    fn cell_of(&self, layer: &MapLayer, position: Vec2) -> IVec2 {
        let (shape, size) = self.grid(layer);
        shape.cell_at(position - layer.offset, size)
    }

    /// The layer's cell under a cell of the map. The two differ in a level, and in a layer with its
    /// own cells.
    pub(super) fn cell_in(&self, layer: &MapLayer, cell: IVec2) -> IVec2 {
        match layer.level.is_empty() && self.grid(layer) == (self.cell_shape, self.cell_size) {
            true => cell,
            false => self.cell_of(layer, self.cell_rect(cell).point(Anchor::CENTER)),
        }
    }
}
