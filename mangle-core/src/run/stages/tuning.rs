//! Which of the faster ways of running a stage a registry may use.

use super::blocks::BLOCK_ROWS;

pub(crate) struct Tuning {
    is_wide: bool,
    blocks_allowed: bool,
    /// Whether any table has ever had more rows than one block.
    has_large_table: bool,
}

impl Tuning {
    pub(crate) fn new() -> Self {
        Self { is_wide: has_wide_vectors(), blocks_allowed: true, has_large_table: false }
    }

    pub(crate) fn set_enabled(&mut self, enabled: bool) {
        self.is_wide = enabled && has_wide_vectors();
        self.blocks_allowed = enabled;
    }

    /// Whether the AVX2 loops may run. It is `true` only if the processor has AVX2.
    #[inline(always)]
    pub(crate) fn is_wide(&self) -> bool {
        self.is_wide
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

fn has_wide_vectors() -> bool {
    std::cfg_select! {
        any(target_arch = "x86", target_arch = "x86_64") => std::arch::is_x86_feature_detected!("avx2"),
        // On other architectures the wide loops are the same as the portable loops.
        _ => true,
    }
}
