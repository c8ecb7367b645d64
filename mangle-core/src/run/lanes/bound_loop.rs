//! A compiled lane loop, and the call into it.
#![expect(unsafe_code, reason = "computes pointers into columns")]

use std::ops::Range;
use std::ptr;

use super::STRIDE;
use super::kernel::{self, StaticPlan};
use super::plan::{LanePlan, MAX_COLUMNS, MAX_SHARED, SharedValue};
use crate::run::call::Call;
use crate::run::reason::Reason;
use crate::run::tuning::Supported;
use crate::storage::table::Table;

/// The arguments of a lane loop.
pub struct Block<'a> {
    pub(super) call: Call<'a>,
    /// A multiple of `STRIDE`.
    pub(super) rows: usize,
    /// The first row's field in each of the plan's columns, and then each shared value.
    pub(super) pointers: [*mut u8; MAX_COLUMNS + MAX_SHARED],
}

type OnBlock = unsafe fn(&Block<'_>);

/// A compiled lane loop.
#[derive(Clone, Copy)]
pub(crate) struct LaneLoop {
    /// The table that the loop was planned for.
    pub(crate) table: u16,
    /// For each of the `Vectors`.
    copies: [Option<OnBlock>; 3],
}

impl LaneLoop {
    pub(super) const fn of<P: StaticPlan>(table: u16) -> Self {
        let copies: [Option<OnBlock>; _] = cfg_select! {
            all(target_arch = "x86_64", not(miri)) => {
                [None, Some(P::with_shared::<kernel::Avx2<P>>), Some(P::with_shared::<kernel::Avx512<P>>)]
            }
            _ => [Some(P::with_shared::<kernel::Baseline<P>>), None, None],
        };
        Self { table, copies }
    }

    /// The loop's copy for this processor, on the table that `plan` is for.
    pub(crate) fn bind(&self, plan: LanePlan, tuning: &Supported) -> Result<BoundLoop, Reason> {
        let run = self.copies[tuning.vectors as usize].ok_or(Reason::NoVectors)?;
        Ok(BoundLoop { run, plan })
    }
}

/// A lane loop that is ready to run on one table.
pub(crate) struct BoundLoop {
    run: OnBlock,
    plan: LanePlan,
}

impl BoundLoop {
    /// Whether the loop leaves all the rows if any is queued for dropping.
    pub(crate) fn needs_live_rows(&self) -> bool {
        self.plan.needs_live_rows
    }

    /// Runs the members on as many of the rows as it can, and returns the first row that is left.
    /// `may_be_dropping` is `false` if no row is queued for dropping.
    ///
    /// # Safety
    ///
    /// The plan is for this table of the call's registry, and `is_like` the plan that the loop was
    /// compiled for. The rows exist, and nothing that the members access is borrowed.
    pub(crate) unsafe fn run(
        &self,
        call: &Call<'_>,
        table: &Table,
        rows: Range<usize>,
        may_be_dropping: bool,
    ) -> usize {
        let (plan, count) = (&self.plan, rows.len() / STRIDE * STRIDE);
        let is_dropping = |&row| table.is_dropping(row);
        if count == 0
            || plan.needs_live_rows
                && may_be_dropping
                && table.rows[rows.clone()].iter().any(is_dropping)
        {
            return rows.start;
        }
        let mut block = Block { call: *call, rows: count, pointers: [ptr::dangling_mut(); _] };
        let (columns, shared) = block.pointers.split_at_mut(MAX_COLUMNS);
        // SAFETY: promised by the caller. `bind` picked a copy that the processor can run.
        unsafe {
            for (pointer, column) in columns.iter_mut().zip(&plan.columns[..plan.column_count]) {
                *pointer =
                    table.columns().add(column.index.into()).read().add(rows.start * column.size);
            }
            for (pointer, value) in shared.iter_mut().zip(&plan.shared[..plan.shared_count]) {
                *pointer = match *value {
                    SharedValue::Event(event) => call.event_as(event),
                    SharedValue::Extra { place, is_required } => {
                        match call.state.extras.value_at(place) {
                            missing if is_required && missing.is_null() => return rows.start,
                            value => value,
                        }
                    }
                };
            }
            (self.run)(&block);
        }
        rows.start + count
    }
}
