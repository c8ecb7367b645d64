//! The cheapest ways from one cell to all the cells around it.

use mangle_core::prelude::*;
use pathfinding::prelude::dijkstra_reach;
use rustc_hash::FxHashMap;

use super::graph::{Graph, STRAIGHT};
use super::{MAX_CELLS, Pathfinder};

/// The cells within reach of an origin: a unit's range of movement, or the way to a player for any
/// number of chasers.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let map = Map::new(vec2(16.0, 16.0));
/// let range = map.pathfinder().distances(ivec2(0, 0), 2.0);
/// assert_eq!((range.iter().count(), range.get(ivec2(1, 1))), (13, Some(2.0)));
/// assert_eq!(range.step_back(ivec2(2, 0)), Some(ivec2(1, 0)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Distances {
    /// Each cell with its distance, nearest first.
    cells: Vec<(IVec2, f32)>,
    /// Each cell's distance, and the cell before it on its path.
    by_cell: FxHashMap<IVec2, (f32, Option<IVec2>)>,
}

impl Pathfinder<'_> {
    /// The cost of the cheapest path from `origin` to each cell, where that is at most `reach`.
    pub fn distances(&self, origin: IVec2, reach: f32) -> Distances {
        // With no limit, a map that has no size still keeps the search near its tiles.
        let span = if reach.is_finite() { reach as i32 } else { 0 };
        let span = IVec2::splat(span.max(0).saturating_mul(2));
        let graph = Graph::new(self, [origin.saturating_sub(span), origin.saturating_add(span)]);
        let mut distances = Distances::default();
        for found in dijkstra_reach(&origin, |&cell| graph.steps(cell)).take(MAX_CELLS) {
            let distance = (found.total_cost as f64 / STRAIGHT as f64) as f32;
            if distance > reach || reach.is_nan() {
                break;
            }
            distances.cells.push((found.node, distance));
            distances.by_cell.insert(found.node, (distance, found.parent));
        }
        distances
    }
}

impl Distances {
    /// The cost of the cheapest path to a cell, if the cell is within reach.
    pub fn get(&self, cell: IVec2) -> Option<f32> {
        Some(self.by_cell.get(&cell)?.0)
    }

    /// Each cell within reach and its distance, nearest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (IVec2, f32)> {
        self.cells.iter().copied()
    }

    /// The next cell on the way back to the origin. `None` at the origin, and out of reach.
    pub fn step_back(&self, cell: IVec2) -> Option<IVec2> {
        self.by_cell.get(&cell)?.1
    }

    /// The path from the origin, as [`Map::find_path`](crate::Map::find_path) gives it.
    pub fn path_to(&self, cell: IVec2) -> Option<Vec<IVec2>> {
        self.get(cell)?;
        let mut path = Vec::from_iter(std::iter::successors(Some(cell), |&it| self.step_back(it)));
        path.pop();
        path.reverse();
        Some(path)
    }
}
