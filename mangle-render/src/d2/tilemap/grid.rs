//! The cells of one layer, stored sparsely in chunks.

mod stacks;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use mangle_core::prelude::*;

#[cfg(any(feature = "ldtk", feature = "scene"))]
pub(super) use self::stacks::StackedTile;
use self::stacks::Stacks;
use super::{Tile, TileOrder};

const SIDE: i32 = 16;

#[derive(Clone, Default, PartialEq, Eq)]
struct Chunk {
    rows: [[Option<Tile>; SIDE as usize]; SIDE as usize],
    /// The number of cells that hold a tile.
    filled: u16,
    /// For each row, a bit for each cell that is drawn from `Stacks`. `rows` has its top tile.
    stacked: [u16; SIDE as usize],
}

/// An unbounded grid of cells, each either empty or holding a [`Tile`].
///
/// Only chunks of 16 by 16 cells that hold a tile take memory. Clones share chunks until changed.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{Tile, TileGrid};
///
/// let mut grid = TileGrid::default();
/// grid.set(ivec2(-5, 1_000_000), Tile::new(0, 3));
/// assert_eq!(grid.get(ivec2(-5, 1_000_000)), Some(Tile::new(0, 3)));
/// grid.set(ivec2(-5, 1_000_000), None);
/// assert_eq!(grid.iter().count(), 0);
/// ```
#[derive(Clone, Default)]
pub struct TileGrid {
    /// Keyed by y, then x, so that range queries skip empty space. Empty entries are removed.
    chunks: BTreeMap<i32, Arc<BTreeMap<i32, Arc<Chunk>>>>,
    stacks: Option<Arc<Stacks>>,
}

impl PartialEq for TileGrid {
    fn eq(&self, other: &Self) -> bool {
        let stacks = |grid: &Self| grid.stacks.as_ref().map(Arc::as_ptr);
        self.chunks == other.chunks
            && (stacks(self) == stacks(other) || self.stacked(|_| true).eq(other.stacked(|_| true)))
    }
}

impl Eq for TileGrid {}

/// Splits a cell into its chunk's coordinates, and its row and column within that chunk.
fn split(cell: IVec2) -> (IVec2, usize, usize) {
    let inside = cell & (SIDE - 1);
    (cell >> SIDE.ilog2(), inside.y as usize, inside.x as usize)
}

impl TileGrid {
    /// The tile in a cell, or the top one of a [`stack`](Self::stack).
    pub fn get(&self, cell: IVec2) -> Option<Tile> {
        let (chunk, row, column) = split(cell);
        self.chunk(chunk)?.rows[row][column]
    }

    fn chunk(&self, coords: IVec2) -> Option<&Arc<Chunk>> {
        self.chunks.get(&coords.y)?.get(&coords.x)
    }

    /// Sets or clears a cell, and returns its previous tile. This replaces a whole stack.
    pub fn set(&mut self, cell: IVec2, tile: impl Into<Option<Tile>>) -> Option<Tile> {
        let (old, new) = (self.get(cell), tile.into());
        if old != new || (self.stacks.is_some() && self.is_stacked(cell)) {
            let (coords, row, column) = split(cell);
            let chunk_row = Arc::make_mut(self.chunks.entry(coords.y).or_default());
            let chunk = Arc::make_mut(chunk_row.entry(coords.x).or_default());
            chunk.rows[row][column] = new;
            chunk.stacked[row] &= !(1 << column);
            chunk.filled = chunk.filled + u16::from(new.is_some()) - u16::from(old.is_some());
            if chunk.filled == 0 {
                chunk_row.remove(&coords.x);
            }
            if chunk_row.is_empty() {
                self.chunks.remove(&coords.y);
            }
        }
        old
    }

    /// Every tile with its cell, row by row from the top left.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        self.within::<true>(IVec2::MIN, IVec2::MAX, TileOrder::RightDown)
    }

    /// The cells whose contents differ from `other`'s. Equal chunks are skipped.
    pub(super) fn differences(&self, other: &Self) -> impl Iterator<Item = IVec2> {
        let coords: BTreeSet<_> = [self, other]
            .into_iter()
            .flat_map(|grid| &grid.chunks)
            .flat_map(|(&y, chunk_row)| chunk_row.keys().map(move |&x| (y, x)))
            .collect();
        let changed = coords
            .into_iter()
            .filter(|&(y, x)| self.chunk(ivec2(x, y)) != other.chunk(ivec2(x, y)));
        let cells = changed.flat_map(|(y, x)| {
            (0..SIDE * SIDE)
                .map(move |index| ivec2(x, y) * SIDE + ivec2(index % SIDE, index / SIDE))
        });
        let contents = |grid: &Self, cell| (grid.get(cell), grid.is_stacked(cell));
        cells.filter(move |&cell| contents(self, cell) != contents(other, cell))
    }

    /// The chunks that differ from `other`'s, row by row. Rows that both share cost nothing.
    pub(super) fn changed_chunks(&self, other: &Self) -> Vec<IVec2> {
        let stacks = |grid: &Self| grid.stacks.as_ref().map(Arc::as_ptr);
        let are_stacks_new = stacks(self) != stacks(other);
        let mut changed = Vec::new();
        for (one, another) in [(self, other), (other, self)] {
            let rows = one.chunks.iter();
            for (&y, row) in
                rows.filter(|(y, row)| are_stacks_new || another.chunks.get(y) != Some(row))
            {
                let differs = |&it: &IVec2| are_stacks_new || one.chunk(it) != another.chunk(it);
                changed.extend(row.keys().map(|&x| ivec2(x, y)).filter(differs));
            }
        }
        changed.sort_by_key(|it| (it.y, it.x));
        changed.dedup();
        changed
    }

    /// Visits each tile of a chunk, stacked ones too, with its cell and its offset.
    pub(super) fn each_in_chunk(&self, coords: IVec2, mut visit: impl FnMut(IVec2, Tile, IVec2)) {
        let Some(chunk) = self.chunk(coords) else { return };
        for (y, (row, stacked)) in (0..).zip(chunk.rows.iter().zip(chunk.stacked)) {
            for (x, tile) in (0..).zip(row) {
                let cell = coords * SIDE + ivec2(x, y);
                match tile {
                    _ if stacked >> x & 1 != 0 => {
                        self.stacked_in(cell).for_each(|it| visit(cell, it.tile, it.offset));
                    }
                    Some(tile) => visit(cell, *tile, IVec2::ZERO),
                    None => {}
                }
            }
        }
    }

    /// The tiles in the rectangle from `first` to `last` inclusive, in drawing order. Cells with
    /// stacks are left out, unless `STACKED`.
    pub(super) fn within<const STACKED: bool>(
        &self,
        first: IVec2,
        last: IVec2,
        order: TileOrder,
    ) -> impl Iterator<Item = (IVec2, Tile)> {
        let leftwards = matches!(order, TileOrder::LeftDown | TileOrder::LeftUp);
        let upwards = matches!(order, TileOrder::RightUp | TileOrder::LeftUp);
        let (low, high) = (split(first).0, split(last.max(first)).0);
        let part = |chunk: i32, first: i32, last: i32, backwards| {
            directed((chunk * SIDE).max(first)..=(chunk * SIDE + (SIDE - 1)).min(last), backwards)
        };
        let chunk_rows = directed(self.chunks.range(low.y..=high.y), upwards);
        let rows = chunk_rows.flat_map(move |(&y, chunk_row)| {
            part(y, first.y, last.y, upwards).map(move |y| (y, chunk_row))
        });
        rows.flat_map(move |(y, chunk_row)| {
            directed(chunk_row.range(low.x..=high.x), leftwards).flat_map(move |(&x, chunk)| {
                let row = &chunk.rows[(y & (SIDE - 1)) as usize];
                let skipped = if STACKED { 0 } else { chunk.stacked[(y & (SIDE - 1)) as usize] };
                part(x, first.x, last.x, leftwards)
                    .filter(move |x| skipped >> (x & (SIDE - 1)) & 1 == 0)
                    .filter_map(move |x| Some((ivec2(x, y), row[(x & (SIDE - 1)) as usize]?)))
            })
        })
    }
}

fn directed<I: DoubleEndedIterator>(mut all: I, backwards: bool) -> impl Iterator<Item = I::Item> {
    std::iter::from_fn(move || if backwards { all.next_back() } else { all.next() })
}

impl Extend<(IVec2, Tile)> for TileGrid {
    fn extend<I: IntoIterator<Item = (IVec2, Tile)>>(&mut self, tiles: I) {
        for (cell, tile) in tiles {
            self.set(cell, tile);
        }
    }
}

impl fmt::Debug for TileGrid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("TileGrid").field("tiles", &self.iter().count()).finish()
    }
}
