//! A geometry's morph targets, which are also called blend shapes.

use bytemuck::{Pod, Zeroable};
use mangle_core::prelude::*;

use super::bounds::Bounds3d;

/// How far one target moves one vertex, at a weight of 1. `mesh.vert` reads it as two texels.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Delta {
    pub(crate) position: [f32; 3],
    pub(crate) target: u32,
    pub(crate) normal: [f32; 3],
    pub(crate) vertex: u32,
}

impl Delta {
    pub(crate) fn moves(&self) -> bool {
        [self.position, self.normal] != [[0.0; 3]; 2]
    }
}

/// Only the vertices that a target moves are stored, since most targets move a small part of a mesh.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Morphs {
    /// Sorted by vertex.
    deltas: Vec<Delta>,
    /// The box around zero and each target's deltas.
    reach: Vec<Bounds3d>,
}

impl Morphs {
    pub(crate) fn new(mut deltas: Vec<Delta>) -> Self {
        deltas.shrink_to_fit();
        deltas.sort_by_key(|delta| delta.vertex);
        let targets = deltas.iter().map(|delta| delta.target as usize + 1).max().unwrap_or(0);
        let mut reach = vec![Bounds3d::default(); targets];
        for delta in &deltas {
            let (reach, point) = (&mut reach[delta.target as usize], delta.position.into());
            *reach = reach.union(Bounds3d::new(point, point));
        }
        Self { deltas, reach }
    }

    pub(crate) fn deltas(&self) -> &[Delta] {
        &self.deltas
    }

    pub(crate) fn of_vertex(&self, vertex: usize) -> &[Delta] {
        let end = |vertex| self.deltas.partition_point(|delta| (delta.vertex as usize) < vertex);
        &self.deltas[end(vertex)..end(vertex + 1)]
    }

    /// What the weighted targets add to a vertex's position and to its normal.
    pub(crate) fn offsets(&self, vertex: usize, weights: &[f32]) -> (Vec3, Vec3) {
        let deltas = if weights.is_empty() { &[] } else { self.of_vertex(vertex) };
        deltas.iter().fold((Vec3::ZERO, Vec3::ZERO), |(position, normal), delta| {
            let weight = weights.get(delta.target as usize).copied().unwrap_or(0.0);
            let weighted = |offset| Vec3::from(offset) * weight;
            (position + weighted(delta.position), normal + weighted(delta.normal))
        })
    }

    /// A box around all that the weighted targets can add to a position.
    pub(crate) fn reach(&self, weights: &[f32]) -> Bounds3d {
        self.reach.iter().zip(weights).fold(Bounds3d::default(), |sum, (reach, &weight)| {
            let (a, b) = (reach.min * weight, reach.max * weight);
            Bounds3d::new(sum.min + a.min(b), sum.max + a.max(b))
        })
    }

    /// For the GPU: each vertex's range of texels, and then the deltas that those ranges hold.
    pub(crate) fn texels(&self, vertices: usize) -> Vec<[u32; 4]> {
        let mut texels = vec![[0; 4]; vertices];
        let mut start = vertices as u32;
        for deltas in self.deltas.chunk_by(|a, b| a.vertex == b.vertex) {
            let end = start + 2 * deltas.len() as u32;
            texels[deltas[0].vertex as usize] = [start, end, 0, 0];
            start = end;
        }
        texels.extend_from_slice(bytemuck::cast_slice(&self.deltas));
        texels
    }
}
