//! A map's cells as a graph: which are open, and the steps between them.

use std::cell::RefCell;

use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::Pathfinder;
use crate::base::{Anchor, Rect};
use crate::d2::tilemap::{CellShape, Map};

/// The lengths of steps. They are integers, so that sums are exact. 1393 / 985 is √2 to six places.
pub(super) const STRAIGHT: u64 = 985;
const DIAGONAL: u64 = 1393;

/// In the cache, the costs of cells that haven't been asked about, and of those that aren't open.
const UNKNOWN: u32 = 0;
const BLOCKED: u32 = u32::MAX;

/// Keeps the sum of the longest path within a `u64`.
const MAX_COST: u32 = 1 << 28;

/// The room beyond the outermost tiles. A staggered map's steps may span two rows.
const MARGIN: IVec2 = IVec2::splat(2);

pub(super) struct Graph<'a> {
    rules: &'a Pathfinder<'a>,
    /// The first and last cells that may be entered.
    area: [IVec2; 2],
    /// A world's levels, outside which nothing is open.
    levels: Vec<Rect>,
    /// The cells' costs, in blocks of 8 by 8.
    cache: RefCell<FxHashMap<IVec2, Box<[u32; 64]>>>,
}

impl<'a> Graph<'a> {
    /// On a map with no size, the graph also has the rectangle between `ends`.
    pub(super) fn new(rules: &'a Pathfinder<'a>, ends: [IVec2; 2]) -> Self {
        let map = rules.map;
        let levels = Vec::from_iter(map.levels.shown().map(|level| level.bounds));
        let area = match map.size {
            Some(size) => [IVec2::ZERO, size.min(UVec2::splat(i32::MAX as u32)).as_ivec2() - 1],
            None if levels.is_empty() => around_tiles(map, ends),
            None => [IVec2::MIN, IVec2::MAX],
        };
        Self { rules, area, levels, cache: RefCell::default() }
    }

    /// The cost of stepping on a cell, if it is open.
    pub(super) fn cost(&self, cell: IVec2) -> Option<u32> {
        if cell.cmplt(self.area[0]).any() || cell.cmpgt(self.area[1]).any() {
            return None;
        }
        let mut cache = self.cache.borrow_mut();
        let block = cache.entry(cell >> 3).or_insert_with(|| Box::new([UNKNOWN; 64]));
        let cost = &mut block[((cell.y & 7) * 8 + (cell.x & 7)) as usize];
        if *cost == UNKNOWN {
            *cost = self.ask(cell).map_or(BLOCKED, |cost| cost.clamp(1, MAX_COST));
        }
        Some(*cost).filter(|&cost| cost != BLOCKED)
    }

    fn ask(&self, cell: IVec2) -> Option<u32> {
        let map = self.rules.map;
        let holds = |level: &Rect| level.contains(map.cell_center(cell));
        (self.levels.is_empty() || self.levels.iter().any(holds)).then_some(())?;
        match &self.rules.cost {
            Some(cost) => cost(cell),
            None => (!map.is_solid(cell)).then_some(1),
        }
    }

    /// The open cells that are one step away, each with that step's cost.
    pub(super) fn steps(&self, cell: IVec2) -> impl Iterator<Item = (IVec2, u64)> + use<> {
        let (mut steps, mut count) = ([(cell, 0); 8], 0);
        for side in self.rules.map.neighbours(cell) {
            let Some(cost) = self.cost(side) else { continue };
            (steps[count], count) = ((side, u64::from(cost) * STRAIGHT), count + 1);
        }
        let sides = count;
        for corner in self.corners(cell) {
            let is_beside = |(side, _): &&(IVec2, u64)| self.estimate(*side, corner) == STRAIGHT;
            if steps[..sides].iter().filter(is_beside).count() == 2
                && let Some(cost) = self.cost(corner)
            {
                (steps[count], count) = ((corner, u64::from(cost) * DIAGONAL), count + 1);
            }
        }
        steps.into_iter().take(count)
    }

    /// The cells that share only a corner with a cell, if a step may lead there.
    fn corners(&self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        let steps = match self.rules.map.cell_shape {
            _ if !self.rules.has_diagonals => None,
            CellShape::Staggered(_, side) if side > 0.0 => None,
            CellShape::Staggered(stagger, _) => {
                Some([(0, -2), (0, 2), (-1, 0), (1, 0)].map(|it| stagger.as_rows(IVec2::from(it))))
            }
            _ => Some([(-1, -1), (1, -1), (-1, 1), (1, 1)].map(IVec2::from)),
        };
        steps.into_iter().flatten().filter_map(move |step| cell.checked_add(step))
    }

    /// The cost of a path if every cell were open, and cost 1.
    pub(super) fn estimate(&self, from: IVec2, to: IVec2) -> u64 {
        let [x, y] = match self.rules.map.cell_shape {
            CellShape::Staggered(stagger, side) => {
                // Counted in half cells across, so that every row is alike.
                let [from, to] = [from, to].map(|cell| stagger.as_rows(cell));
                let across = |it: IVec2| 2 * i64::from(it.x) + i64::from(stagger.shift(it.y) > 0.0);
                let (x, y) = (across(from).abs_diff(across(to)), u64::from(from.y.abs_diff(to.y)));
                if side > 0.0 {
                    return (y + x.saturating_sub(y) / 2) * STRAIGHT;
                }
                [(x + y) / 2, x.abs_diff(y) / 2]
            }
            _ => [from.x.abs_diff(to.x), from.y.abs_diff(to.y)].map(u64::from),
        };
        let diagonal = if self.rules.has_diagonals { x.min(y) } else { 0 };
        diagonal * DIAGONAL + (x + y - 2 * diagonal) * STRAIGHT
    }
}

/// The first and last cells of a rectangle that leaves room to walk round every tile.
fn around_tiles(map: &Map, ends: [IVec2; 2]) -> [IVec2; 2] {
    let (mut first, mut last) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
    for layer in &map.layers {
        let Some([low, high]) = layer.tiles.extent() else { continue };
        let (shape, size) = map.grid(layer);
        for cell in [low, high, ivec2(low.x, high.y), ivec2(high.x, low.y)] {
            // A layer with cells of its own is laid over the map's by position.
            let area = shape.cell_rect(cell, size).translated(layer.offset);
            let corners =
                [Anchor::TOP_LEFT, Anchor::BOTTOM_RIGHT].map(|it| map.cell_at(area.point(it)));
            for cell in corners.into_iter().chain([cell]) {
                (first, last) = (first.min(cell), last.max(cell));
            }
        }
    }
    [first.saturating_sub(MARGIN), last.saturating_add(MARGIN)]
}
