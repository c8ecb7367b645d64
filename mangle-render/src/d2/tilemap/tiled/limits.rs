//! Size limits for a map, together with all the files that it references.

use super::error::{Result, TiledError};

/// The depth of nested elements in one file.
pub(super) const MAX_NESTING: usize = 64;
/// The length of a chain of files that reference each other.
pub(super) const MAX_INCLUDES: usize = 8;
pub(super) const MAX_ATTRIBUTES: usize = 64;
pub(super) const MAX_PATH: usize = 1024;
/// The number of tilesets that one file lists.
pub(super) const MAX_TILESETS: usize = 256;
/// The number of columns or rows on either side of the origin.
pub(super) const MAX_CELL: i64 = 1_000_000;
/// The magnitude of any other number.
pub(super) const MAX_NUMBER: f32 = 1e9;
pub(super) const MAX_WARNINGS: usize = 32;

/// A limit on one resource, and how much of it is spent.
pub(super) struct Quota {
    pub(super) spent: usize,
    limit: usize,
    what: &'static str,
}

impl Quota {
    const fn new(limit: usize, what: &'static str) -> Self {
        Self { spent: 0, limit, what }
    }

    pub(super) fn spend(&mut self, amount: usize) -> Result {
        let exceeded = || TiledError::OverLimit { limit: self.limit, what: self.what };
        let spent = self.spent.checked_add(amount).filter(|&spent| spent <= self.limit);
        self.spent = spent.ok_or_else(exceeded)?;
        Ok(())
    }
}

pub(super) struct Budget {
    pub(super) bytes: Quota,
    pub(super) elements: Quota,
    pub(super) cells: Quota,
    pub(super) layers: Quota,
    pub(super) files: Quota,
    pub(super) images: Quota,
}

impl Budget {
    pub(super) const FULL: Self = Self {
        bytes: Quota::new(1 << 27, "bytes of text, with a template's counted at each use"),
        elements: Quota::new(1_000_000, "elements, with a template's counted at each use"),
        cells: Quota::new(1 << 24, "cells in all its layers"),
        layers: Quota::new(1024, "layers and groups"),
        files: Quota::new(4096, "files of tilesets and templates"),
        images: Quota::new(1 << 16, "images"),
    };
}
