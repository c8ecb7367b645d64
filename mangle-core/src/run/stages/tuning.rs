//! Which of the faster ways of running a stage a registry may use.

use super::blocks::BLOCK_ROWS;

pub(crate) struct Tuning {
    uses_avx2: bool,
    blocks_allowed: bool,
    /// Whether any table has ever had more rows than one block.
    has_large_table: bool,
}

impl Tuning {
    pub(crate) fn new() -> Self {
        Self { uses_avx2: can_run_avx2_loops(), blocks_allowed: true, has_large_table: false }
    }

    pub(crate) fn set_enabled(&mut self, enabled: bool) {
        self.uses_avx2 = enabled && can_run_avx2_loops();
        self.blocks_allowed = enabled;
    }

    /// Whether the loops compiled for AVX2 may run. On x86, it is `true` only if the processor has
    /// AVX2. Elsewhere those loops are compiled as portable code.
    #[inline(always)]
    pub(crate) fn uses_avx2(&self) -> bool {
        self.uses_avx2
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

fn can_run_avx2_loops() -> bool {
    std::cfg_select! {
        any(target_arch = "x86", target_arch = "x86_64") => std::arch::is_x86_feature_detected!("avx2"),
        // On other architectures the AVX2 loops are the same as the portable loops.
        _ => true,
    }
}
