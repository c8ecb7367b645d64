//! The shapes of a map's tiles, for physics and for shadows.

mod chunks;
mod convex;
mod link;
mod settings;
mod shadows;
mod shapes;

use mangle_core::prelude::*;

pub(super) use self::chunks::GroundCache;
pub(super) use self::link::GroundPlugin;
use super::Map;

impl Map {
    /// Whether a tile in this cell has a collider that blocks from every side, even if it fills only
    /// a part of the cell. Sensors, one-way tiles and layers that don't collide are ignored.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_render::prelude::*;
    /// let mut map = Map::new(vec2(16.0, 16.0));
    /// map.add_layer("solid").tiles.set(ivec2(1, 0), Tile::new(0, 0));
    /// assert!(map.is_solid(ivec2(1, 0)) && !map.is_solid(ivec2(2, 0)));
    /// ```
    pub fn is_solid(&self, cell: IVec2) -> bool {
        self.layers.iter().any(|layer| {
            let mut tiles = layer.tiles.stack(self.cell_in(layer, cell));
            tiles.any(|tile| self.parts(layer, tile).any(|it| it.collides() && it.blocks()))
                && layer.collides()
        })
    }
}
