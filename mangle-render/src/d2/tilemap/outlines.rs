//! The edges of a layer's filled cells, which cast shadows.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::in_view::blocks;
use super::{CellShape, Map, TileOrder};
use crate::base::Rect;
use crate::d2::lights::Lighting;

impl Map {
    /// Adds the cells in `area` of each layer that has this name. A hidden layer counts too, as it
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
            let blocks = blocks([area.translated(-layer.offset)].into_iter(), shape, size)
                .into_iter()
                .flatten();
            for (cell, _) in blocks
                .flat_map(|it| layer.tiles.within::<true>(it.first, it.last, TileOrder::RightDown))
            {
                let is_empty = |cell| layer.tiles.get(cell).is_none();
                if shape != CellShape::Rectangle {
                    if shape.neighbours(cell).any(is_empty) {
                        lighting.add_outline(&at, shape.corners(cell, size).into_iter(), depth);
                    }
                    continue;
                }
                // An edge between two tiles would throw shadows along the face of their wall.
                let Rect { min, max } = shape.cell_rect(cell, size);
                let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y), min];
                for (ends, step) in
                    corners.windows(2).zip([IVec2::Y, IVec2::X, IVec2::NEG_Y, IVec2::NEG_X])
                {
                    if is_empty(cell.saturating_add(step)) {
                        let [from, to] = [ends[0], ends[1]].map(|end| at.point(end));
                        lighting.add_edge(if is_mirrored { [to, from] } else { [from, to] }, depth);
                    }
                }
            }
        }
    }
}
