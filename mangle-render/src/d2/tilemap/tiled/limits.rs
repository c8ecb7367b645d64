//! The limits that only Tiled's files need.

/// The depth of nested elements in one file.
pub(super) const MAX_NESTING: usize = 64;
/// The length of a chain of files that reference each other.
pub(super) const MAX_INCLUDES: usize = 8;
pub(super) const MAX_ATTRIBUTES: usize = 64;
