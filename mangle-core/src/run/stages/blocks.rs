//! Runs consecutive row-local systems block by block, so that each block of rows stays in the
//! cache.
#![expect(unsafe_code, reason = "calls systems' loops, which trust their bindings")]

use super::fused_loop::Fused;
use crate::run::call::Call;
use crate::run::dispatch::{Dispatcher, infallible};
use crate::run::schedule::Step;
use crate::storage::table::Table;

/// The rows in a block: few enough to stay in the first-level cache.
pub(super) const BLOCK_ROWS: usize = 512;

/// A table with more rows than this is read from main memory. Shorter blocks then let the processor
/// prefetch the next block during the current one.
const CACHED_ROWS: usize = 1 << 17;
const UNCACHED_BLOCK_ROWS: usize = 128;

impl Dispatcher<'_> {
    /// Runs all systems of `group` on one block of rows, then on the next. Each system touches only
    /// its current row, so the result is the same as running the systems one after another.
    pub(super) fn run_in_blocks<'f>(
        self,
        call: &Call<'_>,
        group: &[Step],
        fused: impl Iterator<Item = &'f Fused> + Clone,
    ) {
        let set_of = |test: &dyn Fn(&Step) -> bool| {
            let steps = group.iter().enumerate();
            steps.fold(0_u64, |set, (index, step)| set | u64::from(test(step)) << index)
        };
        let enabled = set_of(&|step| !step.is_conditional || self.conditions_hold(step));
        for system in members(enabled).map(|index| group[index].system) {
            for table in system.plan.tables.iter().map(|&table| usize::from(table)) {
                if let len @ 1..=BLOCK_ROWS = self.state.tables[table].len() {
                    infallible(self.run_table(call, system, table, 0..len));
                }
            }
        }
        let lens = self.state.tables.iter().map(Table::len).enumerate();
        for (table, len) in lens.filter(|&(_, len)| len > BLOCK_ROWS) {
            let on_table =
                enabled & set_of(&|step| step.system.plan.bindings[table].leads_to_match());
            let fused = fused.clone().filter(|fused| {
                fused.table == table && fused.set & !on_table == 0 && self.state.tuning.is_wide()
            });
            self.run_table_in_blocks(call, group, (table, len), on_table, fused);
        }
    }

    /// `set` is a bit set of the steps to run. It includes every step of the `fused` loops.
    fn run_table_in_blocks<'f>(
        self,
        call: &Call<'_>,
        group: &[Step],
        (table, len): (usize, usize),
        mut set: u64,
        fused: impl Iterator<Item = &'f Fused>,
    ) {
        // A fused loop runs in the place of its first step.
        let mut loops = [None; u64::BITS as usize];
        for fused in fused {
            loops[fused.set.trailing_zeros() as usize] = Some(fused.run);
            set &= !(fused.set & (fused.set - 1));
        }
        let block = match len {
            _ if set.count_ones() <= 1 => len,
            ..=CACHED_ROWS => BLOCK_ROWS,
            _ => UNCACHED_BLOCK_ROWS,
        };
        let (wide, tables) = (self.wide(), [table as u16]);
        for start in (0..len).step_by(block) {
            let end = len.min(start + block);
            for index in members(set) {
                match (loops[index], &group[index].direct) {
                    // SAFETY: as in `run_rows`; `fused` has this registry's loops, and only with
                    // AVX2.
                    (Some(run), _) => unsafe { run(call, start, end) },
                    (_, Some(dense)) => {
                        // SAFETY: as in `run_rows`; a `direct` step has only dense batches.
                        infallible(unsafe { dense[wide](call, &tables, start, end) })
                    }
                    _ => infallible(self.run_table(call, group[index].system, table, start..end)),
                }
            }
        }
    }
}

/// The indices of the set bits, lowest first.
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = std::num::NonZero::new(set)?.trailing_zeros() as usize;
        set &= set - 1;
        Some(index)
    })
}
