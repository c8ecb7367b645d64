//! The meshes drawn in one frame, grouped into batches, before culling.

use std::hash::BuildHasher;
use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use mangle_core::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::culling::{Block, Frustum};
use super::{Aabb, Instance, MatrixRows, Surface, to_rows};
use crate::d2::drawables::Layers;
use crate::d3::geometry::Geometry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BatchId(u32);

/// Consecutive instances of one batch, within one `culling::Block` of 64 instances. Testing the
/// span's bounds usually culls or accepts all of them at once.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) batch: u32,
    pub(crate) instances: Range<u32>,
    min: Vec3A,
    max: Vec3A,
}

impl Span {
    pub(crate) fn aabb(&self) -> Aabb {
        Aabb::between(self.min, self.max)
    }
}

/// What the fields beside a drawable add to its batches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    /// A `Shading::kind`, or 0 for the engine's shader.
    pub(crate) shader: u32,
    pub(crate) layers: Layers,
}

/// The geometry and surface that a group of instances share, so that one call can draw them.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) surface: Surface,
    /// Whether the instances have negative determinants, so that front faces wind clockwise.
    pub(crate) is_mirrored: bool,
    pub(crate) style: Style,
    /// How far the shader may move a vertex, in metres.
    pub(super) reach: f32,
    /// The previous batch with the same hash, which chains collisions.
    same_hash: Option<u32>,
    /// The index of this batch's copy with `is_mirrored` set, once an instance has needed it.
    twin: Option<u32>,
}

#[derive(Default)]
pub(crate) struct MeshList {
    /// A batch may have no instances.
    pub(crate) batches: Vec<Batch>,
    pub(crate) instances: Vec<Instance>,
    /// The joint matrices, from bind space to an instance's local space.
    pub(crate) joints: Vec<MatrixRows>,
    pub(crate) morph_weights: Vec<f32>,
    /// The row that drew each instance.
    pub(crate) rows: Vec<Option<AnyHandle>>,
    /// The instances' world bounds. Never cleared, so entries past the last instance are stale.
    blocks: Vec<Block>,
    pub(crate) spans: Vec<Span>,
    by_hash: FxHashMap<u64, u32>,
    /// The copy of a batch in each style that has been used.
    styled: FxHashMap<(u32, Style), u32>,
    /// The greatest `reach` of any batch.
    pub(super) max_reach: f32,
    /// This and the next field are scratch space for `group_spans` and `restyle`.
    unsorted_spans: Vec<Span>,
    offsets: Vec<usize>,
}

/// The coordinate limit for an instance. Beyond it, squared distances overflow an `f32`.
const MAX_COORDINATE: f32 = 1e18;

impl MeshList {
    /// Finds or adds the batch for a geometry and a surface. The id is valid for this frame.
    pub(crate) fn batch(&mut self, geometry: &Arc<Geometry>, surface: &Surface) -> BatchId {
        let images = surface.maps.each_ref().map(|it| it.as_ref().map(|it| Arc::as_ptr(&it.image)));
        let first_map = surface.maps.iter().flatten().next();
        let tiling = first_map.map(|it| it.uv_transform.to_cols_array().map(f32::to_bits));
        let hash = FxBuildHasher.hash_one((Arc::as_ptr(geometry), images, tiling));
        let same_hash = self.by_hash.get(&hash).copied();
        let mut candidates = successors(same_hash, |&id| self.batches[id as usize].same_hash);
        let found = candidates.find(|&id| {
            let batch = &self.batches[id as usize];
            Arc::ptr_eq(&batch.geometry, geometry) && batch.surface == *surface
        });
        BatchId(found.unwrap_or_else(|| {
            let (id, twin) = (self.batches.len() as u32, None);
            let (geometry, surface) = (geometry.clone(), surface.clone());
            let (is_mirrored, style, reach) = Default::default();
            self.batches.push(Batch {
                geometry,
                surface,
                is_mirrored,
                style,
                reach,
                same_hash,
                twin,
            });
            self.by_hash.insert(hash, id);
            id
        }))
    }

    /// Finds or adds the batch's `twin`.
    #[inline(never)]
    fn mirrored(&mut self, id: u32) -> u32 {
        let (next, batch) = (self.batches.len() as u32, &mut self.batches[id as usize]);
        let twin = *batch.twin.get_or_insert(next);
        if twin == next {
            let mirrored = Batch { is_mirrored: true, ..batch.clone() };
            self.batches.push(mirrored);
        }
        twin
    }

    /// Adds an instance, unless its transform `at` is singular, too far away or not finite.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        BatchId(batch): BatchId,
        at: Affine3A,
        instance: &Instance,
        local: Aabb,
        row: Option<AnyHandle>,
    ) {
        let Aabb { center, half } = local.transformed(at);
        if !(center.abs() + half).cmplt(Vec3A::splat(MAX_COORDINATE)).all() {
            return;
        }
        let batch = match at.matrix3.determinant() {
            volume if volume > 0.0 => batch,
            volume if volume < 0.0 => self.mirrored(batch),
            _ => return,
        };
        let index = self.instances.len() as u32;
        self.instances.push(Instance { rows: to_rows(at), ..*instance });
        self.rows.push(row);
        let (block, slot) = (index as usize / Block::LENGTH, index as usize % Block::LENGTH);
        if block == self.blocks.len() {
            self.add_block();
        }
        self.blocks[block].set(slot, Aabb { center, half });
        self.add_to_spans(batch, index, Aabb { center, half });
    }

    #[inline(always)]
    fn add_to_spans(&mut self, batch: u32, index: u32, Aabb { center, half }: Aabb) {
        let (min, max, slot) = (center - half, center + half, index as usize % Block::LENGTH);
        match self.spans.last_mut() {
            Some(span) if span.batch == batch && span.instances.end == index && slot > 0 => {
                (span.instances.end, span.min, span.max) =
                    (index + 1, span.min.min(min), span.max.max(max));
            }
            _ => self.spans.push(Span { batch, instances: index..index + 1, min, max }),
        }
    }

    /// Moves the instances from `first` on to batches of a style, and leaves them any shader that
    /// they have. Styling after the fact keeps styles out of the code that draws plain meshes.
    pub(crate) fn restyle(&mut self, first: u32, style: Style, first_value: u32, reach: f32) {
        self.max_reach = self.max_reach.max(reach);
        let mut spans = std::mem::take(&mut self.unsorted_spans);
        let last_older = self.spans.iter().rposition(|span| span.instances.end <= first);
        spans.clear();
        spans.extend(self.spans.drain(last_older.map_or(0, |index| index + 1)..));
        for &Span { batch: old, ref instances, .. } in &spans {
            let inner = &self.batches[old as usize];
            let has_shader = inner.style.shader != 0;
            let (shader, reach) =
                if has_shader { (inner.style.shader, inner.reach) } else { (style.shader, reach) };
            let style = Style { shader, ..style };
            let new = *self.styled.entry((old, style)).or_insert_with(|| {
                self.batches.push(Batch { style, reach, ..self.batches[old as usize].clone() });
                self.batches.len() as u32 - 1
            });
            for index in instances.clone() {
                if index >= first && !has_shader {
                    self.instances[index as usize].first_value = first_value;
                }
                self.add_to_spans(
                    if index < first { old } else { new },
                    index,
                    self.aabb_of(index),
                );
            }
        }
        self.unsorted_spans = spans;
    }

    #[cold]
    fn add_block(&mut self) {
        self.blocks.push(Block::EMPTY);
    }

    /// An instance's bounds in world space.
    #[inline]
    pub(crate) fn aabb_of(&self, instance: u32) -> Aabb {
        self.blocks[instance as usize / Block::LENGTH].get(instance as usize % Block::LENGTH)
    }

    /// Appends the indices of the span's instances that may be visible.
    #[inline]
    pub(super) fn cull(&self, span: &Span, frustum: &Frustum, visible: &mut Vec<u32>) {
        let (instances, whole) = (span.instances.clone(), span.aabb());
        if frustum.intersects(whole) {
            let block = &self.blocks[instances.start as usize / Block::LENGTH];
            match instances.len() {
                1 => visible.push(instances.start),
                _ => frustum.cull_block(instances, whole, block, visible),
            }
        }
    }

    /// The bounds of all instances.
    pub(super) fn total_aabb(&self) -> Option<Aabb> {
        let corners = self.spans.iter().map(|span| (span.min, span.max));
        let (min, max) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Aabb::between(min, max))
    }

    /// Sorts the spans by batch, with a counting sort.
    pub(super) fn group_spans(&mut self) {
        if self.spans.is_sorted_by_key(|span| span.batch) {
            return;
        }
        self.offsets.clear();
        self.offsets.resize(self.batches.len(), 0);
        self.spans.iter().for_each(|span| self.offsets[span.batch as usize] += 1);
        self.offsets.iter_mut().fold(0, |sum, slot| sum + std::mem::replace(slot, sum));
        self.unsorted_spans.clone_from(&self.spans);
        for span in &self.unsorted_spans {
            let slot = &mut self.offsets[span.batch as usize];
            self.spans[*slot] = span.clone();
            *slot += 1;
        }
    }

    pub(super) fn clear(&mut self) {
        self.batches.clear();
        self.instances.clear();
        self.joints.clear();
        self.morph_weights.clear();
        self.rows.clear();
        self.spans.clear();
        self.by_hash.clear();
        self.styled.clear();
        self.max_reach = 0.0;
    }
}
