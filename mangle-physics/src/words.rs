//! Fields as their bits, which are much quicker to compare than one float after another.

use std::sync::Arc;

use mangle_core::prelude::*;

/// A number, a vector or a rotation.
pub(crate) trait Words: Copy {
    /// Padded with zeros.
    fn words(self) -> [u32; 4];
}

impl Words for f32 {
    #[inline(always)]
    fn words(self) -> [u32; 4] {
        [self.to_bits(), 0, 0, 0]
    }
}

impl Words for Vec2 {
    #[inline(always)]
    fn words(self) -> [u32; 4] {
        [self.x.to_bits(), self.y.to_bits(), 0, 0]
    }
}

impl Words for Vec3 {
    #[inline(always)]
    fn words(self) -> [u32; 4] {
        [self.x.to_bits(), self.y.to_bits(), self.z.to_bits(), 0]
    }
}

impl Words for Quat {
    #[inline(always)]
    fn words(self) -> [u32; 4] {
        [self.x.to_bits(), self.y.to_bits(), self.z.to_bits(), self.w.to_bits()]
    }
}

/// Zero if they are the same. Several can be joined by `|`, with no branch.
#[inline(always)]
pub(crate) fn unlike<const N: usize>(a: &[u32; N], b: &[u32; N]) -> u32 {
    let mut difference = 0;
    for index in 0..N {
        difference |= a[index] ^ b[index];
    }
    difference
}

#[inline(always)]
pub(crate) fn differ<T: Words>(a: T, b: T) -> u32 {
    unlike(&a.words(), &b.words())
}

/// Stands for a list for as long as a clone of it is kept.
#[inline(always)]
pub(crate) fn address<T>(list: &Arc<[T]>) -> [u32; 2] {
    let address = list.as_ptr().addr() as u64;
    [address as u32, (address >> u32::BITS) as u32]
}
