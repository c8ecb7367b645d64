//! The tiles that a cell can't hold by itself: several in one cell, or moved, or faded.

#[cfg(any(feature = "ldtk", feature = "scene"))]
use std::sync::Arc;

use mangle_core::prelude::*;

use super::{TileGrid, split};
use crate::d2::tilemap::Tile;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::d2::tilemap) struct StackedTile {
    pub(in crate::d2::tilemap) cell: IVec2,
    pub(in crate::d2::tilemap) tile: Tile,
    /// From the tile's usual place, with y up.
    pub(in crate::d2::tilemap) offset: IVec2,
    pub(in crate::d2::tilemap) alpha: u8,
}

/// Never changes. Setting a cell only clears the cell's bit in its chunk, which retires its entries.
pub(super) struct Stacks {
    /// In drawing order, which matters across cells since moved tiles overlap.
    tiles: Vec<StackedTile>,
    /// Indices into `tiles`, sorted by cell.
    by_cell: Vec<usize>,
}

impl TileGrid {
    /// All the tiles in a cell, from the bottom up. Only a map from LDtk has more than one.
    pub fn stack(&self, cell: IVec2) -> impl Iterator<Item = Tile> {
        let plain = self.get(cell).filter(|_| self.stacks.is_none() || !self.is_stacked(cell));
        self.stacked_in(cell).map(|it| it.tile).chain(plain)
    }

    /// The stack in a cell, or nothing if the cell holds its tile by itself.
    pub(in crate::d2::tilemap) fn stacked_in(
        &self,
        cell: IVec2,
    ) -> impl Iterator<Item = StackedTile> {
        let stacks = self.stacks.as_deref().filter(|_| self.is_stacked(cell));
        stacks.into_iter().flat_map(move |Stacks { tiles, by_cell }| {
            let first = by_cell.partition_point(|&it| tiles[it].cell.to_array() < cell.to_array());
            by_cell[first..].iter().map(|&it| tiles[it]).take_while(move |it| it.cell == cell)
        })
    }

    /// Replaces the contents of these tiles' cells. The grid must have no stacks yet.
    #[cfg(any(feature = "ldtk", feature = "scene"))]
    pub(in crate::d2::tilemap) fn with_stacks(mut self, tiles: Vec<StackedTile>) -> Self {
        for &StackedTile { cell, tile, .. } in &tiles {
            self.set(cell, tile);
            let (coords, row, column) = split(cell);
            let chunk_row = Arc::make_mut(self.chunks.entry(coords.y).or_default());
            let chunk = chunk_row.entry(coords.x).or_default();
            Arc::make_mut(chunk).stacked[row] |= 1 << column;
        }
        let mut by_cell = Vec::from_iter(0..tiles.len());
        by_cell.sort_by_key(|&index| tiles[index].cell.to_array());
        self.stacks = (!tiles.is_empty()).then(|| Arc::new(Stacks { tiles, by_cell }));
        self
    }

    pub(in crate::d2::tilemap) fn is_stacked(&self, cell: IVec2) -> bool {
        let (coords, row, column) = split(cell);
        self.chunk(coords).is_some_and(|chunk| chunk.stacked[row] >> column & 1 != 0)
    }

    /// The stacked tiles that pass a test, in drawing order.
    pub(in crate::d2::tilemap) fn stacked(
        &self,
        test: impl Fn(&StackedTile) -> bool,
    ) -> impl Iterator<Item = &StackedTile> {
        let all = self.stacks.iter().flat_map(|stacks| &stacks.tiles);
        all.filter(move |it| test(it) && self.is_stacked(it.cell))
    }
}
