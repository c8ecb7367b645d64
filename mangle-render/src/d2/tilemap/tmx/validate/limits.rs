//! Size limits for a map, together with all the files that it references.

use crate::d2::tilemap::tmx::error::{Result, TmxError};

/// The depth of nested elements in one file.
pub(super) const MAX_NESTING: usize = 64;
/// The length of a chain of files that reference each other.
pub(super) const MAX_INCLUDES: usize = 8;
pub(crate) const MAX_ATTRIBUTES: usize = 64;
pub(crate) const MAX_PATH: usize = 1024;
/// The number of tilesets that one file lists.
pub(super) const MAX_TILESETS: u64 = 256;
/// The number of columns or rows on either side of the origin.
pub(super) const MAX_CELL: i64 = 1_000_000;
/// The magnitude of any other number.
pub(super) const MAX_NUMBER: f32 = 1e9;

/// A limit on one resource, and how much of it remains.
pub(super) struct Quota {
    left: u64,
    limit: u64,
    what: &'static str,
}

impl Quota {
    const fn new(limit: u64, what: &'static str) -> Self {
        Self { left: limit, limit, what }
    }

    pub(super) fn spend(&mut self, amount: u64) -> Result {
        let exceeded = || TmxError::OverLimit { limit: self.limit, what: self.what };
        self.left = self.left.checked_sub(amount).ok_or_else(exceeded)?;
        Ok(())
    }
}

pub(super) struct Budget {
    pub(super) bytes: Quota,
    pub(super) elements: Quota,
    pub(super) cells: Quota,
    pub(super) tiles: Quota,
    pub(super) layers: Quota,
    pub(super) files: Quota,
}

impl Budget {
    pub(super) const FULL: Self = Self {
        bytes: Quota::new(1 << 27, "bytes of text, with a template's counted at each use"),
        elements: Quota::new(1_000_000, "elements, with a template's counted at each use"),
        cells: Quota::new(1 << 24, "cells in all its layers"),
        tiles: Quota::new(1 << 18, "tiles in all its tilesets"),
        layers: Quota::new(1024, "layers and groups"),
        files: Quota::new(4096, "tilesets and templates"),
    };
}
