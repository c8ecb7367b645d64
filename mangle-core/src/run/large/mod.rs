//! Runs row-local systems on large tables, in whichever way has proved fastest.

mod blocks;
mod job;
mod member;
mod tuner;
mod way;

use std::cell::{RefCell, RefMut};

use self::job::Job;
use super::call::Call;
use super::dispatch::Dispatcher;
use super::lanes::fusion::Fusions;
use super::reason::Reason;
use super::schedule::Step;
use super::state::State;
use super::ways::Ways;

/// A table with at least this many rows is *large*. On fewer rows, choosing a way would cost
/// more than it saves.
pub(crate) const LARGE: usize = 64;

/// A `parallel` system keeps a table with fewer rows on one thread.
pub(super) const MIN_PARALLEL_ROWS: usize = 256;

/// The jobs that have run so far.
pub(crate) struct Jobs {
    fusions: &'static Fusions,
    /// No system runs inside a row-local system, so a borrow is never nested.
    by_table: RefCell<Vec<Vec<Job>>>,
}

impl Jobs {
    pub(crate) fn new(fusions: &'static Fusions) -> Self {
        Self { fusions, by_table: RefCell::default() }
    }

    /// Forgets every job, as is needed when the tuning changes.
    pub(crate) fn clear(&mut self) {
        self.by_table.get_mut().clear();
    }
}

impl State {
    /// Whether the step takes turns with the other steps of its group.
    #[inline(always)]
    pub(super) fn is_interleaved(&self, step: &Step) -> bool {
        step.group_len > 1 && self.tuning.interleaves
    }

    /// The steps that share a job with this row-local step.
    fn job_steps(&self, step: &Step) -> &'static [Step] {
        match self.is_interleaved(step) {
            true => self.schedule.group_of(step),
            false => &self.schedule.steps[step.index..=step.index],
        }
    }

    #[inline]
    fn job(&self, step: &Step, table: usize) -> RefMut<'_, Job> {
        let steps = self.job_steps(step);
        RefMut::map(self.jobs.by_table.borrow_mut(), |by_table| {
            if by_table.len() <= table {
                by_table.resize_with(table + 1, Vec::new);
            }
            let jobs = &mut by_table[table];
            let place = jobs.iter().position(|job| job.first == steps[0].index);
            let place = place.unwrap_or_else(|| {
                jobs.push(Job::new(self, steps, table));
                jobs.len() - 1
            });
            &mut jobs[place]
        })
    }

    /// How a step runs on a table that it matches.
    pub(crate) fn ways(&self, step: &Step, table: usize) -> Ways {
        let info = step.system.info;
        let mut ways = match info.why_not_row_local() {
            Some(reason) => Ways { lanes: Err(reason), fusion: Err(reason), threads: Err(reason) },
            None => self.job(step, table).ways(self, step),
        };
        if info.parallel {
            let is_short = self.tables[table].len() < MIN_PARALLEL_ROWS;
            let has_only_parts =
                step.system.mode.has_context && !step.system.plan.bindings[table].matches;
            let refusal = info
                .why_not_parallel()
                .or(has_only_parts.then_some(Reason::OnlyParts))
                .or(is_short.then_some(Reason::FewRows));
            ways.threads = refusal.map_or(Ok(()), Err);
        }
        ways
    }

    /// How a step runs on its longest table, if any has rows.
    pub(super) fn main_ways(&self, step: &Step) -> Option<Ways> {
        let lens = step.tables.iter().map(|&table| (self.tables[usize::from(table)].len(), table));
        lens.max().filter(|&(len, _)| len > 0).map(|(_, table)| self.ways(step, table.into()))
    }
}

impl Dispatcher<'_> {
    /// Runs a row-local step that isn't interleaved on one large table.
    #[inline(never)]
    pub(super) fn run_alone(self, call: &Call<'_>, step: &Step, table: usize) {
        self.state.job(step, table).run(self, call, step.bit(), false);
    }

    /// Runs the steps of a group that are in the set `waiting` on their large tables.
    #[inline(never)]
    pub(super) fn run_group(self, call: &Call<'_>, last: &Step, waiting: u64) {
        let (state, mut left) = (self.state, waiting);
        while left != 0 {
            let step = &state.schedule.steps[last.group + left.trailing_zeros() as usize];
            for table in step.tables.iter().map(|&table| usize::from(table)) {
                if state.tables[table].len() >= LARGE {
                    let mut job = state.job(step, table);
                    // The first of the job's waiting steps runs it for them all.
                    if job.set & waiting & (step.bit() - 1) == 0 {
                        job.run(self, call, waiting, state.timers.on.get());
                    }
                }
            }
            left &= left - 1;
        }
    }
}
