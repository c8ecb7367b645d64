//! The edges of a layer's tiles, which cast shadows.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;
use rustc_hash::FxHashMap;

use super::shapes::Path;
use crate::base::Rect;
use crate::d2::lights::Lighting;
use crate::d2::tilemap::in_view::blocks;
use crate::d2::tilemap::{CellShape, Map, MapLayer, Tile, TileOrder};

/// What blocks light in a cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fill {
    Nothing,
    Shapes,
    Whole,
}

/// The solid side is on the left.
type Edge = [Vec2; 2];

impl Map {
    /// Adds the tiles in `area` of each layer that has this name. A hidden layer counts too, as it
    /// may hold only the walls' shapes.
    pub(crate) fn add_outlines(
        &self,
        name: &str,
        at: &Placement2d,
        area: Rect,
        lighting: &mut Lighting,
    ) {
        for layer in self.layers.iter().filter(|layer| layer.name == name) {
            let ((shape, size), at) = (self.grid(layer), *at * Placement2d::from(layer.offset));
            let depth = (at.x_axis * size.x).length().min((at.y_axis * size.y).length());
            let is_mirrored = at.x_axis.perp_dot(at.y_axis) < 0.0;
            let overhang = self.tilesets.iter().map(|it| it.overhang(size)).fold(0.0, f32::max);
            let area =
                Rect::new(area.min - overhang, area.max + overhang).translated(-layer.offset);
            let mut outliner = Outliner::new(self, layer);
            for block in blocks([area].into_iter(), shape, size).into_iter().flatten() {
                for (cell, _) in
                    layer.tiles.within::<true>(block.first, block.last, TileOrder::RightDown)
                {
                    outliner.outline(cell, |edge| {
                        let [from, to] = edge.map(|end| at.point(end));
                        lighting.add_edge(if is_mirrored { [to, from] } else { [from, to] }, depth);
                    });
                }
            }
        }
    }
}

struct Outliner<'a> {
    map: &'a Map,
    layer: &'a MapLayer,
    /// A direct-mapped cache, since a layer mostly repeats a few tiles.
    fills: [Option<(Tile, Fill)>; 64],
    paths: FxHashMap<Tile, Vec<Path>>,
    /// The edges of one cell's polygons, and then those of its neighbours'.
    edges: Vec<Edge>,
}

impl<'a> Outliner<'a> {
    fn new(map: &'a Map, layer: &'a MapLayer) -> Self {
        Self { map, layer, fills: [None; _], paths: FxHashMap::default(), edges: Vec::new() }
    }

    fn fill(&mut self, cell: IVec2) -> Fill {
        let of_tile = |tile: Tile| match &mut self.fills[tile.id as usize % 64] {
            Some((cached, fill)) if *cached == tile => *fill,
            slot => {
                let parts = self.map.parts(self.layer, tile).filter(|it| it.blocks());
                let fills = parts.map(|it| it.shape.map_or(Fill::Whole, |_| Fill::Shapes));
                slot.insert((tile, fills.max().unwrap_or(Fill::Nothing))).1
            }
        };
        self.layer.tiles.stack(cell).map(of_tile).max().unwrap_or(Fill::Nothing)
    }

    /// Visits a cell's edges, without the parts that lie against another shape. Those would throw
    /// shadows along the face of a wall.
    fn outline(&mut self, cell: IVec2, mut visit: impl FnMut(Edge)) {
        let ((shape, size), own) = (self.map.grid(self.layer), self.fill(cell));
        let mut around = [Fill::Whole; 6];
        for (fill, neighbour) in around.iter_mut().zip(shape.neighbours(cell)) {
            *fill = self.fill(neighbour);
        }
        if own == Fill::Nothing || own == Fill::Whole && around == [Fill::Whole; 6] {
            return;
        }
        if own == Fill::Whole && shape == CellShape::Rectangle && !around.contains(&Fill::Shapes) {
            // In the order of `neighbours`.
            let Rect { min, max } = shape.cell_rect(cell, size);
            let (top_left, bottom_right) = (vec2(min.x, max.y), vec2(max.x, min.y));
            let sides =
                [[max, top_left], [min, bottom_right], [top_left, min], [bottom_right, max]];
            let open = sides.into_iter().zip(around).filter(|it| it.1 == Fill::Nothing);
            return open.for_each(|it| visit(it.0));
        }
        self.edges.clear();
        self.gather(cell, &mut visit);
        let count = self.edges.len();
        shape.neighbours(cell).for_each(|neighbour| self.gather(neighbour, &mut |_| {}));
        let tolerance = 1e-3 * size.min_element();
        for &edge in &self.edges[..count] {
            uncovered(edge, &self.edges, tolerance, &mut visit);
        }
    }

    /// Adds the edges of a cell's polygons to `edges`. Gives `line` both sides of each polyline.
    fn gather(&mut self, cell: IVec2, line: &mut dyn FnMut(Edge)) {
        let (map, layer) = (self.map, self.layer);
        let (shape, size) = map.grid(layer);
        let Rect { min, max } = shape.cell_rect(cell, size);
        for tile in layer.tiles.stack(cell) {
            let paths = self.paths.entry(tile).or_insert_with(|| {
                let parts = map.parts(layer, tile).filter(|it| it.blocks());
                parts.map(|it| map.path(layer, tile, it.shape)).collect()
            });
            for Path { points, is_closed } in paths {
                let points = points.iter().map(|&it| Vec2::select(it.cmpeq(size), max, min + it));
                match is_closed {
                    true => self
                        .edges
                        .extend(points.clone().zip(points.cycle().skip(1)).map(Edge::from)),
                    false => points.clone().zip(points.skip(1)).for_each(|(from, to)| {
                        line([from, to]);
                        line([to, from]);
                    }),
                }
            }
        }
    }
}

/// Visits the parts of an edge along which none of the `others` runs the opposite way.
fn uncovered([from, to]: Edge, others: &[Edge], tolerance: f32, visit: &mut dyn FnMut(Edge)) {
    let (direction, length) = (to - from).normalize_and_length();
    let along = |point: Vec2| direction.dot(point - from);
    let covers = |&[end, start]: &Edge| {
        along(start).max(0.0) + tolerance < along(end).min(length)
            && [start, end].iter().all(|&it| direction.perp_dot(it - from).abs() <= tolerance)
    };
    let Some(index) = others.iter().position(covers) else { return visit([from, to]) };
    let ([end, start], rest) = (others[index], &others[index + 1..]);
    if along(start) > tolerance {
        uncovered([from, start], rest, tolerance, visit);
    }
    if along(end) < length - tolerance {
        uncovered([end, to], rest, tolerance, visit);
    }
}
