//! The ways in which cells fill the plane.

use mangle_core::prelude::*;

use super::TileOrder;
use crate::base::Rect;

/// The shape of a [`Map`](crate::Map)'s cells, and how they are laid out. Each cell fits a box of the
/// map's `cell_size`.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{CellShape, Map};
///
/// let mut map = Map::new(vec2(64.0, 32.0));
/// map.cell_shape = CellShape::Isometric;
/// assert_eq!(map.cell_at(vec2(32.0, -32.0)), ivec2(1, 0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum CellShape {
    /// Rectangles in rows and columns.
    #[default]
    Rectangle,
    /// Diamonds. Cell (0, 0) hangs from the origin, x runs down to the right, and y down to the left.
    Isometric,
    /// Parallelograms. Each row lies `x` to the right of the last, and each column `y` above the last.
    Oblique(Vec2),
    /// Hexagons, with every other row or column moved by half a cell. The number is the length of the
    /// two sides that run along an axis, and with 0 the cells are diamonds.
    Staggered(Stagger, f32),
}

/// Which cells of a [staggered](CellShape::Staggered) map are moved by half a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Stagger {
    /// Odd rows are moved to the right.
    OddRows,
    /// Even rows are moved to the right.
    EvenRows,
    /// Odd columns are moved down.
    OddColumns,
    /// Even columns are moved down.
    EvenColumns,
}

impl Stagger {
    fn has_columns(self) -> bool {
        matches!(self, Self::OddColumns | Self::EvenColumns)
    }

    /// Swaps the axes of staggered columns, so that they can be treated as rows.
    pub(super) fn as_rows<T: Vec2Swizzles>(self, vector: T) -> T {
        if self.has_columns() { vector.yx() } else { vector }
    }

    /// How far a row is moved, in cells.
    pub(super) fn shift(self, row: i32) -> f32 {
        let is_even = matches!(self, Self::EvenRows | Self::EvenColumns);
        if (row & 1 == 0) == is_even { 0.5 } else { 0.0 }
    }
}

/// Between a position, which has y up, and the same with y down. Subtracting from 0.0, unlike
/// negating, never gives -0.0.
pub(super) fn flip_y(point: Vec2) -> Vec2 {
    vec2(point.x, 0.0 - point.y)
}

impl CellShape {
    /// The steps from a cell to the next column and to the next row, if they are slanted.
    pub(super) fn slanted_axes(self, size: Vec2) -> Option<Mat2> {
        match self {
            Self::Isometric => Some(Mat2::from_cols(flip_y(size), -size) / 2.0),
            Self::Oblique(skew) => {
                Some(Mat2::from_cols(vec2(size.x, skew.y), vec2(skew.x, -size.y)))
            }
            _ => None,
        }
    }

    pub(super) fn cell_at(self, position: Vec2, size: Vec2) -> IVec2 {
        if let Some(axes) = self.slanted_axes(size) {
            // Unlike a product with the inverse, this is exact on the edges of cells.
            let cell = vec2(position.perp_dot(axes.y_axis), axes.x_axis.perp_dot(position));
            return (cell / axes.determinant()).floor().as_ivec2();
        }
        let Self::Staggered(stagger, side) = self else {
            return (flip_y(position) / size).floor().as_ivec2();
        };
        let (point, size) = (stagger.as_rows(flip_y(position)), stagger.as_rows(size));
        let (step, tip) = (size.y.midpoint(side), (size.y - side) / 2.0);
        let across = |row| point.x / size.x - stagger.shift(row);
        let mut row = (point.y / step).floor() as i32;
        // The corners beside a cell's tip belong to the row above.
        if point.y - row as f32 * step < tip * (2.0 * across(row).rem_euclid(1.0) - 1.0).abs() {
            row = row.saturating_sub(1);
        }
        stagger.as_rows(ivec2(across(row).floor() as i32, row))
    }

    /// The box to which a cell's tile is aligned.
    #[inline]
    pub(super) fn cell_rect(self, cell: IVec2, size: Vec2) -> Rect {
        let at = cell.as_vec2();
        let top_left = match self {
            Self::Rectangle => return grid_rect(cell, size),
            Self::Isometric => vec2(at.x - at.y - 1.0, at.x + at.y) * size / 2.0,
            Self::Oblique(skew) => at * size + vec2(at.y + 1.0, -at.x) * skew,
            Self::Staggered(stagger, side) => {
                let (cell, size) = (stagger.as_rows(cell), stagger.as_rows(size));
                let moved = cell.as_vec2() + vec2(stagger.shift(cell.y), 0.0);
                stagger.as_rows(moved * vec2(size.x, size.y.midpoint(side)))
            }
        };
        Rect::new(flip_y(top_left + size * Vec2::Y), flip_y(top_left + size * Vec2::X))
    }

    pub(super) fn corners(self, cell: IVec2, size: Vec2) -> Vec<Vec2> {
        let Self::Staggered(stagger, side) = self else {
            let axes = self.slanted_axes(size).unwrap_or(Mat2::from_diagonal(flip_y(size)));
            let corners = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
            return corners.map(|corner| axes * (cell.as_vec2() + corner)).into();
        };
        let (Rect { min, max }, half) = (self.cell_rect(cell, size), stagger.as_rows(size) / 2.0);
        let right = [vec2(half.x, -side / 2.0), vec2(half.x, side / 2.0), vec2(0.0, half.y)];
        let around = right.into_iter().chain(right.map(|corner| -corner));
        let turned = |corner: Vec2| if stagger.has_columns() { corner.perp() } else { corner };
        let mut corners: Vec<_> = around.map(|corner| min.midpoint(max) + turned(corner)).collect();
        corners.dedup();
        corners
    }

    pub(super) fn neighbours(self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        let (steps, count) = match self {
            Self::Staggered(stagger, side) => {
                let x = if stagger.shift(stagger.as_rows(cell).y) > 0.0 { 1 } else { -1 };
                let steps = [(0, -1), (x, -1), (0, 1), (x, 1), (-1, 0), (1, 0)];
                (steps.map(|step| stagger.as_rows(step.into())), if side > 0.0 { 6 } else { 4 })
            }
            _ => ([(0, -1), (0, 1), (-1, 0), (1, 0), (0, 0), (0, 0)].map(IVec2::from), 4),
        };
        steps.into_iter().take(count).filter_map(move |step| cell.checked_add(step))
    }

    /// The order of the rows and columns in which tiles are drawn, or `None` if [`depth`](Self::depth)
    /// gives the order.
    pub(super) fn order(self, chosen: TileOrder) -> Option<TileOrder> {
        match self {
            Self::Rectangle | Self::Oblique(_) => Some(chosen),
            Self::Staggered(stagger, _) if !stagger.has_columns() => Some(TileOrder::RightDown),
            _ => None,
        }
    }

    /// A key that sorts cells from top to bottom, and then from left to right.
    pub(super) fn depth(self, cell: IVec2) -> (i64, i32) {
        let down = match self {
            Self::Staggered(stagger, _) => {
                i64::from(cell.y) + i64::from(stagger.shift(cell.x) > 0.0)
            }
            _ => i64::from(cell.x),
        };
        (down + i64::from(cell.y), cell.x)
    }
}

/// The area of a cell among rectangles. Each edge is computed from a single integer, so that adjacent
/// cells share bit-identical edges.
#[inline]
pub(super) fn grid_rect(cell: IVec2, size: Vec2) -> Rect {
    let (near, far) = (cell.as_vec2() * size, cell.saturating_add(IVec2::ONE).as_vec2() * size);
    Rect::new(vec2(near.x, -far.y), vec2(far.x, -near.y))
}
