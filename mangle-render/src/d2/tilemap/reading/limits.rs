//! Size limits for a map, together with all the files that it references.

pub(in crate::d2::tilemap) const MAX_PATH: usize = 1024;
/// The number of tilesets that one file lists.
pub(in crate::d2::tilemap) const MAX_TILESETS: usize = 256;
/// The number of columns or rows on either side of the origin.
pub(in crate::d2::tilemap) const MAX_CELL: i64 = 1_000_000;
/// The magnitude of any other number.
pub(in crate::d2::tilemap) const MAX_NUMBER: f32 = 1e9;

#[derive(Debug, thiserror::Error)]
#[error("a map may have at most {limit} {what}")]
pub(in crate::d2::tilemap) struct OverLimit {
    pub(in crate::d2::tilemap) limit: usize,
    pub(in crate::d2::tilemap) what: &'static str,
}

/// A limit on one resource, and how much of it is spent.
pub(in crate::d2::tilemap) struct Quota {
    pub(in crate::d2::tilemap) spent: usize,
    limit: usize,
    what: &'static str,
}

impl Quota {
    pub(in crate::d2::tilemap) const fn new(limit: usize, what: &'static str) -> Self {
        Self { spent: 0, limit, what }
    }

    pub(in crate::d2::tilemap) fn spend(&mut self, amount: usize) -> Result<(), OverLimit> {
        let exceeded = || OverLimit { limit: self.limit, what: self.what };
        let spent = self.spent.checked_add(amount).filter(|&spent| spent <= self.limit);
        self.spent = spent.ok_or_else(exceeded)?;
        Ok(())
    }
}

pub(in crate::d2::tilemap) struct Budget {
    pub(in crate::d2::tilemap) bytes: Quota,
    pub(in crate::d2::tilemap) elements: Quota,
    pub(in crate::d2::tilemap) cells: Quota,
    pub(in crate::d2::tilemap) layers: Quota,
    pub(in crate::d2::tilemap) files: Quota,
    pub(in crate::d2::tilemap) images: Quota,
}

impl Budget {
    pub(in crate::d2::tilemap) const FULL: Self = Self {
        bytes: Quota::new(1 << 27, "bytes of text, with a template's counted at each use"),
        elements: Quota::new(1_000_000, "elements, with a template's counted at each use"),
        cells: Quota::new(1 << 24, "cells in all its layers"),
        layers: Quota::new(1024, "layers and groups"),
        files: Quota::new(4096, "files of tilesets and templates"),
        images: Quota::new(1 << 16, "images"),
    };

    /// For a file of many levels.
    pub(in crate::d2::tilemap) const WORLD: Self = Self {
        bytes: Quota::new(1 << 29, "bytes of text, with a shared file's counted at each use"),
        elements: Quota::new(4_000_000, "elements, with a shared file's counted at each use"),
        layers: Quota::new(1 << 16, "layers and groups in all its levels"),
        files: Quota::new(1 << 14, "files of levels, tilesets and templates"),
        ..Self::FULL
    };
}
