//! Reads the tiles of a layer, which were placed by hand or by rules.

use mangle_core::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::definitions::{LayerDefinition, Sheet};
use super::layers::Chunks;
use super::{Object, Place, Reader, Result, excerpt};
use crate::base::Region;
use crate::d2::tilemap::grid::StackedTile;
use crate::d2::tilemap::{Flip, Tile, TileGrid};

/// A tile in the forms of all versions. Positions have y down.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Entry {
    /// The position in the layer.
    px: Option<[f32; 2]>,
    /// The position in the sheet. It is negative if LDtk had no sheet.
    src: Option<[i32; 2]>,
    #[serde(alias = "tileId")]
    t: Option<u32>,
    #[serde(alias = "flips")]
    f: u8,
    a: Option<f32>,
    /// The index of the cell, before version 0.4.
    #[serde(rename = "coordId")]
    cell: Option<u32>,
    /// The position in the layer, in version 0.3.
    #[serde(rename = "__x")]
    x: Option<f32>,
    #[serde(rename = "__y")]
    y: Option<f32>,
}

impl Reader<'_> {
    pub(super) fn tiles(
        &mut self,
        from: &Object,
        layer: &LayerDefinition,
        tileset: i64,
        columns: u32,
    ) -> Result<TileGrid> {
        let is_manual = layer.kind == "Tiles";
        let entries = entries(from, is_manual);
        if entries.is_empty() {
            return Ok(TileGrid::default());
        }
        let Some(sheet) = self.sheet(from, tileset) else { return Ok(TileGrid::default()) };
        let (grid, side) = (layer.grid as f32, sheet.side as f32);
        let shift = match is_manual {
            true => layer.tile_pivot * (grid - side),
            // These versions counted the layer's offset in each tile.
            false if self.version < [0, 5] => -from.pair(["pxOffsetX", "pxOffsetY"]),
            false => Vec2::ZERO,
        };
        let (mut tiles, mut chunks, mut stale) = (Vec::new(), Chunks::default(), None);
        for entry in entries {
            let written = entry.px.map(Vec2::from).or(entry.x.zip(entry.y).map(Vec2::from));
            let in_cell = |index| uvec2(index % columns, index / columns).as_vec2() * grid;
            let corner = match (written, entry.cell) {
                (Some(corner), _) => corner + shift,
                (None, Some(index)) => in_cell(index) + layer.tile_pivot * (grid - side),
                (None, None) => continue,
            };
            let cell = (corner / grid).round().as_ivec2();
            chunks.pay_for(cell, &mut self.budget.cells).at(from)?;
            let source = entry.src.and_then(|it| UVec2::try_from(IVec2::from(it)).ok());
            let Some(id) = source.and_then(|it| sheet.id_at(it)).or(entry.t) else { continue };
            let (tile, size) = self.tile_and_size(sheet, id).unwrap_or_else(|| {
                stale.get_or_insert(id);
                (Tile::new(sheet.index, id), Vec2::splat(side))
            });
            // LDtk starts a tile at the cell's top left and mirrors it about the cell's middle,
            // whereas the engine starts every tile at the bottom left.
            let is_far = [entry.f & 1 != 0, entry.f & 2 == 0].into();
            let moved = corner - cell.as_vec2() * grid;
            let offset = vec2(moved.x, -moved.y) + Vec2::select(is_far, grid - size, Vec2::ZERO);
            tiles.push(StackedTile {
                cell,
                tile: tile.with_flip(Flip::ALL[usize::from(entry.f & 3)]),
                offset: offset.round().as_ivec2(),
                alpha: (entry.a.unwrap_or(1.0) * 255.0).round() as u8,
            });
        }
        if let Some(id) = stale {
            let name = excerpt(&self.tilesets[usize::from(sheet.index)].name);
            from.warn(format_args!("tileset `{name}` has no tile {id}"));
        }
        Ok(into_grid(tiles, side > grid))
    }

    /// A tile that the edge of its sheet cuts is smaller than the others.
    fn tile_and_size(&mut self, sheet: Sheet, id: u32) -> Option<(Tile, Vec2)> {
        let corner = sheet.corner(id)?;
        let size = sheet.size.saturating_sub(corner).min(UVec2::splat(sheet.side));
        let region = Region::new(corner.x as u16, corner.y as u16, size.x as u16, size.y as u16);
        Some((self.rectangle(sheet, region), size.as_vec2()))
    }
}

/// A layer's tiles, from the bottom up.
fn entries(layer: &Object, is_manual: bool) -> Vec<Entry> {
    let list = |owner: &Object, key| -> Vec<Entry> {
        owner.items(key).into_iter().filter_map(|item| owner.parse(key, item)).collect()
    };
    let mut entries = list(layer, if is_manual { "gridTiles" } else { "autoLayerTiles" });
    // Before version 0.4, tiles were listed by rule, with the top rule first.
    for rule in layer.objects("autoTiles").rev().filter(|_| !is_manual) {
        entries.extend(list(&rule, "tiles"));
        for stamp in rule.objects("results") {
            let (f, cell) = (stamp.get("flips").unwrap_or(0), stamp.get("coordId"));
            entries.extend(list(&stamp, "tiles").into_iter().map(|it| Entry { f, cell, ..it }));
        }
    }
    entries
}

/// Stacks only the tiles that need it, since plain cells are cheaper to draw. If any tile leaves its
/// cell, the order of all the tiles matters.
fn into_grid(mut tiles: Vec<StackedTile>, are_large: bool) -> TileGrid {
    let mut grid = TileGrid::default();
    if !are_large && tiles.iter().all(|it| it.offset == IVec2::ZERO) {
        let mut counts = FxHashMap::<_, usize>::default();
        tiles.iter().for_each(|it| *counts.entry(it.cell).or_default() += 1);
        let plain = tiles.extract_if(.., |it| it.alpha == u8::MAX && counts[&it.cell] == 1);
        grid.extend(plain.map(|it| (it.cell, it.tile)));
    }
    grid.with_stacks(tiles)
}
