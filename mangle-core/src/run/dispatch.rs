//! Runs the systems of a stage, and any one system on its matches.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::ops::Range;
use std::time::Instant;

use super::call::Call;
use super::parts::cursor::WalkMode;
use super::record::{Condition, Record};
use super::schedule::Step;
use super::stage::Stage;
use super::stages::fused::Fused;
use super::stages::{fused, unrolled};
use super::state::{OwnState, State};
use crate::api::schema::Schema;
use crate::error::{BoxError, Error, SystemResult};
#[cfg(feature = "scene")]
pub(crate) use crate::events::deliver::LOGGING;
use crate::storage::table::Table;

/// How many rows row-local systems take turns on: few enough to stay in the first-level cache.
pub(crate) const BLOCK_ROWS: usize = 512;

/// A table with more rows than this comes from main memory. In short blocks, fetching the next
/// overlaps the work on this one.
const CACHED_ROWS: usize = 1 << 17;
const UNCACHED_BLOCK_ROWS: usize = 128;

/// The right to run systems: while it exists, no field and no extra data is borrowed.
#[derive(Clone, Copy)]
pub(crate) struct Dispatcher<'a> {
    pub(crate) state: &'a State,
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

    pub(crate) fn state(self) -> &'a State {
        self.state
    }

    /// Runs the systems of a stage.
    #[inline(always)]
    pub(crate) fn run_stage<R: Schema>(
        state: &'a mut OwnState<R>,
        stage: Stage,
    ) -> Result<(), Error> {
        let this = Self::new(state);
        let (state, call) = (this.state, &Call::new(this.state, None));
        match const { &unrolled::stages::<R>() }[stage as usize] {
            // SAFETY: the state is of `R`, and its width is checked.
            Some(run) if state.width.is_wide() && !state.uses_blocks() => unsafe {
                run(this, call)
            },
            _ => this.run_steps(call, stage, const { &fused::stages::<R>() }[stage as usize]()),
        }
    }

    fn run_steps(self, call: &Call<'_>, stage: Stage, fused: &fused::OfStage) -> Result<(), Error> {
        let all = self.state.schedule.list(stage as usize);
        let mut steps = all;
        while let [step, rest @ ..] = steps {
            if step.group > 1 && self.state.uses_blocks() {
                let start = all.len() - steps.len();
                let group;
                (group, steps) = steps.split_at(step.group);
                let fused = fused.iter().map_while(Option::as_ref);
                self.run_in_blocks(call, group, fused.filter(|fused| fused.group == start));
            } else {
                // SAFETY: the step and the width are this registry's.
                unsafe { self.run_whole(call, step, self.state.width.is_wide()) }?;
                steps = rest;
            }
        }
        Ok(())
    }

    /// Runs the systems of a stage one by one, and if they are timed, notes how long each takes.
    #[cold]
    pub(crate) fn run_one_by_one(self, stage: Stage) -> Result<(), Error> {
        let call = &Call::new(self.state, None);
        for (index, step) in self.state.schedule.list(stage as usize).iter().enumerate() {
            let start = self.state.timers.on.get().then(Instant::now);
            // SAFETY: the step and the width are this registry's.
            unsafe { self.run_whole(call, step, self.state.width.is_wide()) }?;
            start.inspect(|&start| self.state.timers.of_step(stage, index).add_since(start));
        }
        Ok(())
    }

    /// Runs a system on all its matches.
    ///
    /// # Safety
    ///
    /// The step is this registry's, and `wide` is set only if its width is.
    #[inline(always)]
    pub(crate) unsafe fn run_whole(
        self,
        call: &Call<'_>,
        step: &Step,
        wide: bool,
    ) -> Result<(), Error> {
        let Some(dense) = &step.direct else { return self.run_step(call, step, None) };
        // SAFETY: see `run_rows`; a direct step's tables are all dense.
        unsafe { dense[usize::from(wide)](call, step.tables, 0, usize::MAX) }
            .map_err(|error| failure(step, error))
    }

    /// Once events have passed a limit the whole call fails, even if a receiver ignores its error:
    /// going on could take exponential time.
    #[inline(always)]
    pub(crate) fn check_overrun(self) -> Result<(), Error> {
        match self.state.overrun.get() {
            None => Ok(()),
            Some((event, overrun)) => Err(Error::of_overrun(event, overrun)),
        }
    }

    #[inline(always)]
    fn wide(self) -> usize {
        self.state.width.is_wide().into()
    }

    /// `row` is the table and row that a targeted event is for.
    pub(crate) fn run_step(
        self,
        call: &Call<'_>,
        step: &Step,
        row: Option<(usize, usize)>,
    ) -> Result<(), Error> {
        self.run_posting(step, || self.run_matches(call, step.record, row))
    }

    #[inline(always)]
    pub(crate) fn run_posting(
        self,
        step: &Step,
        run: impl FnOnce() -> SystemResult,
    ) -> Result<(), Error> {
        let outbox = self.state.frame.outbox();
        self.run_if_open(step, run)?;
        self.deliver_posts(outbox)
    }

    #[inline(always)]
    pub(crate) fn run_if_open(
        self,
        step: &Step,
        run: impl FnOnce() -> SystemResult,
    ) -> Result<(), Error> {
        if step.gated && !self.is_open(step) {
            return Ok(());
        }
        self.state.unsettled.set(true);
        self.state.revision.touch();
        let _writes = self.state.revision.touch_on_drop();
        run().map_err(|error| failure(step, error))?;
        self.check_overrun()
    }

    #[inline(always)]
    pub(crate) fn run_matches(
        self,
        call: &Call<'_>,
        record: &'static Record,
        row: Option<(usize, usize)>,
    ) -> SystemResult {
        if !record.traits.per_match {
            // SAFETY: a system that runs once binds no field, and nothing is borrowed.
            return unsafe { (record.kernels.general)(&call.batch(record)) };
        }
        if let Some((table, row)) = row {
            return self.run_table(call, record, table, row..row + 1);
        }
        for table in record.plan.tables.iter().map(|&table| usize::from(table)) {
            match self.state.tables[table].len() {
                0 => {}
                #[cfg(feature = "parallel")]
                super::threads::MIN_ROWS..
                    if record.traits.splits && !self.state.workers.are_held_back() =>
                {
                    self.run_split(call, record, table)
                }
                len => self.run_table(call, record, table, 0..len)?,
            }
        }
        Ok(())
    }

    /// A system with a context may detach parts, whose types need not be `Send`. So its parts are
    /// left to this thread.
    #[cfg(feature = "parallel")]
    #[inline(never)]
    fn run_split(self, call: &Call<'_>, record: &'static Record, table: usize) {
        let rows = 0..self.state.tables[table].len();
        let run = |rows, turn: &super::threads::Turn<'_>| {
            let call = &Call { turn: Some(turn), ..*call };
            infallible(match record.traits.acts {
                true => self.run_rows(call, record, table, rows),
                false => self.run_table(call, record, table, rows),
            });
        };
        // SAFETY: every parameter is `Threaded`, each chunk has its own rows, no lender is
        // interrupted, and `State::begin` resets the workers with the frame.
        unsafe {
            self.state.workers.split(rows.clone(), &self.state.frame, record.traits.acts, run)
        };
        if record.traits.acts {
            infallible(self.run_parts(call, record, table, rows));
        }
    }

    /// Takes each table through all the systems, a block at a time. Nothing that they do reaches
    /// beyond one row, so every field ends as if they had run one after another.
    fn run_in_blocks<'f>(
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
        let open = set_of(&|step| !step.gated || self.is_open(step));
        for record in members(open).map(|index| group[index].record) {
            for table in record.plan.tables.iter().map(|&table| usize::from(table)) {
                if let len @ 1..=BLOCK_ROWS = self.state.tables[table].len() {
                    infallible(self.run_table(call, record, table, 0..len));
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
            let here = open & set_of(&|step| step.record.plan.bindings[table].leads_to_match());
            let fused = fused.clone().filter(|fused| {
                fused.table == table && fused.set & !here == 0 && self.state.width.is_wide()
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
                    _ => infallible(self.run_table(call, group[index].record, table, start..end)),
                }
            }
        }
    }

    /// Runs a system on some rows that exist, and then on what they own.
    #[inline(always)]
    pub(crate) fn run_table(
        self,
        call: &Call<'_>,
        record: &'static Record,
        table: usize,
        rows: Range<usize>,
    ) -> SystemResult {
        self.run_rows(call, record, table, rows.clone())?;
        self.run_parts(call, record, table, rows)
    }

    #[inline(always)]
    pub(crate) fn run_rows(
        self,
        call: &Call<'_>,
        record: &'static Record,
        table: usize,
        rows: Range<usize>,
    ) -> SystemResult {
        let binding = &record.plan.bindings[table];
        // SAFETY: the record was checked and confirmed when the registry was made, the loop is the
        // one for this binding, and a dispatcher exists only while nothing is borrowed.
        unsafe {
            match &record.kernels.dense {
                _ if !binding.matches => Ok(()),
                Some(dense) if binding.stand_ins == 0 => {
                    dense[self.wide()](call, &[table as u16], rows.start, rows.end)
                }
                _ => {
                    let mut batch = call.batch(record);
                    batch.aim(table, rows);
                    (record.kernels.general)(&batch)
                }
            }
        }
    }

    #[inline(always)]
    fn run_parts(
        self,
        call: &Call<'_>,
        record: &'static Record,
        table: usize,
        rows: Range<usize>,
    ) -> SystemResult {
        // SAFETY: as in `run_rows`.
        unsafe {
            match record.kernels.parts {
                _ if !record.plan.bindings[table].descends => Ok(()),
                // Only a cursor can tell the walks that it has interrupted what it detaches.
                Some(parts) if !record.traits.acts || call.cursors().is_idle() => {
                    parts(call, table, rows)
                }
                _ => {
                    let mut batch = call.batch(record);
                    batch.aim(table, rows);
                    batch.visit_parts(table, WalkMode::of(record), |batch| {
                        (record.kernels.general)(batch)
                    })
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn is_open(self, step: &Step) -> bool {
        // SAFETY: the step is this registry's, and nothing is borrowed.
        unsafe { self.state.is_open(step) }
    }
}

impl State {
    /// # Safety
    ///
    /// The step is this registry's, and no extra data is mutably borrowed.
    #[inline(never)]
    pub(crate) unsafe fn is_open(&self, step: &Step) -> bool {
        // SAFETY: conditions were confirmed when the registry was made, and the caller promises the rest.
        let holds = |condition: &Condition| unsafe { self.extras.hold(condition) };
        (self.schedule.system_list.reaches(step.schema, &holds) || step.follows_saves())
            && step.conditions.iter().chain(&step.record.condition).all(holds)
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

#[cold]
pub(crate) fn failure(step: &Step, error: BoxError) -> Error {
    Error::of_system(step.record.info.name(), error)
}

#[inline(always)]
fn infallible(outcome: SystemResult) {
    assert!(outcome.is_ok(), "row-local and parallel systems return nothing");
}
