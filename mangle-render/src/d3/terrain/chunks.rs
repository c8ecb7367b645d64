//! A terrain's triangles, split into square chunks that are culled and rebuilt separately.

use std::sync::{Arc, OnceLock};

use mangle_core::prelude::*;

use super::Terrain;
use super::coarse::{self, CoarseChunk};
use super::grid::{Grid, normal_of, points_in};
use super::layer::vertex_color;
use crate::d3::geometry::Geometry;
use crate::d3::lod::Remoteness;

/// How many cells a chunk has along each side.
const SIDE: u32 = 32;

/// The geometry of each chunk, built when the chunk is first drawn.
#[derive(Clone)]
pub(super) struct Chunks {
    count: UVec2,
    built: Vec<OnceLock<Chunk>>,
    /// Each chunk's, once a `Lod` has been used.
    pub(super) remoteness: Vec<Remoteness>,
}

#[derive(Clone)]
pub(super) struct Chunk {
    pub(super) full: Arc<Geometry>,
    cells: UVec2,
    coarse: OnceLock<Vec<CoarseChunk>>,
}

impl Chunk {
    /// The coarsest version whose error is within a limit.
    pub(super) fn within(&self, error: f32) -> &Arc<Geometry> {
        let versions = self.coarse.get_or_init(|| coarse::versions(&self.full, self.cells));
        let allowed = versions.iter().take_while(|version| version.error <= error);
        allowed.last().map_or(&self.full, |version| &version.geometry)
    }
}

impl Chunks {
    pub(super) fn new(grid: &Grid) -> Self {
        let count = (grid.cells() + (SIDE - 1)) / SIDE;
        let built = vec![OnceLock::new(); count.element_product() as usize];
        Self { count, built, remoteness: Vec::new() }
    }

    /// Discards the chunks whose vertices or normals depend on this rectangle of points.
    pub(super) fn invalidate(&mut self, [first, last]: [UVec2; 2]) {
        // A point also changes its neighbours' normals, and adjacent chunks share their edge
        // points.
        let first = first.saturating_sub(UVec2::splat(2)) / SIDE;
        for chunk in points_in(first, ((last + 1) / SIDE).min(self.count - 1)) {
            self.built[(chunk.y * self.count.x + chunk.x) as usize].take();
        }
    }

    /// Each chunk, built if need be. Yields nothing while the heightmap loads.
    pub(super) fn iter(&self, terrain: &Terrain) -> impl Iterator<Item = &Chunk> {
        let built = if terrain.is_loaded() { &self.built[..] } else { &[] };
        let chunks = points_in(UVec2::ZERO, self.count - 1).zip(built);
        chunks.map(|(chunk, built)| built.get_or_init(|| build(terrain, chunk * SIDE)))
    }
}

fn build(terrain @ Terrain { grid, .. }: &Terrain, first: UVec2) -> Chunk {
    let cells = (first + SIDE).min(grid.cells()) - first;
    let (mut positions, mut normals, mut uvs, mut colors) = (vec![], vec![], vec![], vec![]);
    for point in points_in(first, first + cells) {
        let (place, height) = (grid.position(point), grid.height(point));
        let gradient = grid.smooth_gradient(point);
        positions.push(vec3(place.x, height, place.y));
        normals.push(normal_of(gradient));
        uvs.push(place / grid.size + 0.5);
        colors.push(vertex_color(terrain, point, height, gradient.length()));
    }
    let triangles = points_in(UVec2::ZERO, cells - 1).flat_map(|cell| {
        let near = cell.y * (cells.x + 1) + cell.x;
        let (along_x, along_z) = (near + 1, near + cells.x + 1);
        [[near, along_z, along_x], [along_z, along_z + 1, along_x]]
    });
    let base = Geometry::new(positions, triangles);
    let full = Geometry { normals, uvs, colors, ..base.expect("a grid's points are finite") };
    Chunk { full: Arc::new(full), cells, coarse: OnceLock::new() }
}
