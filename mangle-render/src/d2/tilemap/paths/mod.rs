//! Finds paths over a map's cells, with the `pathfinding` crate's searches.

mod distances;
mod graph;

use std::fmt;

use mangle_core::prelude::*;
use mangle_transform::Placement2d;
use pathfinding::prelude::{astar, bfs_reach};

pub use self::distances::Distances;
use self::graph::{Graph, STRAIGHT};
use super::{Map, Tilemap};
use crate::base::invert;

/// The most cells that a search visits. A map's file can hold no more.
const MAX_CELLS: usize = 1 << 24;

/// How many cells the search visits for each that the flood from the goal does.
const FLOOD_PERIOD: usize = 4;

/// Finds paths and distances over a [`Map`], by rules that [`Map::pathfinder`] starts.
///
/// A search stays inside the map's [`size`](Map::size), or a world's levels. On a map with neither, it
/// stays in a rectangle that leaves room to walk round all the tiles. Among equally short paths, the
/// same one is chosen in every run.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let mut map = Map::new(vec2(16.0, 16.0));
/// map.add_layer("mud").tiles.set(ivec2(1, 0), Tile::new(0, 0));
/// let is_mud = |cell| map.layer("mud").unwrap().tiles.get(cell).is_some();
/// let wary = map.pathfinder().with_diagonals().with_cost(|it| Some(if is_mud(it) { 5 } else { 1 }));
/// let path = wary.find_path(ivec2(0, 0), ivec2(2, 0)).unwrap();
/// assert!(path.len() == 2 && !is_mud(path[0]));
/// ```
pub struct Pathfinder<'a> {
    map: &'a Map,
    has_diagonals: bool,
    cost: Option<Box<dyn Fn(IVec2) -> Option<u32> + 'a>>,
}

impl Map {
    /// A shortest path round the [solid](Self::is_solid) cells, across the sides of cells. It has the
    /// cells to step on: not `from`, and `to` last. `None` if `to` is solid or can't be reached.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_render::prelude::*;
    /// let mut map = Map::new(vec2(16.0, 16.0));
    /// map.add_layer("solid").tiles.set(ivec2(1, 0), Tile::new(0, 0));
    /// assert_eq!(map.find_path(ivec2(0, 0), ivec2(1, 1)), Some(vec![ivec2(0, 1), ivec2(1, 1)]));
    /// ```
    pub fn find_path(&self, from: IVec2, to: IVec2) -> Option<Vec<IVec2>> {
        self.pathfinder().find_path(from, to)
    }

    /// The rules of [`find_path`](Self::find_path), to be changed or used for distances.
    pub fn pathfinder(&self) -> Pathfinder<'_> {
        Pathfinder { map: self, has_diagonals: false, cost: None }
    }
}

impl Tilemap {
    /// Like [`Map::find_path`], from one point of the world to another, given this tilemap's
    /// transform. The path has the centres of its cells. `None` also if the map hasn't loaded.
    pub fn find_path(&self, at: impl Into<Placement2d>, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        self.map()?.pathfinder().find_world_path(at, from, to)
    }
}

impl<'a> Pathfinder<'a> {
    /// Also steps across a corner, for √2 times the cost, if both cells beside the corner are open.
    /// Hexagons have no such steps.
    #[must_use]
    pub fn with_diagonals(self) -> Self {
        Self { has_diagonals: true, ..self }
    }

    /// Gives the cost of stepping on each cell, or `None` where that is impossible. This replaces the
    /// test of [`is_solid`](Map::is_solid). A cost of 0 counts as 1. A search asks once for a cell.
    #[must_use]
    pub fn with_cost(self, cost: impl Fn(IVec2) -> Option<u32> + 'a) -> Self {
        Self { cost: Some(Box::new(cost)), ..self }
    }

    /// A cheapest path, as for [`Map::find_path`]. `from` needn't be open.
    pub fn find_path(&self, from: IVec2, to: IVec2) -> Option<Vec<IVec2>> {
        let graph = Graph::new(self, [from, to]);
        let is_near = graph.estimate(from, to) / STRAIGHT <= MAX_CELLS as u64;
        if from != to && !(is_near && graph.cost(to).is_some()) {
            return None;
        }
        // If the goal is walled in, a flood from it ends long before the search has seen all the rest.
        let is_open = |&cell: &IVec2| cell == from || graph.cost(cell).is_some();
        let mut flood = Some(bfs_reach(to, |&cell| self.map.neighbours(cell).filter(is_open)));
        let (mut visited, mut is_hopeless) = (0, false);
        let steps = |&cell: &IVec2| {
            visited += 1;
            match flood.as_mut().filter(|_| visited % FLOOD_PERIOD == 0).map(Iterator::next) {
                Some(Some(reached)) if reached == from => flood = None,
                Some(None) => is_hopeless = true,
                _ => is_hopeless |= visited > MAX_CELLS,
            }
            (!is_hopeless).then(|| graph.steps(cell)).into_iter().flatten()
        };
        let (mut path, _) = astar(&from, steps, |&cell| graph.estimate(cell, to), |&it| it == to)?;
        path.remove(0);
        Some(path)
    }

    /// Like [`Tilemap::find_path`], by these rules.
    pub fn find_world_path(
        &self,
        at: impl Into<Placement2d>,
        from: Vec2,
        to: Vec2,
    ) -> Option<Vec<Vec2>> {
        let at = at.into();
        let to_map = invert(at.to_affine())?;
        let ends = [from, to].map(|point| to_map.transform_point2(point));
        let [from, to] = ends.map(|it| it.is_finite().then(|| self.map.cell_at(it)));
        let path = self.find_path(from?, to?)?;
        Some(path.into_iter().map(|cell| at.point(self.map.cell_center(cell))).collect())
    }
}

impl fmt::Debug for Pathfinder<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pathfinder = formatter.debug_struct("Pathfinder");
        pathfinder.field("has_diagonals", &self.has_diagonals).finish_non_exhaustive()
    }
}
