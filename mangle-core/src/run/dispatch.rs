//! Runs one system on its matches.
#![expect(unsafe_code, reason = "calls systems' loops, which trust their bindings")]

use std::ops::Range;

use super::bound_system::{BoundSystem, Condition};
use super::call::Call;
use super::large::LARGE;
use super::parts::cursor::WalkMode;
use super::schedule::Step;
use super::state::State;
#[cfg(feature = "parallel")]
use super::threads;
use crate::error::{BoxError, Error, SystemResult};

/// Runs systems. A dispatcher is proof that no field and no extra data is borrowed.
#[derive(Clone, Copy)]
pub(crate) struct Dispatcher<'a> {
    pub(crate) state: &'a State,
    /// Keeps other modules from building a dispatcher out of any `&State`.
    _private: (),
}

impl<'a> Dispatcher<'a> {
    #[inline]
    pub(crate) fn new(state: &'a mut State) -> Self {
        Self { state, _private: () }
    }

    /// # Safety
    ///
    /// No field and no extra data is accessed in any other way while the dispatcher is in use.
    #[inline]
    pub(crate) unsafe fn new_unchecked(state: &'a State) -> Self {
        Self { state, _private: () }
    }

    /// Whether no table of the step is large.
    ///
    /// # Safety
    ///
    /// `step` belongs to this registry.
    #[inline(always)]
    pub(crate) unsafe fn has_small_tables(self, step: &Step) -> bool {
        let (mut tables, mut lens) = (step.tables, 0);
        while let [table, rest @ ..] = tables {
            // SAFETY: a plan's tables are those of its registry.
            lens |= unsafe { (*self.state.tables.as_ptr().add(*table as usize)).len() };
            tables = rest;
        }
        const { assert!(LARGE.is_power_of_two()) };
        lens < LARGE
    }

    /// Runs a step and delivers its posts. `row` is the `(table, row)` that an event targets.
    pub(crate) fn run_step(
        self,
        call: &Call<'_>,
        step: &Step,
        row: Option<(usize, usize)>,
    ) -> Result<(), Error> {
        self.run_posting(step, || self.run_matches(call, step, row))
    }

    /// Calls `run` if the step's conditions hold, and then delivers what the system posted.
    #[inline(always)]
    pub(crate) fn run_posting(
        self,
        step: &Step,
        run: impl FnOnce() -> SystemResult,
    ) -> Result<(), Error> {
        let outbox = self.state.events.posts.outbox();
        self.run_if_allowed(step, run)?;
        self.deliver_posts(outbox)
    }

    /// Calls `run` if the step's conditions hold, and leaves the system's posts undelivered.
    #[inline(always)]
    pub(crate) fn run_if_allowed(
        self,
        step: &Step,
        run: impl FnOnce() -> SystemResult,
    ) -> Result<(), Error> {
        if step.is_conditional && !self.conditions_hold(step) {
            return Ok(());
        }
        self.state.leftovers.mark();
        self.state.revision.touch();
        let _writes = self.state.revision.touch_on_drop();
        run().map_err(|error| failure(step, error))?;
        self.state.events.nesting.check_overrun()
    }

    /// Runs a step on the matches in one `(table, row)`, or on all matches if `row` is `None`.
    /// With `None`, the step must not be interleaved with others.
    #[inline(always)]
    pub(crate) fn run_matches(
        self,
        call: &Call<'_>,
        step: &Step,
        row: Option<(usize, usize)>,
    ) -> SystemResult {
        let system = step.system;
        if !system.mode.per_match {
            // SAFETY: a system that runs once binds no field, and nothing is borrowed.
            return unsafe { (system.kernels.general)(&call.batch(system)) };
        }
        if let Some((table, row)) = row {
            return self.run_table(call, system, table, row..row + 1);
        }
        for table in system.plan.tables.iter().map(|&table| usize::from(table)) {
            match self.state.tables[table].len() {
                0 => {}
                LARGE.. if system.mode.row_local => self.run_alone(call, step, table),
                #[cfg(feature = "parallel")]
                len if self.must_split(system, len) => self.run_split(call, system, table),
                len => self.run_table(call, system, table, 0..len)?,
            }
        }
        Ok(())
    }

    /// Whether a table of this length goes to threads because the system is `parallel`.
    #[cfg(feature = "parallel")]
    #[inline(always)]
    pub(super) fn must_split(self, system: &BoundSystem, len: usize) -> bool {
        system.mode.is_parallel
            && len >= super::large::MIN_PARALLEL_ROWS
            && !self.state.workers.held_back.get()
    }

    /// Splits a table over threads. A system with a context may detach parts, whose types need not
    /// be `Send`, so such a system visits the parts on the calling thread.
    #[cfg(feature = "parallel")]
    #[inline(never)]
    fn run_split(self, call: &Call<'_>, system: &'static BoundSystem, table: usize) {
        let rows = 0..self.state.tables[table].len();
        let run = |call: &Call<'_>, rows| {
            infallible(match system.mode.has_context {
                true => self.run_rows(call, system, table, rows),
                false => self.run_table(call, system, table, rows),
            });
        };
        // SAFETY: every parameter is `Threaded`, and each chunk has its own rows. No outer system
        // is paused, since that sets `held_back`.
        unsafe { threads::split(call, rows.clone(), threads::Grain::FINE, &run) };
        if system.mode.has_context {
            infallible(self.run_parts(call, system, table, rows));
        }
    }

    /// Runs a system on a range of existing rows, and then on their parts.
    #[inline(always)]
    pub(crate) fn run_table(
        self,
        call: &Call<'_>,
        system: &'static BoundSystem,
        table: usize,
        rows: Range<usize>,
    ) -> SystemResult {
        self.run_rows(call, system, table, rows.clone())?;
        self.run_parts(call, system, table, rows)
    }

    /// Runs a system on a range of existing rows, but not on their parts.
    #[inline(always)]
    pub(crate) fn run_rows(
        self,
        call: &Call<'_>,
        system: &'static BoundSystem,
        table: usize,
        rows: Range<usize>,
    ) -> SystemResult {
        let binding = &system.plan.bindings[table];
        // SAFETY: `State::new` checked the plan's types, and nothing is borrowed while a dispatcher
        // exists. The dense loop is used only for rows with no entry bound inside an `Option`.
        unsafe {
            match &system.kernels.dense {
                _ if !binding.matches => Ok(()),
                Some(dense) if binding.in_options == 0 => dense[self.state.tuning.dense_index()](
                    call,
                    &[table as u16],
                    rows.start,
                    rows.end,
                ),
                _ => {
                    let mut batch = call.batch(system);
                    batch.set_rows(table, rows);
                    (system.kernels.general)(&batch)
                }
            }
        }
    }

    /// Runs a system on the parts of a range of existing rows.
    #[inline(always)]
    pub(super) fn run_parts(
        self,
        call: &Call<'_>,
        system: &'static BoundSystem,
        table: usize,
        rows: Range<usize>,
    ) -> SystemResult {
        // SAFETY: the rows exist, `State::new` checked the plan's types, and nothing is borrowed.
        // The compiled walk runs only if the system can't detach, or no cursor is in use.
        unsafe {
            match system.kernels.parts {
                _ if !system.plan.bindings[table].descends => Ok(()),
                // A system with a context may detach parts, which shifts the indices that paused
                // cursors hold. The compiled walk can't correct those indices, but a cursor can.
                Some(parts) if !system.mode.has_context || call.cursors().is_idle() => {
                    parts(call, table, rows)
                }
                _ => {
                    let mut batch = call.batch(system);
                    batch.set_rows(table, rows);
                    batch.visit_parts(table, WalkMode::of(system), |batch| {
                        (system.kernels.general)(batch)
                    })
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn conditions_hold(self, step: &Step) -> bool {
        // SAFETY: the step is this registry's, and nothing is borrowed.
        unsafe { self.state.conditions_hold(step) }
    }
}

impl State {
    /// Whether the `when` conditions of the step, its groups and its plugin allow it to run.
    ///
    /// # Safety
    ///
    /// The step is this registry's, and no extra data is mutably borrowed.
    #[inline(never)]
    pub(crate) unsafe fn conditions_hold(&self, step: &Step) -> bool {
        // SAFETY: `State::new` checked the conditions' types, and the caller promises the rest.
        let holds = |condition: &Condition| unsafe { self.extras.condition_holds(condition) };
        (self.schedule.system_list.reaches(step.schema, &holds) || step.ignores_plugin_conditions())
            && step.conditions.iter().chain(step.system.conditions()).all(holds)
    }
}

#[cold]
pub(crate) fn failure(step: &Step, error: BoxError) -> Error {
    Error::of_system(step.system.info.name(), error)
}

#[inline(always)]
pub(super) fn infallible(outcome: SystemResult) {
    assert!(outcome.is_ok(), "row-local and parallel systems return nothing");
}
