//! The heights of a terrain, and the triangles between them.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::{Terrain, TerrainError};

/// A height for each point of a regular grid. Each cell is split into two triangles, from its +x
/// corner to its +z corner, as in rapier's heightfields.
#[derive(Clone, PartialEq)]
pub(super) struct Grid {
    pub(super) size: Vec2,
    pub(super) points: UVec2,
    pub(super) heights: Arc<[f32]>,
}

impl Grid {
    pub(super) fn check_size(size: Vec2) -> Result<(), TerrainError> {
        let fits = |side| (Terrain::MIN_SIZE..=Terrain::MAX_SIZE).contains(&side);
        if fits(size.x) && fits(size.y) { Ok(()) } else { Err(TerrainError::Size(size)) }
    }

    pub(super) fn check_points(points: UVec2) -> Result<(), TerrainError> {
        let fits = points.min_element() >= 2 && points.max_element() <= Terrain::MAX_POINTS;
        if fits { Ok(()) } else { Err(TerrainError::Points(points)) }
    }

    pub(super) fn check_height(height: f32) -> Result<(), TerrainError> {
        if height.abs() <= Terrain::MAX_SIZE { Ok(()) } else { Err(TerrainError::Height(height)) }
    }

    pub(super) fn new(
        size: Vec2,
        points: UVec2,
        heights: Arc<[f32]>,
    ) -> Result<Self, TerrainError> {
        Self::check_size(size)?;
        Self::check_points(points)?;
        if heights.len() != points.element_product() as usize {
            return Err(TerrainError::Count { points, heights: heights.len() });
        }
        heights.iter().copied().try_for_each(Self::check_height)?;
        Ok(Self { size, points, heights })
    }

    pub(super) fn from_fn(
        size: Vec2,
        points: UVec2,
        mut height: impl FnMut(Vec2) -> f32,
    ) -> Result<Self, TerrainError> {
        Self::check_size(size)?;
        Self::check_points(points)?;
        let blank = Self { size, points, heights: Arc::default() };
        let heights = points_in(UVec2::ZERO, points - 1).map(|point| height(blank.position(point)));
        Self::new(size, points, heights.collect())
    }

    pub(super) fn cells(&self) -> UVec2 {
        self.points - 1
    }

    pub(super) fn cell_size(&self) -> Vec2 {
        self.size / self.cells().as_vec2()
    }

    /// The local x and z of a grid point.
    pub(super) fn position(&self, point: UVec2) -> Vec2 {
        (point.as_vec2() / self.cells().as_vec2() - 0.5) * self.size
    }

    /// Converts a local position to fractional grid coordinates.
    pub(super) fn to_grid(&self, place: Vec2) -> Vec2 {
        (place / self.size + 0.5) * self.cells().as_vec2()
    }

    pub(super) fn index(&self, point: UVec2) -> usize {
        (point.y * self.points.x + point.x) as usize
    }

    pub(super) fn height(&self, point: UVec2) -> f32 {
        self.heights[self.index(point)]
    }

    /// A point's previous and next neighbours along x, then along z, clamped to the grid.
    pub(super) fn neighbours(&self, point: UVec2) -> [[UVec2; 2]; 2] {
        UVec2::AXES.map(|step| [point.saturating_sub(step), (point + step).min(self.cells())])
    }

    /// The slope along x and z at a grid point, by central differences.
    pub(super) fn smooth_gradient(&self, point: UVec2) -> Vec2 {
        let slopes = self.neighbours(point).map(|[before, after]| {
            (self.height(after) - self.height(before)) / (after - before).element_sum() as f32
        });
        Vec2::from(slopes) / self.cell_size()
    }

    /// The height and gradient of the triangle at a local position.
    pub(super) fn surface(&self, place: Vec2) -> Option<(f32, Vec2)> {
        if !place.abs().cmple(self.size / 2.0).all() {
            return None;
        }
        let across = self.to_grid(place);
        let cell = across.as_uvec2().min(self.cells() - 1);
        let (height, slope) = self.interpolate(cell, across - cell.as_vec2());
        Some((height, slope / self.cell_size()))
    }

    /// The height at a fractional position within a cell, and the slope there in height per cell.
    pub(super) fn interpolate(&self, cell: UVec2, fraction: Vec2) -> (f32, Vec2) {
        let sides = Vec2::from(UVec2::AXES.map(|step| self.height(cell + step)));
        if fraction.element_sum() <= 1.0 {
            let near = self.height(cell);
            (near + (sides - near).dot(fraction), sides - near)
        } else {
            let far = self.height(cell + 1);
            (far + (far - sides.yx()).dot(fraction - 1.0), far - sides.yx())
        }
    }

    /// The least `t` at which `origin + direction * t` hits a triangle, found cell by cell.
    pub(super) fn cast(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        if !origin.is_finite() || !direction.is_finite() {
            return None;
        }
        let (start, step) = (self.to_grid(origin.xz()), direction.xz() / self.cell_size());
        if step == Vec2::ZERO {
            let time = (self.surface(origin.xz())?.0 - origin.y) / direction.y;
            return (0.0..f32::INFINITY).contains(&time).then_some(time);
        }
        let (mut time, mut end) = (0.0_f32, f32::INFINITY);
        for axis in 0..2 {
            let last = self.cells()[axis] as f32;
            if step[axis] != 0.0 {
                let [a, b] = [0.0, last].map(|edge| (edge - start[axis]) / step[axis]);
                (time, end) = (time.max(a.min(b)), end.min(a.max(b)));
            } else if !(0.0..=last).contains(&start[axis]) {
                return None;
            }
        }
        if time > end {
            return None;
        }
        // Stop once the ray is beyond any possible height. A nearly vertical ray would otherwise
        // exit its cell so far away that rounding would hide the hit.
        let time_limit = (origin.y.abs() + Terrain::MAX_SIZE) / direction.y.abs();

        // The ray's height above the ground is linear between a cell's sides and its diagonal.
        let mut cell = (start + step * time).as_uvec2().min(self.cells() - 1);
        let gap_at = |cell: UVec2, time: f32| {
            let fraction = start + step * time - cell.as_vec2();
            origin.y + direction.y * time - self.interpolate(cell, fraction).0
        };
        let mut gap = gap_at(cell, time);
        loop {
            let fraction = start - cell.as_vec2();
            let sides = Vec2::select(step.cmpgt(Vec2::ZERO), 1.0 - fraction, -fraction) / step;
            let sides = Vec2::select(step.cmpeq(Vec2::ZERO), Vec2::INFINITY, sides);
            let exit = sides.min_element().min(time_limit).max(time);
            let diagonal = (1.0 - fraction.element_sum()) / step.element_sum();
            let bend = Some(diagonal).filter(|&it| time < it && it < exit);
            for next in bend.into_iter().chain([exit]) {
                let next_gap = gap_at(cell, next);
                if gap == 0.0 {
                    return Some(time);
                } else if gap * next_gap <= 0.0 {
                    return Some(time + (next - time) * (gap / (gap - next_gap)));
                }
                (time, gap) = (next, next_gap);
            }
            let axis = usize::from(sides.y < sides.x);
            let next = cell[axis].checked_add_signed(step[axis].signum() as i32);
            cell[axis] = next.filter(|&it| it < self.cells()[axis] && time < time_limit)?;
        }
    }
}

/// The points in the rectangle from `first` to `last` inclusive, row by row.
pub(super) fn points_in(first: UVec2, last: UVec2) -> impl Iterator<Item = UVec2> + Clone {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| uvec2(x, y)))
}

pub(super) fn normal_of(gradient: Vec2) -> Vec3 {
    vec3(-gradient.x, 1.0, -gradient.y).normalize()
}

/// Converts a point of a grid with `own` points to fractional coordinates in a grid with `other`
/// points that covers the same area.
pub(super) fn to_other_grid(point: UVec2, own: UVec2, other: UVec2) -> Vec2 {
    (point * (other - 1)).as_vec2() / (own - 1).as_vec2()
}
