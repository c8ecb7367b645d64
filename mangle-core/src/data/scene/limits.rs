//! Limits on a scene's size. `docs/scenes.md` lists them.

/// Bytes in one file.
pub(super) const FILE_BYTES: usize = 64 << 20;
/// Bytes of text and of full names, with each included file counted as often as it is included.
pub(super) const EXPANDED_BYTES: usize = 256 << 20;
/// Objects and includes, with each included file counted as often as it is included.
pub(super) const ENTRIES: usize = 1_000_000;
/// Levels of `children` in one file.
pub(super) const CHILD_DEPTH: usize = 256;
/// Bytes in a name.
pub(super) const NAME_BYTES: usize = 256;
/// Files in one chain of includes, not counting the root file.
pub(super) const INCLUDE_DEPTH: usize = 32;

pub(super) fn too_many_bytes() -> String {
    format!("with its includes expanded, the scene is over {} MiB", EXPANDED_BYTES >> 20)
}

pub(super) fn too_many_entries() -> String {
    format!("the scene has over {ENTRIES} objects and includes")
}
