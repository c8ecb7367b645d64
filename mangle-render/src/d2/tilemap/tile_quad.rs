//! From a tile to what fills its quad.

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::{Map, Tile};
use crate::base::geometry::Region;
use crate::base::image::{Filter, Image};
use crate::canvas::Canvas;
use crate::canvas::image_cache::ImageState;
use crate::canvas::quad::Paint;

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub(super) paint: Paint,
    pub(super) size: Vec2,
    pub(super) offset: Vec2,
}

/// What all quads of a layer have in common.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) color: u32,
    pub(super) filter: Filter,
    pub(super) seconds: f64,
}

impl Style {
    /// A tile in a cell, or stretched to a size. It has no look while its image loads.
    pub(super) fn look(
        self,
        canvas: &mut Canvas,
        map: &Map,
        tile: Tile,
        stretched: Option<Vec2>,
    ) -> Option<Look> {
        let size = stretched.unwrap_or(map.cell_size);
        let missing =
            Some(Look { paint: canvas.images.placeholder_paint(), size, offset: Vec2::ZERO });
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
            tileset.placed(pixels, stretched.or(tileset.fits_cell.then_some(size)));
        Some(Look { paint, size, offset })
    }

    /// A part of an image, or the placeholder if the image is broken or has no such part.
    pub(super) fn paint(
        self,
        canvas: &mut Canvas,
        image: &Asset<Image>,
        part: impl FnOnce(Region) -> Option<Region>,
    ) -> Option<Paint> {
        let paint = match canvas.images.get(image, &canvas.assets) {
            ImageState::Loading => return None,
            ImageState::Broken => None,
            ImageState::Ready(patch) => part(patch.whole()).and_then(|part| {
                let whole = Paint::image(&patch, patch.whole(), self.color, self.filter);
                let (paint, size) = whole.part(part)?;
                (size == part.size()).then_some(paint)
            }),
        };
        Some(paint.unwrap_or_else(|| canvas.images.placeholder_paint()))
    }
}

/// The looks that were last worked out. A layer mostly repeats a few tiles.
pub(super) struct RecentLooks([Option<(u16, u32, Option<Look>)>; 64]);

impl RecentLooks {
    pub(super) fn new() -> Self {
        Self([None; _])
    }

    #[inline]
    pub(super) fn get(&mut self, tile: Tile, find: impl FnOnce() -> Option<Look>) -> Option<Look> {
        let slot = &mut self.0[tile.id as usize % 64];
        match *slot {
            Some((tileset, id, look)) if (tileset, id) == (tile.tileset, tile.id) => look,
            _ => slot.insert((tile.tileset, tile.id, find())).2,
        }
    }
}
