//! How much a file may ask for. Each is checked before the memory is taken.

use super::Outcome;

/// Objects and list entries in the JSON, each of which takes far more memory than text.
pub(crate) const JSON_VALUES: u64 = 8_000_000;
/// All buffers together.
pub(crate) const BUFFER_BYTES: u64 = 2 << 30;
/// All images together.
pub(crate) const PIXELS: u64 = 1 << 29;
/// Corners of triangles, keys of clips and sparse entries, counted at each use.
pub(crate) const ELEMENTS: u64 = 60_000_000;
/// Primitives on nodes, and the joints that move them: the work of one frame.
pub(crate) const PARTS: u64 = 1_000_000;
/// Triangles on nodes.
pub(crate) const PLACED_TRIANGLES: u64 = 100_000_000;
/// Corners of a file that is read as one geometry.
pub(crate) const MERGED_CORNERS: u64 = 30_000_000;

/// The most [`ELEMENTS`] that buffers of this size may grow into, by being shared or left out.
pub(super) fn elements_for(buffer_bytes: u64) -> u64 {
    (1_000_000 + 16 * buffer_bytes).min(ELEMENTS)
}

/// Adds up counts that may be lies.
pub(crate) fn total(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

pub(crate) fn check(count: u64, limit: u64, what: &str) -> Outcome<()> {
    if count > limit {
        return Err(format!("it has {count} {what}, and the limit is {limit}"));
    }
    Ok(())
}
