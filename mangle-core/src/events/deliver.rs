//! Delivers an event to its receivers.
#![expect(unsafe_code, reason = "calls receivers' loops, which trust their bindings")]

use super::posts::AnyEvent;
use crate::error::{Error, SystemResult};
use crate::handle::AnyHandle;
use crate::run::call::Call;
use crate::run::dispatch::{Dispatcher, failure};
use crate::run::kernel::OnTables;
use crate::run::schedule::Step;

impl Dispatcher<'_> {
    /// Runs every receiver of an event that doesn't travel.
    #[inline]
    pub(crate) fn deliver(self, event: &AnyEvent) -> Result<(), Error> {
        self.deliver_among(event, self.state.schedule.receivers())
    }

    /// Runs only the receivers of the event's exact type, not those of `AnyEvent`, and doesn't log
    /// it. If `rows` is given, receivers with field entries run only on those rows.
    pub(crate) fn notify(self, event: &AnyEvent, rows: Option<&[AnyHandle]>) -> Result<(), Error> {
        let (state, call) = (self.state, &Call::new(self.state, Some(event)));
        for step in state.schedule.receivers().iter().filter(|it| it.event == Some(event.id)) {
            self.run_receiver(step, || match rows.filter(|_| step.system.mode.per_match) {
                Some(rows) => (rows.iter().filter_map(|row| state.locate(row.raw)))
                    .try_for_each(|row| self.run_matches(call, step, Some(row))),
                None => self.run_matches(call, step, None),
            })?;
        }
        Ok(())
    }

    /// Runs those of `receivers` that take the event's type. They must belong to this registry. If
    /// the slice is a constant, the optimiser does the filtering at compile time.
    #[inline(always)]
    pub(crate) fn deliver_among(
        self,
        event: &AnyEvent,
        receivers: &'static [Step],
    ) -> Result<(), Error> {
        let id = event.id;
        self.deliver_to(event, receivers.iter().filter(move |step| step.receives(id)))
    }

    /// Runs `receivers`, which must belong to this registry and take the event's type.
    #[inline(always)]
    pub(super) fn deliver_to(
        self,
        event: &AnyEvent,
        receivers: impl Iterator<Item = &'static Step>,
    ) -> Result<(), Error> {
        // `target` is read before any call, so that the optimiser still knows whether it is `None`.
        let (state, target) = (self.state, event.target());
        self.enter(event)?;
        let row = match target.map(|handle| state.locate(handle.raw)) {
            Some(None) => return Ok(()),
            target => target.flatten(),
        };
        self.run_receivers(event, receivers, row)
    }

    /// Like [`deliver_among`](Self::deliver_among), for a target whose `(table, row)` is known.
    #[inline(always)]
    pub(crate) fn deliver_at(
        self,
        event: &AnyEvent,
        receivers: &'static [Step],
        row: (usize, usize),
    ) -> Result<(), Error> {
        let id = event.id;
        self.enter(event)?;
        self.run_receivers(event, receivers.iter().filter(move |step| step.receives(id)), Some(row))
    }

    #[inline(always)]
    fn run_receivers(
        self,
        event: &AnyEvent,
        receivers: impl Iterator<Item = &'static Step>,
        row: Option<(usize, usize)>,
    ) -> Result<(), Error> {
        let (state, call) = (self.state, Call::new(self.state, Some(event)));
        for step in receivers {
            match step.direct {
                Some(loops) => self.receive_directly(&call, step, loops, row)?,
                None => {
                    let _nested = state.events.nesting.enter_receiver();
                    self.run_step(&call, step, row)?;
                }
            }
        }
        Ok(())
    }

    /// Runs one of this registry's receivers, and leaves its posts undelivered.
    #[inline(always)]
    pub(super) fn run_leaving_posts(
        self,
        call: &Call<'_>,
        step: &Step,
        row: Option<(usize, usize)>,
    ) -> Result<(), Error> {
        match step.direct {
            Some(loops) => self.receive_directly(call, step, loops, row),
            None => self.run_nested(step, || self.run_matches(call, step, row)),
        }
    }

    /// Runs a receiver that needs nothing but its loop. The caller passes in `Step::direct`.
    #[inline(always)]
    fn receive_directly(
        self,
        call: &Call<'_>,
        step: &Step,
        [portable, wide]: [OnTables; 2],
        row: Option<(usize, usize)>,
    ) -> Result<(), Error> {
        // SAFETY: `State::new` checked the plan's types, and nothing is borrowed while a dispatcher
        // exists. A `direct` step matches only rows, with no field inside an `Option`. The tuning
        // has only vectors that the processor has.
        let outcome = unsafe {
            match row {
                None if step.system.mode.row_local && !self.has_small_tables(step) => {
                    self.run_each_table(call, step);
                    Ok(())
                }
                None if self.state.tuning.dense_index() == 1 => {
                    wide(call, step.tables, 0, usize::MAX)
                }
                None => portable(call, step.tables, 0, usize::MAX),
                Some((table, _)) if !step.system.plan.bindings[table].matches => Ok(()),
                Some((table, row)) => portable(call, &[table as u16], row, row + 1),
            }
        };
        outcome.map_err(|error| failure(step, error))
    }

    /// Starts an event's delivery: logs it if logging is on, and fails if it nests too deeply.
    #[inline(always)]
    pub(crate) fn enter(self, event: &AnyEvent) -> Result<(), Error> {
        // Unless the closure is inlined, every event must be written to memory for it.
        self.state.events.nesting.admit(
            event,
            #[inline(always)]
            || {
                #[cfg(feature = "scene")]
                self.state.log_event(event.as_any(), event.type_name(), event.target());
            },
        )
    }

    /// Runs a receiver on the matches that `run` picks, and then delivers its posts.
    pub(super) fn run_receiver(
        self,
        step: &Step,
        run: impl FnOnce() -> SystemResult,
    ) -> Result<(), Error> {
        let _nested = self.state.events.nesting.enter_receiver();
        self.run_posting(step, run)
    }

    /// Like [`run_receiver`](Self::run_receiver), but leaves the posts undelivered.
    #[inline(always)]
    pub(super) fn run_nested(
        self,
        step: &Step,
        run: impl FnOnce() -> SystemResult,
    ) -> Result<(), Error> {
        let _nested = self.state.events.nesting.enter_receiver();
        self.run_if_allowed(step, run)
    }
}
