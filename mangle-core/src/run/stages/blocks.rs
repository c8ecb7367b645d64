//! Neighbouring row-local systems take turns on blocks of rows, which stay in the cache.
#![expect(unsafe_code, reason = "the compiled loops take raw columns")]

use super::fused::Fused;
use crate::run::call::Call;
use crate::run::dispatch::{Dispatcher, infallible};
use crate::run::schedule::Step;
use crate::storage::table::Table;

/// How many rows row-local systems take turns on: few enough to stay in the first-level cache.
pub(crate) const BLOCK_ROWS: usize = 512;

/// A table with more rows than this comes from main memory. In short blocks, fetching the next
/// overlaps the work on this one.
const CACHED_ROWS: usize = 1 << 17;
const UNCACHED_BLOCK_ROWS: usize = 128;

impl Dispatcher<'_> {
    /// Takes each table through all the systems, a block at a time. Nothing that they do reaches
    /// beyond one row, so every field ends as if they had run one after another.
    pub(super) fn run_in_blocks<'f>(
        self,
        call: &Call<'_>,
        group: &[Step],
        fused: impl Iterator<Item = &'f Fused> + Clone,
    ) {
        let set_of = |test: &dyn Fn(&Step) -> bool| {
            group
                .iter()
                .enumerate()
                .fold(0_u64, |set, (index, step)| set | u64::from(test(step)) << index)
        };
        let open = set_of(&|step| !step.is_conditional || self.conditions_hold(step));
        for system in members(open).map(|index| group[index].system) {
            for table in system.plan.tables.iter().map(|&table| usize::from(table)) {
                if let len @ 1..=BLOCK_ROWS = self.state.tables[table].len() {
                    infallible(self.run_table(call, system, table, 0..len));
                }
            }
        }
        for (table, len) in self
            .state
            .tables
            .iter()
            .map(Table::len)
            .enumerate()
            .filter(|&(_, len)| len > BLOCK_ROWS)
        {
            let here = open & set_of(&|step| step.system.plan.bindings[table].leads_to_match());
            let fused = fused.clone().filter(|fused| {
                fused.table == table && fused.set & !here == 0 && self.state.tuning.is_wide()
            });
            self.run_table_in_blocks(call, group, (table, len), here, fused);
        }
    }

    /// `set` is the steps of the group to run, and holds every step of the fused loops.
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
                    // SAFETY: see `run_rows`; the loop is this registry's, and its width is wide.
                    (Some(run), _) => unsafe { run(call, start, end) },
                    (_, Some(dense)) => {
                        // SAFETY: see `run_rows`; a direct step's tables are all dense.
                        infallible(unsafe { dense[wide](call, &tables, start, end) })
                    }
                    _ => infallible(self.run_table(call, group[index].system, table, start..end)),
                }
            }
        }
    }
}

/// The places in a set of steps, from the first.
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = std::num::NonZero::new(set)?.trailing_zeros() as usize;
        set &= set - 1;
        Some(index)
    })
}
