//! Size limits for a glTF file. Each is checked before the memory is allocated.

use super::{GltfError, Result};

/// Objects and array entries in the JSON, which take far more memory once parsed than as text.
pub(crate) const JSON_VALUES: u64 = 8_000_000;
/// All buffers together.
pub(crate) const BUFFER_BYTES: u64 = 2 << 30;
/// All images together.
pub(crate) const PIXELS: u64 = 1 << 29;
/// Triangle corners, keyframes and sparse entries, counted at each use.
pub(crate) const ELEMENTS: u64 = 60_000_000;
/// Primitives on nodes plus the joints that influence them, which bounds the work per frame.
pub(crate) const FRAME_WORK: u64 = 1_000_000;
/// Triangles, counted once for each node that uses them.
pub(crate) const PLACED_TRIANGLES: u64 = 100_000_000;
/// Triangle corners in a file that is loaded as one geometry.
pub(crate) const MERGED_CORNERS: u64 = 30_000_000;

/// A saturating sum, since the counts come from an untrusted file.
pub(crate) fn total(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

pub(in crate::d3::gltf) fn check(count: u64, limit: u64, what: &'static str) -> Result {
    if count > limit { Err(GltfError::OverLimit { count, limit, what }) } else { Ok(()) }
}
