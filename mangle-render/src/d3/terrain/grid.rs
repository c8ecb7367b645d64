//! The heights of a terrain, and the triangles between them.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::{Terrain, TerrainError};

/// Each cell is split from its corner at +x to that at +z, as rapier's heightfields are.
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
        let heights = between(UVec2::ZERO, points - 1).map(|point| height(blank.place(point)));
        Self::new(size, points, heights.collect())
    }

    pub(super) fn cells(&self) -> UVec2 {
        self.points - 1
    }

    pub(super) fn cell_size(&self) -> Vec2 {
        self.size / self.cells().as_vec2()
    }

    /// The x and z of a point.
    pub(super) fn place(&self, point: UVec2) -> Vec2 {
        (point.as_vec2() / self.cells().as_vec2() - 0.5) * self.size
    }

    /// How many cells a place is from the first point.
    pub(super) fn in_cells(&self, place: Vec2) -> Vec2 {
        (place / self.size + 0.5) * self.cells().as_vec2()
    }

    pub(super) fn index(&self, point: UVec2) -> usize {
        (point.y * self.points.x + point.x) as usize
    }

    pub(super) fn height(&self, point: UVec2) -> f32 {
        self.heights[self.index(point)]
    }

    /// The points before and after one along x, then along z. At an edge it stands in itself.
    pub(super) fn neighbours(&self, point: UVec2) -> [[UVec2; 2]; 2] {
        UVec2::AXES.map(|step| [point.saturating_sub(step), (point + step).min(self.cells())])
    }

    /// The rise for each metre along x and z, from a point's neighbours.
    pub(super) fn smooth_gradient(&self, point: UVec2) -> Vec2 {
        let rises = self.neighbours(point).map(|[before, after]| {
            (self.height(after) - self.height(before)) / (after - before).element_sum() as f32
        });
        Vec2::from(rises) / self.cell_size()
    }

    /// The height and the gradient of the triangle at a place.
    pub(super) fn surface(&self, place: Vec2) -> Option<(f32, Vec2)> {
        if !place.abs().cmple(self.size / 2.0).all() {
            return None;
        }
        let across = self.in_cells(place);
        let cell = across.as_uvec2().min(self.cells() - 1);
        let (height, rise) = self.inside(cell, across - cell.as_vec2());
        Some((height, rise / self.cell_size()))
    }

    /// The height at a fraction of a cell, and the rise there for each whole cell.
    pub(super) fn inside(&self, cell: UVec2, part: Vec2) -> (f32, Vec2) {
        let sides = Vec2::from(UVec2::AXES.map(|step| self.height(cell + step)));
        if part.element_sum() <= 1.0 {
            let near = self.height(cell);
            (near + (sides - near).dot(part), sides - near)
        } else {
            let far = self.height(cell + 1);
            (far + (far - sides.yx()).dot(part - 1.0), far - sides.yx())
        }
    }

    /// How many times `direction` a line goes from `origin` until it meets a triangle.
    pub(super) fn cast(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        if !origin.is_finite() || !direction.is_finite() {
            return None;
        }
        let (start, pace) = (self.in_cells(origin.xz()), direction.xz() / self.cell_size());
        if pace == Vec2::ZERO {
            let time = (self.surface(origin.xz())?.0 - origin.y) / direction.y;
            return (0.0..f32::INFINITY).contains(&time).then_some(time);
        }
        let (mut time, mut end) = (0.0_f32, f32::INFINITY);
        for axis in 0..2 {
            let last = self.cells()[axis] as f32;
            if pace[axis] != 0.0 {
                let [a, b] = [0.0, last].map(|edge| (edge - start[axis]) / pace[axis]);
                (time, end) = (time.max(a.min(b)), end.min(a.max(b)));
            } else if !(0.0..=last).contains(&start[axis]) {
                return None;
            }
        }
        if time > end {
            return None;
        }
        // Nearly upright, a line would leave its cell so far off that rounding hid the ground.
        let leaves_heights = (origin.y.abs() + Terrain::MAX_SIZE) / direction.y.abs();

        // The gap to the ground changes evenly between a cell's sides and its diagonal.
        let mut cell = (start + pace * time).as_uvec2().min(self.cells() - 1);
        let gap_at = |cell: UVec2, time: f32| {
            let part = start + pace * time - cell.as_vec2();
            origin.y + direction.y * time - self.inside(cell, part).0
        };
        let mut gap = gap_at(cell, time);
        loop {
            let part = start - cell.as_vec2();
            let sides = Vec2::select(pace.cmpgt(Vec2::ZERO), 1.0 - part, -part) / pace;
            let sides = Vec2::select(pace.cmpeq(Vec2::ZERO), Vec2::INFINITY, sides);
            let exit = sides.min_element().min(leaves_heights).max(time);
            let diagonal = (1.0 - part.element_sum()) / pace.element_sum();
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
            let next = cell[axis].checked_add_signed(pace[axis].signum() as i32);
            cell[axis] = next.filter(|&it| it < self.cells()[axis] && time < leaves_heights)?;
        }
    }
}

/// The points from one corner to another, both included, line by line.
pub(super) fn between(first: UVec2, last: UVec2) -> impl Iterator<Item = UVec2> + Clone {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| uvec2(x, y)))
}

pub(super) fn normal_of(gradient: Vec2) -> Vec3 {
    vec3(-gradient.x, 1.0, -gradient.y).normalize()
}

/// Where a point of a grid of `own` points lies among those of another over the same land.
pub(super) fn counterpart(point: UVec2, own: UVec2, other: UVec2) -> Vec2 {
    (point * (other - 1)).as_vec2() / (own - 1).as_vec2()
}
