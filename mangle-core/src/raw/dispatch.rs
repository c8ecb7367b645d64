//! Runs systems: those of a stage, and the receivers of an event.

use std::any::TypeId;
use std::cell::Cell;
use std::ops::{ControlFlow, Range};

use super::batch::Batch;
use super::cursor::Manner;
use crate::matching::record::{Condition, Record};
use crate::matching::schedule::Step;
use crate::state::State;
use crate::{AnyEvent, BoxError, Error, MAX_EVENT_DEPTH, Stage, SystemResult};

/// How many rows row-local systems take turns on: few enough to stay in the first-level cache.
pub(crate) const BLOCK_ROWS: usize = 512;

/// The right to run systems: while it exists, no field and no extra data is borrowed.
#[derive(Clone, Copy)]
pub(crate) struct Dispatcher<'a> {
    state: &'a State,
}

impl<'a> Dispatcher<'a> {
    #[inline]
    pub(crate) fn new(state: &'a mut State) -> Self {
        Self { state }
    }

    /// # Safety
    ///
    /// No field and no extra data is reached in any other way while this is in use.
    #[inline]
    pub(crate) unsafe fn lent(state: &'a State) -> Self {
        Self { state }
    }

    pub(crate) fn run_stage(self, stage: Stage) -> Result<(), Error> {
        let mut steps = self.state.schedule.stages[stage as usize];
        while let [step, rest @ ..] = steps {
            if step.group > 1 && self.state.uses_blocks() {
                let (group, rest) = steps.split_at(step.group);
                self.run_in_blocks(group);
                steps = rest;
            } else {
                self.run_step(step, None, None)?;
                steps = rest;
            }
        }
        Ok(())
    }

    /// Runs every receiver of an event.
    pub(crate) fn deliver(self, event: &AnyEvent) -> Result<(), Error> {
        let state = self.state;
        if state.depth.get() == MAX_EVENT_DEPTH && state.too_deep.get().is_none() {
            state.too_deep.set(Some(event.type_name()));
        }
        self.check_depth()?;
        let row = match event.target().map(|handle| state.locate(handle.raw)) {
            Some(None) => return Ok(()),
            target => target.flatten(),
        };
        let _deeper = Deeper::new(&state.depth);
        for step in state.schedule.receivers.iter().filter(|step| hears(step, event.id)) {
            self.run_step(step, Some(event), row)?;
        }
        Ok(())
    }

    /// Once events have nested too deeply the whole call fails, even if a receiver ignores its
    /// error: going on could take exponential time.
    #[inline]
    pub(crate) fn check_depth(self) -> Result<(), Error> {
        self.state.too_deep.get().map_or(Ok(()), |event| Err(Error::EventDepth { event }))
    }

    /// `row` is the table and row that a targeted event is for.
    #[inline(always)]
    fn run_step(
        self,
        step: &Step,
        event: Option<&AnyEvent>,
        row: Option<(usize, usize)>,
    ) -> Result<(), Error> {
        let record = step.record;
        if step.gated && !self.is_open(step) {
            return Ok(());
        }
        let outbox = record.traits.acts.then(|| self.state.frame.outbox());
        if let Err(source) = self.run_matches(record, event, row) {
            return Err(Error::of_system(record.info.name(), source));
        }
        match outbox {
            Some(outbox) => {
                self.check_depth().and_then(|()| outbox.deliver(|event| self.deliver(event)))
            }
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn run_matches(
        self,
        record: &'static Record,
        event: Option<&AnyEvent>,
        row: Option<(usize, usize)>,
    ) -> SystemResult {
        let mut batch = Batch { event, ..self.batch(record) };
        if !record.traits.per_match {
            // SAFETY: a system that runs once binds no field, and nothing is borrowed.
            return unsafe { (record.kernels.general)(&batch) };
        }
        if let Some((table, row)) = row {
            return self.run_rows(record, &mut batch, table, row..row + 1);
        }
        for &table in record.plan.tables {
            let len = self.state.tables[usize::from(table)].len();
            #[cfg(feature = "parallel")]
            if record.traits.splits && len >= super::parallel::MIN_ROWS {
                self.run_split(record, batch, table.into());
                continue;
            }
            if len > 0 {
                self.run_rows(record, &mut batch, table.into(), 0..len)?;
            }
        }
        Ok(())
    }

    /// A system with a context may detach parts, whose types need not be `Send`. So its parts are
    /// left to this thread.
    #[cfg(feature = "parallel")]
    #[inline(never)]
    fn run_split(self, record: &Record, mut batch: Batch<'_>, table: usize) {
        let (state, rows) = (self.state, 0..self.state.tables[table].len());
        let run = |rows, turn: &super::parallel::Turn<'_>| {
            let mut batch = Batch { turn: Some(turn), ..batch };
            batch.aim(table, rows);
            // SAFETY: as in `run_rows`.
            let outcome = unsafe { batch.visit_rows(self.caller(record)) };
            debug_assert!(outcome.is_continue(), "a parallel system can't fail");
            if !record.traits.acts {
                // SAFETY: as in `run_rows`.
                _ = unsafe { batch.visit_owned(table, manner(record), self.caller(record)) };
            }
        };
        // SAFETY: every parameter is `Threaded`, each chunk has its own rows, and `State::begin`
        // resets the workers with the frame.
        unsafe { state.workers.split(rows.clone(), &state.frame, run) };
        if record.traits.acts {
            batch.aim(table, rows);
            // SAFETY: as in `run_rows`.
            _ = unsafe { batch.visit_owned(table, manner(record), self.caller(record)) };
        }
    }

    /// Takes each table through all the systems, a block at a time. Nothing that they do reaches
    /// beyond one row, so every field ends as if they had run one after another.
    fn run_in_blocks(self, group: &[Step]) {
        let open = group.iter().enumerate().filter(|(_, step)| !step.gated || self.is_open(step));
        let open = open.fold(0_u64, |set, (index, _)| set | 1 << index);
        let members = |mut set: u64| {
            std::iter::from_fn(move || {
                let index = set.trailing_zeros() as usize;
                set &= set.wrapping_sub(1);
                Some((index, group.get(index)?.record))
            })
        };
        let run = |record, table, rows| {
            let outcome = self.run_rows(record, &mut self.batch(record), table, rows);
            debug_assert!(outcome.is_ok(), "a row-local system can't fail");
        };
        for (_, record) in members(open) {
            for &table in record.plan.tables {
                if let len @ 1..=BLOCK_ROWS = self.state.tables[usize::from(table)].len() {
                    run(record, table.into(), 0..len);
                }
            }
        }
        for (table, stored) in
            self.state.tables.iter().enumerate().filter(|(_, table)| table.len() > BLOCK_ROWS)
        {
            let here =
                members(open).filter(|(_, record)| record.plan.bindings[table].leads_to_match());
            let here = here.fold(0_u64, |set, (index, _)| set | 1 << index);
            let block = if here.count_ones() > 1 { BLOCK_ROWS } else { stored.len() };
            for start in (0..stored.len()).step_by(block) {
                members(here).for_each(|(_, record)| {
                    run(record, table, start..stored.len().min(start + block))
                });
            }
        }
    }

    #[inline(always)]
    fn batch(self, record: &'static Record) -> Batch<'a> {
        Batch { record: Some(record), ..Batch::once(self.state, record.plan.bindings) }
    }

    /// The rows must exist.
    #[inline(always)]
    fn run_rows(
        self,
        record: &Record,
        batch: &mut Batch<'_>,
        table: usize,
        rows: Range<usize>,
    ) -> SystemResult {
        // SAFETY: the record was checked and confirmed when the registry was made, the batch is of
        // its plan, and a dispatcher exists only while nothing is borrowed.
        let outcome =
            unsafe { batch.visit_table(table, rows, manner(record), self.caller(record)) };
        outcome.break_value().map_or(Ok(()), Err)
    }

    /// Runs the right loop on each batch.
    ///
    /// # Safety
    ///
    /// The batches will be of the record's plan, and nothing that they reach borrowed.
    #[inline(always)]
    unsafe fn caller(self, record: &Record) -> impl Fn(&Batch<'_>, bool) -> ControlFlow<BoxError> {
        let (kernels, wide) = (&record.kernels, usize::from(self.state.width.is_wide()));
        move |batch, dense| {
            // SAFETY: promised by the caller.
            let outcome =
                unsafe { (if dense { kernels.dense[wide] } else { kernels.general })(batch) };
            outcome.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        }
    }

    #[inline(never)]
    fn is_open(self, step: &Step) -> bool {
        // SAFETY: conditions were confirmed when the registry was made, and nothing is borrowed.
        let holds = |condition: &Condition| unsafe { self.state.extras.hold(condition) };
        self.state.schedule.roster.reaches(step.schema, &holds)
            && step.conditions.iter().chain(&step.record.condition).all(holds)
    }
}

#[inline(always)]
fn manner(record: &Record) -> Manner {
    Manner { writes: true, one_by_one: record.traits.acts, lends: record.traits.lends }
}

#[inline]
pub(crate) fn hears(step: &Step, event: TypeId) -> bool {
    step.event == Some(event) || step.event == Some(TypeId::of::<AnyEvent>())
}

/// Counts one level of nested events, until it is dropped.
struct Deeper<'a>(&'a Cell<usize>);

impl<'a> Deeper<'a> {
    fn new(depth: &'a Cell<usize>) -> Self {
        depth.set(depth.get() + 1);
        Self(depth)
    }
}

impl Drop for Deeper<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}
