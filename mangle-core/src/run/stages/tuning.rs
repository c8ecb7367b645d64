//! Which of the faster ways of running a stage a registry may use.

use super::blocks::BLOCK_ROWS;
use crate::run::kernel::Width;

pub(crate) struct Tuning {
    width: Width,
    blocks_allowed: bool,
    /// Whether any table has ever had more rows than one block.
    has_large_table: bool,
}

impl Tuning {
    pub(crate) fn new() -> Self {
        Self { width: Width::widest(), blocks_allowed: true, has_large_table: false }
    }

    pub(crate) fn set_enabled(&mut self, enabled: bool) {
        self.width = if enabled { Width::widest() } else { Width::PORTABLE };
        self.blocks_allowed = enabled;
    }

    /// Whether the AVX2 loops may run. It is `true` only if the processor has AVX2.
    #[inline(always)]
    pub(crate) fn is_wide(&self) -> bool {
        self.width.is_wide()
    }

    #[inline(always)]
    pub(crate) fn uses_blocks(&self) -> bool {
        self.blocks_allowed && self.has_large_table
    }

    #[inline(always)]
    pub(crate) fn note_table_len(&mut self, rows: usize) {
        self.has_large_table |= rows > BLOCK_ROWS;
    }
}
