//! The cells of one layer, stored sparsely in chunks.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use mangle_core::prelude::*;

use super::{Tile, TileOrder};

const SIDE: i32 = 16;

#[derive(Clone, Default, PartialEq, Eq)]
struct Chunk {
    rows: [[Option<Tile>; SIDE as usize]; SIDE as usize],
    /// The number of cells that hold a tile.
    filled: u16,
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
#[derive(Clone, Default, PartialEq, Eq)]
pub struct TileGrid {
    /// Keyed by y, then x, so that range queries skip empty space. Empty entries are removed.
    chunks: BTreeMap<i32, BTreeMap<i32, Arc<Chunk>>>,
}

/// Splits a cell into its chunk's coordinates, and its row and column within that chunk.
fn split(cell: IVec2) -> (IVec2, usize, usize) {
    let inside = cell & (SIDE - 1);
    (cell >> SIDE.ilog2(), inside.y as usize, inside.x as usize)
}

impl TileGrid {
    /// The tile in a cell.
    pub fn get(&self, cell: IVec2) -> Option<Tile> {
        let (chunk, row, column) = split(cell);
        self.chunks.get(&chunk.y)?.get(&chunk.x)?.rows[row][column]
    }

    /// Sets or clears a cell, and returns its previous tile.
    pub fn set(&mut self, cell: IVec2, tile: impl Into<Option<Tile>>) -> Option<Tile> {
        let (old, new) = (self.get(cell), tile.into());
        if old != new {
            let (coords, row, column) = split(cell);
            let chunk_row = self.chunks.entry(coords.y).or_default();
            let chunk = Arc::make_mut(chunk_row.entry(coords.x).or_default());
            chunk.rows[row][column] = new;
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
        self.within(IVec2::MIN, IVec2::MAX, TileOrder::RightDown)
    }

    /// The cells whose contents differ from `other`'s. Equal chunks are skipped.
    pub(super) fn differences(&self, other: &Self) -> impl Iterator<Item = IVec2> {
        let coords: BTreeSet<_> = [self, other]
            .into_iter()
            .flat_map(|grid| &grid.chunks)
            .flat_map(|(&y, chunk_row)| chunk_row.keys().map(move |&x| (y, x)))
            .collect();
        let chunk = |grid: &Self, y, x| grid.chunks.get(&y)?.get(&x).cloned();
        let changed =
            coords.into_iter().filter(move |&(y, x)| chunk(self, y, x) != chunk(other, y, x));
        let cells = changed.flat_map(|(y, x)| {
            (0..SIDE * SIDE)
                .map(move |index| ivec2(x, y) * SIDE + ivec2(index % SIDE, index / SIDE))
        });
        cells.filter(|&cell| self.get(cell) != other.get(cell))
    }

    /// The tiles in the rectangle from `first` to `last` inclusive, in drawing order.
    pub(super) fn within(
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
                part(x, first.x, last.x, leftwards)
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
