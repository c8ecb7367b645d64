//! Tilesets, from Tiled's form to ours.

use mangle_core::prelude::*;

use super::{objects, values};
use crate::base::geometry::Region;
use crate::d2::tilemap::{TileFrame, TileInfo, Tileset};

pub(super) fn tileset(from: &tiled::Tileset) -> Tileset {
    let tiles = from.tiles().map(|(id, tile)| (id, info(&tile)));
    Tileset {
        name: from.name.clone(),
        image: from.image.as_ref().map(values::image),
        tile_size: uvec2(from.tile_width, from.tile_height),
        margin: from.margin,
        spacing: from.spacing,
        columns: Some(from.columns).filter(|&columns| columns > 0),
        offset: values::point(from.offset_x as f32, from.offset_y as f32),
        fits_cell: from.tile_render_size == tiled::TileRenderSize::Grid,
        tiles: tiles.filter(|(_, info)| *info != TileInfo::default()).collect(),
        properties: values::properties(&from.properties),
    }
}

fn info(tile: &tiled::TileData) -> TileInfo {
    // The guard has seen that these fit.
    let region = |it: tiled::ImageRect| {
        Region::new(it.x as u16, it.y as u16, it.width as u16, it.height as u16)
    };
    let frame = |it: &tiled::Frame| TileFrame::new(it.tile_id, it.duration as f32 / 1000.0);
    let shapes = tile.collision.iter().flat_map(|layer| layer.object_data());
    TileInfo {
        class: tile.user_type.clone(),
        image: tile.image.as_ref().map(values::image).zip(tile.image_rect.map(region)),
        frames: tile.animation.iter().flatten().map(frame).collect(),
        shapes: shapes.map(objects::without_tile).collect(),
        properties: values::properties(&tile.properties),
    }
}
