//! Resolves a tile to the texture, size and offset of its quad.

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::{Map, Tile};
use crate::base::{Filter, Image, Region};
use crate::canvas::Canvas;
use crate::canvas::image_cache::LoadState;
use crate::canvas::quad::Paint;

#[derive(Clone, Copy)]
pub(super) struct TileQuad {
    pub(super) paint: Paint,
    pub(super) size: Vec2,
    pub(super) offset: Vec2,
}

/// What all quads of a layer have in common.
#[derive(Clone, Copy)]
pub(super) struct LayerStyle {
    pub(super) color: u32,
    pub(super) filter: Filter,
    pub(super) seconds: f64,
}

impl LayerStyle {
    /// The quad for a tile, in a cell or `stretched` to a size. `None` while its image loads.
    pub(super) fn quad(
        self,
        canvas: &mut Canvas,
        map: &Map,
        tile: Tile,
        stretched: Option<Vec2>,
    ) -> Option<TileQuad> {
        let size = stretched.unwrap_or(map.cell_size);
        let missing =
            Some(TileQuad { paint: canvas.images.placeholder_paint(), size, offset: Vec2::ZERO });
        let Some(tileset) = map.tilesets.get(usize::from(tile.tileset)) else { return missing };
        let id = tileset.frame(tile.id, self.seconds);
        let (paint, pixels) = match tileset.tiles.get(&id).and_then(|info| info.image.as_ref()) {
            Some((image, part)) => (self.paint(canvas, image, |_| Some(*part))?, part.size()),
            None => {
                let Some(sheet) = &tileset.image else { return missing };
                let paint = self.paint(canvas, sheet, |whole| tileset.region(id, whole.width))?;
                (paint, tileset.tile_size.as_vec2())
            }
        };
        let (size, offset) =
            tileset.size_and_offset(pixels, stretched.or(tileset.fits_cell.then_some(size)));
        Some(TileQuad { paint, size, offset })
    }

    /// The paint for a region of an image, or the placeholder's if the image failed to load or
    /// lacks the region. `None` while the image loads.
    pub(super) fn paint(
        self,
        canvas: &mut Canvas,
        image: &Asset<Image>,
        part: impl FnOnce(Region) -> Option<Region>,
    ) -> Option<Paint> {
        let paint = match canvas.images.get(image, &canvas.assets) {
            LoadState::Loading => return None,
            LoadState::Broken => None,
            LoadState::Ready(slot) => part(Region { x: 0, y: 0, ..slot.region }).and_then(|part| {
                let whole = Paint::image(&slot, self.color, self.filter);
                let (paint, size) = whole.part(part)?;
                (size == part.size()).then_some(paint)
            }),
        };
        Some(paint.unwrap_or_else(|| canvas.images.placeholder_paint()))
    }
}

/// A direct-mapped cache of resolved tiles, since a layer mostly repeats a few of them.
pub(super) struct TileQuadCache([Option<(u16, u32, Option<TileQuad>)>; 64]);

impl TileQuadCache {
    pub(super) fn new() -> Self {
        Self([None; _])
    }

    #[inline]
    pub(super) fn get(
        &mut self,
        tile: Tile,
        find: impl FnOnce() -> Option<TileQuad>,
    ) -> Option<TileQuad> {
        let slot = &mut self.0[tile.id as usize % 64];
        match *slot {
            Some((tileset, id, quad)) if (tileset, id) == (tile.tileset, tile.id) => quad,
            _ => slot.insert((tile.tileset, tile.id, find())).2,
        }
    }
}
