//! A terrain's triangles, in squares that are culled and rebuilt apart.

use std::sync::{Arc, OnceLock};

use mangle_core::prelude::*;

use super::grid::{Grid, between, normal_of};
use super::layer::{TerrainLayer, paint};
use super::splat_map::Coats;
use crate::d3::geometry::Geometry;

/// How many cells a chunk has along each side.
const SIDE: u32 = 32;

/// Each is built when it is first drawn.
#[derive(Clone)]
pub(super) struct Chunks {
    count: UVec2,
    built: Vec<OnceLock<Arc<Geometry>>>,
}

impl Chunks {
    pub(super) fn of(grid: &Grid) -> Self {
        let count = (grid.cells() + (SIDE - 1)) / SIDE;
        Self { count, built: vec![OnceLock::new(); count.element_product() as usize] }
    }

    /// Drops those that show these points, or a normal that depends on them.
    pub(super) fn forget(&mut self, [first, last]: [UVec2; 2]) {
        let first = first.saturating_sub(UVec2::splat(2)) / SIDE;
        for chunk in between(first, ((last + 1) / SIDE).min(self.count - 1)) {
            self.built[(chunk.y * self.count.x + chunk.x) as usize].take();
        }
    }

    pub(super) fn iter(
        &self,
        grid: &Grid,
        palette: (&[TerrainLayer], &Coats),
    ) -> impl Iterator<Item = &Arc<Geometry>> {
        let chunks = between(UVec2::ZERO, self.count - 1).zip(&self.built);
        chunks.map(move |(chunk, built)| built.get_or_init(|| build(grid, palette, chunk * SIDE)))
    }
}

fn build(grid: &Grid, palette: (&[TerrainLayer], &Coats), first: UVec2) -> Arc<Geometry> {
    let cells = (first + SIDE).min(grid.cells()) - first;
    let [mut positions, mut normals] = [Vec::new(), Vec::new()];
    let (mut uvs, mut colors) = (Vec::new(), Vec::new());
    for point in between(first, first + cells) {
        let (place, height) = (grid.place(point), grid.height(point));
        let gradient = grid.smooth_gradient(point);
        positions.push(vec3(place.x, height, place.y));
        normals.push(normal_of(gradient));
        uvs.push(place / grid.size + 0.5);
        colors.push(paint(palette, point, height, gradient.length()));
    }
    let triangles = between(UVec2::ZERO, cells - 1).flat_map(|cell| {
        let near = cell.y * (cells.x + 1) + cell.x;
        let (along_x, along_z) = (near + 1, near + cells.x + 1);
        [[near, along_z, along_x], [along_z, along_z + 1, along_x]]
    });
    let bare = Geometry::new(positions, triangles.collect::<Vec<_>>());
    Arc::new(Geometry { normals, uvs, colors, ..bare.expect("a grid's points are finite") })
}
