//! Versions of a chunk with fewer triangles. Each keeps every point on the chunk's border, so that
//! neighbours meet without cracks whatever their levels.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::grid::points_in;
use crate::d3::geometry::Geometry;

/// Colours are stored at points, so even flat ground changes as cells grow. A cell counts as an
/// error of this fraction of its width.
const CELL_ERROR: f32 = 0.05;

#[derive(Clone)]
pub(super) struct CoarseChunk {
    pub(super) geometry: Arc<Geometry>,
    /// About how far the surface is from the full chunk's.
    pub(super) error: f32,
}

/// The versions of a chunk of `cells`, finest first.
pub(super) fn versions(full: &Geometry, cells: UVec2) -> Vec<CoarseChunk> {
    let steps = [2, 4, 8].into_iter().filter(|&step| cells % step == UVec2::ZERO);
    steps.map(|step| coarsen(full, cells, step)).collect()
}

fn coarsen(full: &Geometry, cells: UVec2, step: u32) -> CoarseChunk {
    let index = |point: UVec2| point.y * (cells.x + 1) + point.x;
    let position = |point| full.positions[index(point) as usize];
    let (mut triangles, mut error) = (Vec::new(), 0.0_f32);
    for cell in points_in(UVec2::ZERO, cells / step - 1) {
        let first = cell * step;
        // Counter-clockwise from above.
        let corners = [UVec2::ZERO, UVec2::Y, UVec2::ONE, UVec2::X].map(|it| first + it * step);
        let mut outline = Vec::new();
        for (side, &from) in corners.iter().enumerate() {
            let to = corners[(side + 1) % 4];
            let is_border = (from.cmpeq(to) & (from % cells).cmpeq(UVec2::ZERO)).any();
            let along = 0..if is_border { step } else { 1 };
            outline.extend(along.map(|it| index((from * (step - it) + to * it) / step)));
        }
        if let [a, b, c, d] = outline[..] {
            triangles.extend([[a, b, d], [b, c, d]]);
        } else {
            let (middle, next) = (index(first + step / 2), outline.iter().cycle().skip(1));
            triangles.extend(outline.iter().zip(next).map(|(&a, &b)| [middle, a, b]));
        }

        let [a, b, c, d] = corners.map(position);
        for point in points_in(first, first + step) {
            let Vec2 { x, y } = (point - first).as_vec2() / step as f32;
            let flat = match x + y <= 1.0 {
                true => a + (d - a) * x + (b - a) * y,
                false => c + (b - c) * (1.0 - x) + (d - c) * (1.0 - y),
            };
            error = error.max((position(point).y - flat.y).abs());
        }
        error = error.max((c - a).xz().max_element() * CELL_ERROR);
    }
    CoarseChunk { geometry: Arc::new(subset(full, triangles)), error }
}

/// Keeps only the vertices that `triangles` use.
fn subset(full: &Geometry, mut triangles: Vec<[u32; 3]>) -> Geometry {
    fn pick<T: Copy>(all: &[T], used: &[u32]) -> Vec<T> {
        used.iter().map(|&index| all[index as usize]).collect()
    }
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    for corner in triangles.as_flattened_mut() {
        *corner = used.partition_point(|index| index < corner) as u32;
    }
    Geometry {
        positions: pick(&full.positions, &used),
        normals: pick(&full.normals, &used),
        uvs: pick(&full.uvs, &used),
        colors: pick(&full.colors, &used),
        triangles,
        bounds: full.bounds,
        ..Geometry::default()
    }
}
