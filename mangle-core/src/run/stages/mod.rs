//! Runs the steps of a stage.
//!
//! A step runs at once on its small tables. If it is in a group (see `Step::group`), its large tables
//! wait for the group's last step, and `large/` then runs the whole group on each.
#![expect(unsafe_code, reason = "calls systems' loops, which trust their bindings")]

mod paused;
mod unrolled;

use super::call::Call;
use super::dispatch::{Dispatcher, failure, infallible};
use super::large::LARGE;
use super::schedule::Step;
use super::stage::Stage;
use super::state::{State, TypedState};
use super::time::Delta;
use crate::api::schema::Schema;
use crate::error::Error;

impl<R: Schema> TypedState<R> {
    /// Runs the systems of a stage, and then flushes.
    #[inline]
    pub(crate) fn run_stage(&mut self, stage: Stage, delta: Delta) -> Result<(), Error> {
        (self.time.delta, self.time.stage) = (delta, stage);
        match const { &unrolled::stages::<R>() }[stage as usize] {
            Some(run) if !self.timers.on.get() && self.tuning.dense_index() == unrolled::COPY => {
                let dispatcher = Dispatcher::new(self);
                // SAFETY: the registry's schema is `R`, and the guard checks for the instructions.
                unsafe { run(dispatcher, &Call::new(dispatcher.state, None), 0) }?;
                self.end_stage()
            }
            _ => self.run_steps(stage),
        }
    }
}

impl State {
    /// Like `run_stage`, as a loop. Times each system if timing is on.
    #[inline(never)]
    pub(crate) fn run_steps(&mut self, stage: Stage) -> Result<(), Error> {
        self.time.stage = stage;
        let dispatcher @ Dispatcher { state, .. } = Dispatcher::new(self);
        let (call, mut waiting) = (&Call::new(state, None), 0);
        for step in state.schedule.list(stage as usize) {
            let start = state.timers.start();
            // SAFETY: the step and the index both come from this registry.
            unsafe { dispatcher.begin_step(call, step, state.tuning.dense_index(), &mut waiting) }?;
            start.inspect(|start| state.timers.add(step, start.elapsed()));
            dispatcher.end_step(call, step, &mut waiting);
        }
        let start = self.timers.start();
        self.end_stage()?;
        start.inspect(|start| self.timers.add_flush(stage, start.elapsed()));
        Ok(())
    }
}

impl Dispatcher<'_> {
    /// Runs a step of a stage. If it leaves large tables for later, it joins the set `waiting`.
    ///
    /// # Safety
    ///
    /// `step` belongs to this registry, and `copy` is its `dense_index`.
    #[inline(always)]
    unsafe fn begin_step(
        self,
        call: &Call<'_>,
        step: &Step,
        copy: usize,
        waiting: &mut u64,
    ) -> Result<(), Error> {
        let mode = &step.system.mode;
        // SAFETY: `State::new` checked the plan's types, and nothing is borrowed while a dispatcher
        // exists. A `direct` step matches only rows, with no field inside an `Option`.
        unsafe {
            match &step.direct {
                // The bound on the rows lets the optimiser leave out the loop for long columns, and
                // a new `Call` lets it see that the state is the one that it has just checked.
                Some(dense) if mode.row_local && self.has_small_tables(step) => {
                    infallible(dense[copy](
                        &Call::new(self.state, None),
                        step.tables,
                        0,
                        LARGE - 1,
                    ));
                }
                _ if mode.row_local => {
                    // Keeps the code for small tables together. A large table's work dwarfs a jump.
                    std::hint::cold_path();
                    *waiting |= self.begin_row_local(call, step);
                }
                Some(dense) => dense[copy](call, step.tables, 0, usize::MAX)
                    .map_err(|error| failure(step, error))?,
                None => self.run_step(call, step, None)?,
            }
        }
        Ok(())
    }

    /// Returns the step's bit if it has left large tables for the end of its group, or else 0.
    #[inline(never)]
    fn begin_row_local(self, call: &Call<'_>, step: &Step) -> u64 {
        let mut waiting = 0;
        if step.is_conditional && !self.conditions_hold(step) {
            return waiting;
        } else if !self.state.is_interleaved(step) {
            self.run_each_table(call, step);
            return waiting;
        }
        for table in step.tables.iter().map(|&table| usize::from(table)) {
            match self.state.tables[table].len() {
                0 => {}
                LARGE.. => waiting = step.bit(),
                len => infallible(self.run_table(call, step.system, table, 0..len)),
            }
        }
        waiting
    }

    /// Runs a row-local step that isn't interleaved, whose conditions hold, on all its matches.
    #[inline(never)]
    pub(crate) fn run_each_table(self, call: &Call<'_>, step: &Step) {
        infallible(self.run_matches(call, step, None));
    }

    #[inline(always)]
    fn end_step(self, call: &Call<'_>, step: &Step, waiting: &mut u64) {
        if step.ends_group() && *waiting != 0 {
            self.run_group(call, step, std::mem::take(waiting));
        }
    }
}
