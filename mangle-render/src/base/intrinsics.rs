//! Safe wrappers for the processor instructions that drawing needs, and that safe Rust can't reach.
#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "intrinsics are unsafe to call"))]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64 as x86;

use mangle_core::prelude::*;

/// Rounds four numbers from 0 to 255, and packs them as bytes with x lowest.
#[inline(always)]
pub(super) fn round_to_bytes(values: Vec4) -> u32 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2, and these instructions touch no memory.
    unsafe {
        let integers = x86::_mm_cvtps_epi32(bytemuck::cast(values.to_array()));
        let halves = x86::_mm_packs_epi32(integers, integers);
        x86::_mm_cvtsi128_si32(x86::_mm_packus_epi16(halves, halves)).cast_unsigned()
    }
    #[cfg(not(target_arch = "x86_64"))]
    round_to_bytes_portably(values)
}

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn round_to_bytes_portably(values: Vec4) -> u32 {
    /// Adding 2^23 to a small float leaves its rounded value in the lowest mantissa bits.
    const TO_LOW_BITS: f32 = (1 << 23) as f32;
    u32::from_le_bytes((values + TO_LOW_BITS).to_array().map(|value| value.to_bits() as u8))
}

/// Calls `work`, out of line. Where the processor has AVX2, that is a copy compiled for AVX2, which
/// gives the same results with fewer instructions. The closure must be `#[inline(always)]`.
#[inline(never)]
pub(crate) fn with_best_vectors(work: impl FnOnce()) {
    #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide(work: impl FnOnce()) {
            work();
        }
        // SAFETY: the processor has AVX2.
        return unsafe { wide(work) };
    }
    work();
}

/// Starts loading the cache line at an address. Any address is allowed, and none is dereferenced.
#[inline(always)]
pub(crate) fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE. A prefetch never faults, and changes no memory.
    unsafe {
        x86::_mm_prefetch::<{ x86::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}

/// For a loop over an array: starts loading the element that lies some way after `element`. The
/// processor's own prefetcher falls behind when each element takes as much work as a sprite does.
#[inline(always)]
pub(crate) fn prefetch_ahead<T>(element: &T) {
    const ELEMENTS: usize = 64;
    const CACHE_LINE: usize = 64;
    let ahead = std::ptr::from_ref(element).wrapping_add(ELEMENTS).cast::<u8>();
    prefetch(ahead);
    if size_of::<T>() > CACHE_LINE {
        prefetch(ahead.wrapping_add(CACHE_LINE));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_processor_rounds_alike() {
        for value in (0..=255 * 4).map(|quarters| quarters as f32 / 4.0) {
            let values = vec4(value, 255.0 - value, value / 3.0, 255.0);
            let bytes = values.to_array().map(|value| value.round_ties_even() as u8);
            assert_eq!(round_to_bytes(values).to_le_bytes(), bytes);
            assert_eq!(round_to_bytes_portably(values).to_le_bytes(), bytes);
        }
    }

    #[test]
    fn any_address_can_be_prefetched() {
        for address in [0, 1, 1 << (usize::BITS - 1), usize::MAX] {
            prefetch(std::ptr::without_provenance(address));
        }
        prefetch_ahead(&[0_u8; 1 << 16]);
    }
}
