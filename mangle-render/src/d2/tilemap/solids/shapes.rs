//! Lays a tile's shapes over its cell, as the tile's image is laid.

use std::f32::consts::{FRAC_PI_3, TAU};

use mangle_core::prelude::*;

use crate::base::Rect;
use crate::d2::tilemap::{Map, MapLayer, MapObject, ObjectShape, Tile};

/// How many sides an ellipse has.
const SIDES: u8 = 24;

/// A path, relative to the bottom left corner of a cell's box.
pub(super) struct Path {
    /// Anticlockwise if the path is closed.
    pub(super) points: Vec<Vec2>,
    pub(super) is_closed: bool,
}

impl Map {
    /// The path of one of a tile's shapes, or of its whole cell.
    pub(super) fn path(&self, layer: &MapLayer, tile: Tile, shape: Option<&MapObject>) -> Path {
        let (cells, cell_size) = self.grid(layer);
        let mut points = match shape {
            Some(shape) => {
                let (onto_cell, at) = (self.onto_cell(tile, cell_size), shape.placement());
                // A quarter turn leaves errors that would keep a box from being seen as one.
                let tidy = |point: Vec2| (point * 4096.0).round() / 4096.0;
                let place = |point| onto_cell.transform_point2(tidy(at.point(point)));
                outline(shape).into_iter().map(place).collect()
            }
            None => {
                let origin = cells.cell_rect(IVec2::ZERO, cell_size).min;
                Vec::from_iter(cells.corners(IVec2::ZERO, cell_size).iter().map(|it| it - origin))
            }
        };
        let is_closed = !shape.is_some_and(|it| matches!(it.shape, ObjectShape::Polyline(_)));
        points.dedup();
        if !points.iter().all(|point| point.is_finite()) {
            points.clear();
        }
        if is_closed && points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        if is_closed && twice_area(&points) < 0.0 {
            points.reverse();
        }
        // A rectangle with no height is a line.
        Path { is_closed: is_closed && points.len() > 2, points }
    }

    /// From the tile's pixels, which start at its top left corner.
    fn onto_cell(&self, tile: Tile, cell_size: Vec2) -> Affine2 {
        let tileset = &self.tilesets[usize::from(tile.tileset)];
        let own = self.info(tile).and_then(|info| info.image.as_ref()).map(|it| it.1.size());
        let sheet = Some(tileset.tile_size.as_vec2()).filter(|size| size.min_element() > 0.0);
        let pixels = own.or(sheet).unwrap_or(cell_size);
        let (size, offset) =
            tileset.size_and_offset(pixels, tileset.fits_cell.then_some(cell_size));
        let room = if tile.flip.swaps_sides() { size.yx() } else { size };
        let [top_left, top_right, bottom_left, _] =
            tile.flip.arrange([Vec2::Y, Vec2::ONE, Vec2::ZERO, Vec2::X]);
        let scale = size / pixels;
        let (across, up) = ((top_right - top_left) * scale.x, (top_left - bottom_left) * scale.y);
        let flipped = Affine2::from_cols(across, up, offset + top_left * room);
        if tile.sixths == 0 {
            return flipped;
        }
        let (centre, angle) = (offset + room / 2.0, -FRAC_PI_3 * f32::from(tile.sixths));
        Affine2::from_angle_translation(angle, centre)
            * Affine2::from_translation(-centre)
            * flipped
    }
}

/// In the object's own space.
fn outline(object: &MapObject) -> Vec<Vec2> {
    let Rect { min, max } = object.local_box();
    let (centre, half) = (min.midpoint(max), (max - min) / 2.0);
    let direction = |index: u8| Vec2::from_angle(TAU * f32::from(index) / f32::from(SIDES));
    match &object.shape {
        ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => points.clone(),
        ObjectShape::Ellipse => (0..SIDES).map(|index| centre + direction(index) * half).collect(),
        ObjectShape::Capsule => {
            let (radius, arc) = (half.min_element(), SIDES / 4);
            let quarter = |quarter: u8| {
                let centre = centre + direction(quarter * arc + 1).signum() * (half - radius);
                (0..=arc).map(move |index| centre + direction(quarter * arc + index) * radius)
            };
            (0..4).flat_map(quarter).collect()
        }
        _ => vec![min, vec2(max.x, min.y), max, vec2(min.x, max.y)],
    }
}

/// Positive for an anticlockwise polygon.
pub(super) fn twice_area(points: &[Vec2]) -> f32 {
    points.windows(2).map(|side| (side[0] - points[0]).perp_dot(side[1] - points[0])).sum()
}
