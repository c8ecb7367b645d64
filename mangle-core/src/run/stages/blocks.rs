//! Runs a group of systems block by block, so that each block of rows stays in the cache. A *group*
//! is consecutive systems that each write only their current row (`RunMode::row_local`).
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
    /// Runs all systems of `group` on one block of rows, then on the next. No system accesses
    /// another row or writes extra data, so the result is that of running the systems in turn.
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
        for system in set_bits(enabled).map(|index| group[index].system) {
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
                fused.table == table && fused.set & !on_table == 0 && self.state.tuning.uses_avx2()
            });
            self.run_table_in_blocks(call, group, (table, len), on_table, fused);
        }
    }

    /// Runs the steps in the bit set `set` on one table. `set` includes every step of `fused`.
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
        let (copy, tables) = (self.dense_index(), [table as u16]);
        for start in (0..len).step_by(block) {
            let end = len.min(start + block);
            for index in set_bits(set) {
                match (loops[index], &group[index].direct) {
                    // SAFETY: the rows exist, and nothing is borrowed while a dispatcher exists.
                    // `fused` has only this registry's loops, and is empty unless `uses_avx2`.
                    (Some(run), _) => unsafe { run(call, start, end) },
                    (_, Some(dense)) => {
                        // SAFETY: `State::new` checked the plan's types, and nothing is borrowed. A
                        // `direct` step matches only rows, with no field inside an `Option`.
                        infallible(unsafe { dense[copy](call, &tables, start, end) })
                    }
                    _ => infallible(self.run_table(call, group[index].system, table, start..end)),
                }
            }
        }
    }
}

/// The indices of the set bits, lowest first.
fn set_bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = std::num::NonZero::new(set)?.trailing_zeros() as usize;
        set &= set - 1;
        Some(index)
    })
}
