//! One layer's quads, culled as they are added and then sorted back to front.

use mangle_core::prelude::*;

use super::quad::{Corners, Quad, ShaderFeatures};
use crate::base::Rect;

/// Quads are sorted by depth, then by tiebreak, and then by the order of insertion.
#[derive(Clone, Copy, Default)]
struct SortKey {
    depth: f32,
    /// The quad's index before sorting. Set only in `sort`.
    index: u32,
    tiebreak: u64,
}

/// Quads and their sort keys. The buffers are reused, so most frames allocate nothing.
#[derive(Default)]
pub(crate) struct QuadList {
    quads: Vec<Quad>,
    keys: Vec<SortKey>,
    /// Whether a quad was pushed out of order. Checked in `push`, because a second pass over the
    /// keys would miss the CPU cache.
    needs_sorting: bool,
    /// The union of the quads' features.
    features: ShaderFeatures,
    visible: Bounds,
    spare_keys: Vec<SortKey>,
    spare_quads: Vec<Quad>,
}

/// The culling bounds' min and max, each as `[x, y, x, y]`. Unbounded by default.
struct Bounds(Vec4, Vec4);

impl Default for Bounds {
    fn default() -> Self {
        Self(Vec4::NEG_INFINITY, Vec4::INFINITY)
    }
}

impl QuadList {
    pub(super) fn clear(&mut self) {
        self.quads.clear();
        self.keys.clear();
        (self.needs_sorting, self.features) = (false, ShaderFeatures::default());
        self.visible = Bounds::default();
    }

    /// Until the list is cleared, quads outside `visible` are skipped.
    pub(super) fn cull_to(&mut self, visible: Rect) {
        self.visible = Bounds(visible.min.xyxy(), visible.max.xyxy());
    }

    #[inline(always)]
    pub(super) fn is_in_view(&self, corners: &Corners) -> bool {
        corners.overlap(self.visible.0, self.visible.1)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, quad: Quad, depth: f32, tiebreak: u64) {
        if !quad.paint.is_invisible() && self.is_in_view(&quad.corners) {
            self.features.0 |= quad.paint.features().0;
            if let Some(last) = self.keys.last()
                && !(last.depth == depth && last.tiebreak <= tiebreak || last.depth < depth)
            {
                self.needs_sorting = true;
            }
            self.keys.push(SortKey { depth, index: 0, tiebreak });
            self.quads.push(quad);
        }
    }

    pub(crate) fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// Each quad, with its depth and its tiebreak.
    pub(super) fn entries(&self) -> impl Iterator<Item = (Quad, f32, u64)> {
        self.quads.iter().zip(&self.keys).map(|(&quad, key)| (quad, key.depth, key.tiebreak))
    }

    pub(crate) fn features(&self) -> ShaderFeatures {
        self.features
    }

    /// Sorts the quads back to front.
    pub(super) fn sort(&mut self) {
        /// For fewer quads, a comparison sort is faster.
        const MIN_RADIX_LEN: usize = 1024;
        if !std::mem::take(&mut self.needs_sorting) {
            return;
        }
        for (key, index) in self.keys.iter_mut().zip(0..) {
            // Adding zero turns -0 into 0.
            (key.depth, key.index) =
                (if key.depth.is_nan() { 0.0 } else { key.depth + 0.0 }, index);
        }
        if self.keys.len() < MIN_RADIX_LEN {
            self.keys
                .sort_unstable_by_key(|key| (ordered_bits(key.depth), key.tiebreak, key.index));
        } else {
            if !self.keys.is_sorted_by_key(|key| key.tiebreak) {
                radix_sort(&mut self.keys, &mut self.spare_keys, |key| key.tiebreak);
            }
            radix_sort(&mut self.keys, &mut self.spare_keys, |key| ordered_bits(key.depth).into());
        }
        self.spare_quads.clear();
        self.spare_quads.extend(self.keys.iter().map(|key| self.quads[key.index as usize]));
        std::mem::swap(&mut self.quads, &mut self.spare_quads);
    }
}

/// Maps a float to an integer with the same ordering.
#[inline(always)]
fn ordered_bits(depth: f32) -> u32 {
    let bits = depth.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// A stable radix sort that skips the bits in which all keys agree. The crates that offer a radix
/// sort allocate on each call.
fn radix_sort(
    keys: &mut Vec<SortKey>,
    spare: &mut Vec<SortKey>,
    key_bits: impl Fn(&SortKey) -> u64,
) {
    const RADIX: usize = 1 << 11;
    let first = keys.first().map_or(0, &key_bits);
    let mut differing = keys.iter().fold(0, |bits, key| bits | key_bits(key) ^ first);
    spare.resize(keys.len(), SortKey::default());
    while differing != 0 {
        let shift = differing.trailing_zeros();
        differing &= !((RADIX as u64 - 1) << shift);
        let digit = |key: &SortKey| (key_bits(key) >> shift) as usize % RADIX;
        let mut offsets = [0_u32; RADIX];
        keys.iter().for_each(|key| offsets[digit(key)] += 1);
        offsets.iter_mut().fold(0, |start, offset| start + std::mem::replace(offset, start));
        for key in keys.iter() {
            let offset = &mut offsets[digit(key)];
            spare[*offset as usize] = *key;
            *offset += 1;
        }
        std::mem::swap(keys, spare);
    }
}
