//! Fields as their bits, which are much quicker to compare than one float after another.

use std::sync::Arc;

use mangle_core::prelude::*;

/// A number, a vector or a rotation.
pub(crate) trait Words: Copy {
    /// Padded with zeros.
    fn words(self) -> [u32; 4];
}

impl Words for u32 {
    #[inline(always)]
    fn words(self) -> [u32; 4] {
        [self, 0, 0, 0]
    }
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

/// The words of several values, end to end, as an array. Values that are listed in the order they
/// have in memory are loaded by one vector instruction.
macro_rules! join {
    ($($value:expr),+ $(,)?) => {{
        let (mut all, mut end) = ([0; _], 0);
        $(crate::words::append(&mut all, &mut end, $value);)+
        debug_assert_eq!(end, all.len());
        all
    }};
}
pub(crate) use join;

/// One step of `join!`.
#[inline(always)]
pub(crate) fn append<T: Words, const N: usize>(all: &mut [u32; N], end: &mut usize, value: T) {
    let (words, count) = (value.words(), size_of::<T>() / size_of::<u32>());
    // No loop, which a build for size or for debugging would keep.
    all[*end] = words[0];
    if count > 1 {
        all[*end + 1] = words[1];
    }
    if count > 2 {
        all[*end + 2] = words[2];
    }
    if count > 3 {
        all[*end + 3] = words[3];
    }
    *end += count;
}

/// The bits of two floats.
#[inline(always)]
pub(crate) fn pair(low: f32, high: f32) -> u64 {
    u64::from(low.to_bits()) | u64::from(high.to_bits()) << u32::BITS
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
pub(crate) fn address<T>(list: &Arc<[T]>) -> u64 {
    Arc::as_ptr(list).addr() as u64
}
