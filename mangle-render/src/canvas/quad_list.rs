//! One layer's quads, and the order they are drawn in.

use mangle_core::prelude::*;

use super::quad::{Corners, Quad, Uses};
use crate::base::geometry::Rect;

/// A quad's place in the order. Equal ones stay in the order they came.
#[derive(Clone, Copy, Default)]
struct Key {
    depth: f32,
    /// Set only while sorting.
    index: u32,
    tie: u64,
}

/// Keeps its buffers between frames, so that a steady frame allocates nothing.
pub(crate) struct DrawList {
    quads: Vec<Quad>,
    keys: Vec<Key>,
    /// Kept up as they come, since a second look would find them gone from the cache.
    in_order: bool,
    uses: Uses,
    /// What can be seen, as `[x, y, x, y]`.
    visible: (Vec4, Vec4),
    spare_keys: Vec<Key>,
    spare_quads: Vec<Quad>,
}

impl Default for DrawList {
    fn default() -> Self {
        Self {
            quads: Vec::new(),
            keys: Vec::new(),
            in_order: true,
            uses: Uses::default(),
            visible: (Vec4::NEG_INFINITY, Vec4::INFINITY),
            spare_keys: Vec::new(),
            spare_quads: Vec::new(),
        }
    }
}

impl DrawList {
    pub(super) fn clear(&mut self) {
        self.quads.clear();
        self.keys.clear();
        (self.in_order, self.uses) = (true, Uses::default());
        self.visible = (Vec4::NEG_INFINITY, Vec4::INFINITY);
    }

    /// Until the list is cleared, quads outside this are left out.
    pub(super) fn cull_to(&mut self, visible: Rect) {
        self.visible = (visible.min.xyxy(), visible.max.xyxy());
    }

    #[inline(always)]
    pub(super) fn sees(&self, corners: &Corners) -> bool {
        corners.touch(self.visible.0, self.visible.1)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, quad: Quad, depth: f32, tie: u64) {
        if !quad.paint.is_invisible() && self.sees(&quad.corners) {
            self.uses.0 |= quad.paint.uses().0;
            if let Some(last) = self.keys.last()
                && !(last.depth == depth && last.tie <= tie || last.depth < depth)
            {
                self.in_order = false;
            }
            self.keys.push(Key { depth, index: 0, tie });
            self.quads.push(quad);
        }
    }

    pub(crate) fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// Each quad, with its depth and its tie.
    pub(super) fn entries(&self) -> impl Iterator<Item = (Quad, f32, u64)> {
        self.quads.iter().zip(&self.keys).map(|(&quad, key)| (quad, key.depth, key.tie))
    }

    pub(crate) fn uses(&self) -> Uses {
        self.uses
    }

    /// Puts the quads back to front.
    pub(super) fn sort(&mut self) {
        /// Below this, counting digits costs more than comparing.
        const FEW: usize = 1024;
        if std::mem::replace(&mut self.in_order, true) {
            return;
        }
        for (key, index) in self.keys.iter_mut().zip(0..) {
            // Adding zero turns -0 into 0.
            (key.depth, key.index) =
                (if key.depth.is_nan() { 0.0 } else { key.depth + 0.0 }, index);
        }
        if self.keys.len() < FEW {
            self.keys.sort_unstable_by_key(|key| (ordered_bits(key.depth), key.tie, key.index));
        } else {
            if !self.keys.is_sorted_by_key(|key| key.tie) {
                radix_sort(&mut self.keys, &mut self.spare_keys, |key| key.tie);
            }
            radix_sort(&mut self.keys, &mut self.spare_keys, |key| ordered_bits(key.depth).into());
        }
        self.spare_quads.clear();
        self.spare_quads.extend(self.keys.iter().map(|key| self.quads[key.index as usize]));
        std::mem::swap(&mut self.quads, &mut self.spare_quads);
    }
}

/// Bits that compare as the depth does.
#[inline(always)]
fn ordered_bits(depth: f32) -> u32 {
    let bits = depth.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// A stable sort that skips the bits in which all keys agree. The crates that do this allocate for
/// each call.
fn radix_sort(keys: &mut Vec<Key>, spare: &mut Vec<Key>, number: impl Fn(&Key) -> u64) {
    const DIGITS: usize = 1 << 11;
    let first = keys.first().map_or(0, &number);
    let mut differing = keys.iter().fold(0, |bits, key| bits | number(key) ^ first);
    spare.resize(keys.len(), Key::default());
    while differing != 0 {
        let shift = differing.trailing_zeros();
        differing &= !((DIGITS as u64 - 1) << shift);
        let digit = |key: &Key| (number(key) >> shift) as usize % DIGITS;
        let mut places = [0_u32; DIGITS];
        keys.iter().for_each(|key| places[digit(key)] += 1);
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        for key in keys.iter() {
            let place = &mut places[digit(key)];
            spare[*place as usize] = *key;
            *place += 1;
        }
        std::mem::swap(keys, spare);
    }
}
