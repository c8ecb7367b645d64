//! Size limits for a model file. Each is checked before the memory is allocated.

use super::error::{ModelError, Result};

/// Objects and array entries in the JSON, which take far more memory once parsed than as text.
pub(super) const JSON_VALUES: u64 = 8_000_000;
/// All buffers together.
pub(super) const BUFFER_BYTES: u64 = 2 << 30;
/// All images together.
pub(super) const PIXELS: u64 = 1 << 29;
/// Corners, morph deltas, keyframes and sparse entries, counted at each use.
pub(super) const ELEMENTS: u64 = 60_000_000;
/// Primitives on nodes plus their joints and morph targets, which bounds the work per frame.
pub(super) const FRAME_WORK: u64 = 1_000_000;
/// Triangles, counted once for each node that uses them.
pub(super) const PLACED_TRIANGLES: u64 = 100_000_000;
/// Triangle corners in a file that is loaded as one geometry.
pub(super) const MERGED_CORNERS: u64 = 30_000_000;

/// How many bytes compressed data of this size may expand to, within `BUFFER_BYTES`.
pub(super) fn expansion(bytes: u64) -> u64 {
    (bytes.saturating_mul(1024).saturating_add(16 << 20)).min(BUFFER_BYTES - 1)
}

/// A saturating sum, since the counts come from an untrusted file.
pub(super) fn total(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

pub(super) fn check(count: u64, limit: u64, what: &'static str) -> Result {
    if count > limit { Err(ModelError::OverLimit { count, limit, what }) } else { Ok(()) }
}
