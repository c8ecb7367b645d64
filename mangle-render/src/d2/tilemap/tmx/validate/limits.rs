//! How much a map may ask for, with all the files that it names.

/// Elements inside each other, in one file.
pub(super) const MAX_NESTING: usize = 64;
/// Files that name each other in a chain.
pub(super) const MAX_CHAIN: usize = 8;
pub(super) const MAX_ATTRIBUTES: usize = 64;
pub(super) const MAX_PATH: usize = 1024;
/// Tilesets that one file lists.
pub(super) const MAX_TILESETS: usize = 256;
/// Columns or rows, to either side of the origin.
pub(super) const MAX_CELL: i64 = 1_000_000;
/// Any other number's size.
pub(super) const MAX_NUMBER: f32 = 1e9;

/// What is left of something.
pub(super) struct Allowance {
    left: u64,
    most: u64,
    what: &'static str,
}

impl Allowance {
    const fn new(most: u64, what: &'static str) -> Self {
        Self { left: most, most, what }
    }

    pub(super) fn spend(&mut self, amount: u64) -> Result<(), String> {
        let exceeded = || format!("a map may have at most {} {}", self.most, self.what);
        self.left = self.left.checked_sub(amount).ok_or_else(exceeded)?;
        Ok(())
    }
}

pub(super) struct Budget {
    pub(super) bytes: Allowance,
    pub(super) elements: Allowance,
    pub(super) cells: Allowance,
    pub(super) tiles: Allowance,
    pub(super) layers: Allowance,
    pub(super) files: Allowance,
}

impl Budget {
    pub(super) const FULL: Self = Self {
        bytes: Allowance::new(1 << 27, "bytes of text, with a template's counted at each use"),
        elements: Allowance::new(1_000_000, "elements, with a template's counted at each use"),
        cells: Allowance::new(1 << 24, "cells in all its layers"),
        tiles: Allowance::new(1 << 18, "tiles in all its tilesets"),
        layers: Allowance::new(1024, "layers and groups"),
        files: Allowance::new(4096, "tilesets and templates"),
    };
}
