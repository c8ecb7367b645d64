//! The *weight* of a row or an event: an estimate of the bytes that it occupies.
//!
//! Receivers can post events or append rows that trigger them again, without end. Such a chain is
//! stopped when its weights add up to a limit (see `DEFAULT_CHAIN_LIMIT` and `events/budget/`).

/// The approximate bytes of bookkeeping for one row or one post.
const OVERHEAD: usize = 96;
/// A guess at the heap memory of a value with a destructor.
const HEAP: usize = 256;

/// The estimated bytes for appending or posting one value.
#[inline]
pub(crate) fn weight(size: usize, needs_drop: bool) -> u32 {
    let heap = if needs_drop { HEAP } else { 0 };
    u32::try_from(size + OVERHEAD + heap).unwrap_or(u32::MAX)
}
