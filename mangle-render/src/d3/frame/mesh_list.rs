//! The meshes of one frame, before any culling.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use mangle_core::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::culling::{Block, Frustum};
use super::{Batch, Extent, Instance, MatrixRows, Surface, to_rows};
use crate::d3::geometry::Geometry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BatchId(u32);

/// Instances of one batch that were added one after another, within one block. Most tests are
/// settled for all of them at once.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) batch: u32,
    pub(crate) instances: Range<u32>,
    min: Vec3A,
    max: Vec3A,
}

impl Span {
    pub(crate) fn extent(&self) -> Extent {
        Extent::between(self.min, self.max)
    }
}

#[derive(Clone, Copy, Default)]
struct Links {
    /// An earlier batch of the same hash.
    alike: Option<u32>,
    mirrored: Option<u32>,
}

#[derive(Default)]
pub(crate) struct MeshList {
    /// Some may have no instances.
    pub(crate) batches: Vec<Batch>,
    pub(crate) instances: Vec<Instance>,
    /// From bind space to an instance's own.
    pub(crate) joints: Vec<MatrixRows>,
    /// One for each instance.
    pub(crate) rows: Vec<Option<AnyHandle>>,
    /// The instances' boxes. Past those, it holds old ones.
    blocks: Vec<Block>,
    pub(crate) spans: Vec<Span>,
    /// One for each batch.
    links: Vec<Links>,
    by_hash: FxHashMap<u64, u32>,
    /// These two are kept for their memory.
    spare_spans: Vec<Span>,
    places: Vec<usize>,
}

/// Beyond this, sums of squares overflow.
const FARTHEST: f32 = 1e18;

impl MeshList {
    pub(super) fn batch(&mut self, geometry: &Arc<Geometry>, surface: &Surface) -> BatchId {
        let images = surface.maps.each_ref().map(|it| it.as_ref().map(|it| Arc::as_ptr(&it.image)));
        let tiling = surface.uv_transform.to_cols_array().map(f32::to_bits);
        let hash = FxBuildHasher.hash_one((Arc::as_ptr(geometry), images, tiling));
        let latest = self.by_hash.get(&hash).copied();
        let found =
            std::iter::successors(latest, |&id| self.links[id as usize].alike).find(|&id| {
                let batch = &self.batches[id as usize];
                Arc::ptr_eq(&batch.geometry, geometry) && batch.surface == *surface
            });
        BatchId(found.unwrap_or_else(|| {
            let (geometry, surface) = (geometry.clone(), surface.clone());
            let id = self.add_batch(Batch { geometry, surface, is_mirrored: false }, latest);
            self.by_hash.insert(hash, id);
            id
        }))
    }

    fn add_batch(&mut self, batch: Batch, alike: Option<u32>) -> u32 {
        self.batches.push(batch);
        self.links.push(Links { alike, mirrored: None });
        self.batches.len() as u32 - 1
    }

    #[inline(never)]
    fn mirrored(&mut self, id: u32) -> u32 {
        let twin = self.links[id as usize].mirrored.unwrap_or_else(|| {
            self.add_batch(Batch { is_mirrored: true, ..self.batches[id as usize].clone() }, None)
        });
        self.links[id as usize].mirrored = Some(twin);
        twin
    }

    /// `at` takes the place of the instance's own matrix.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        BatchId(batch): BatchId,
        at: Affine3A,
        instance: &Instance,
        local: Extent,
        row: Option<AnyHandle>,
    ) {
        let Extent { center, half } = local.placed(at);
        if !(center.abs() + half).cmplt(Vec3A::splat(FARTHEST)).all() {
            return;
        }
        let batch = match at.matrix3.determinant() {
            volume if volume > 0.0 => batch,
            volume if volume < 0.0 => self.mirrored(batch),
            _ => return,
        };
        let (index, min, max) = (self.instances.len() as u32, center - half, center + half);
        self.instances.push(Instance { rows: to_rows(at), ..*instance });
        self.rows.push(row);
        let (block, place) = (index as usize / Block::LENGTH, index as usize % Block::LENGTH);
        if block == self.blocks.len() {
            self.add_block();
        }
        self.blocks[block].set(place, Extent { center, half });
        match self.spans.last_mut() {
            Some(span) if span.batch == batch && span.instances.end == index && place > 0 => {
                (span.instances.end, span.min, span.max) =
                    (index + 1, span.min.min(min), span.max.max(max));
            }
            _ => self.spans.push(Span { batch, instances: index..index + 1, min, max }),
        }
    }

    #[cold]
    fn add_block(&mut self) {
        self.blocks.push(Block::EMPTY);
    }

    /// The box around an instance, in the world.
    #[inline]
    pub(crate) fn extent_of(&self, instance: u32) -> Extent {
        self.blocks[instance as usize / Block::LENGTH].get(instance as usize % Block::LENGTH)
    }

    /// Adds the indices of a span's instances that may be seen.
    #[inline]
    pub(super) fn cull(&self, span: &Span, frustum: &Frustum, seen: &mut Vec<u32>) {
        let (instances, whole) = (span.instances.clone(), span.extent());
        if frustum.touches(whole) {
            let block = &self.blocks[instances.start as usize / Block::LENGTH];
            match instances.len() {
                1 => seen.push(instances.start),
                _ => frustum.sift(instances, whole, block, seen),
            }
        }
    }

    /// The box around everything.
    pub(super) fn extent(&self) -> Option<Extent> {
        let corners = self.spans.iter().map(|span| (span.min, span.max));
        let (min, max) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Extent::between(min, max))
    }

    /// Sorts the spans by batch, by counting.
    pub(super) fn group_spans(&mut self) {
        if self.spans.is_sorted_by_key(|span| span.batch) {
            return;
        }
        self.places.clear();
        self.places.resize(self.batches.len(), 0);
        self.spans.iter().for_each(|span| self.places[span.batch as usize] += 1);
        self.places.iter_mut().fold(0, |sum, place| sum + std::mem::replace(place, sum));
        self.spare_spans.clone_from(&self.spans);
        for span in &self.spare_spans {
            let place = &mut self.places[span.batch as usize];
            self.spans[*place] = span.clone();
            *place += 1;
        }
    }

    pub(super) fn clear(&mut self) {
        self.batches.clear();
        self.instances.clear();
        self.joints.clear();
        self.rows.clear();
        self.spans.clear();
        self.links.clear();
        self.by_hash.clear();
    }
}
