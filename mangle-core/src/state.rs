//! Everything in a registry, without its schema's type, and the flush that changes it.

use std::any::{Any, TypeId, type_name};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::handle::RawHandle;
use crate::matching::late::LatePlans;
use crate::matching::model::Model;
use crate::matching::schedule::{Schedule, Step};
use crate::raw::cursor::Cursors;
use crate::raw::dispatch::{BLOCK_ROWS, Dispatcher, hears};
use crate::raw::extras::Extras;
use crate::raw::kernel::Width;
use crate::raw::posts::Frame;
use crate::raw::queue::{Next, Queue};
use crate::raw::table::Table;
use crate::{Added, AnyEvent, AnyHandle, Delta, Dropped, Error, MAX_EVENT_DEPTH, Stage};

/// How many rows the receivers of one flush may append, beyond a multiple of the work it began with.
const CHAINED_APPENDS: usize = 1 << 20;
const CHAINED_APPENDS_FOR_EACH: usize = 64;

pub(crate) struct State {
    pub(crate) model: &'static Model,
    pub(crate) schedule: &'static Schedule,
    /// The schema.
    pub(crate) host: TypeId,
    pub(crate) tables: Box<[Table]>,
    pub(crate) extras: Extras,
    pub(crate) queue: Queue,
    pub(crate) frame: Frame,
    /// After `frame`, whose posts may lie in the workers' arenas.
    #[cfg(feature = "parallel")]
    pub(crate) workers: crate::raw::parallel::Workers,
    pub(crate) cursors: Cursors,
    pub(crate) late_plans: LatePlans,
    pub(crate) delta: Delta,
    /// How many events are being delivered, one inside another.
    pub(crate) depth: Cell<usize>,
    /// The event that went past the limit, for the rest of the outside call.
    pub(crate) too_deep: Cell<Option<&'static str>>,
    pub(crate) exit_requested: Cell<bool>,
    pub(crate) width: Width,
    pub(crate) blocks_allowed: bool,
    /// Whether any table has ever had more rows than one block.
    pub(crate) has_large_table: bool,
}

impl State {
    /// The schedule must have passed the checks.
    pub(crate) fn new(
        model: &'static Model,
        schedule: &'static Schedule,
        extra: Box<dyn Any>,
    ) -> Self {
        model.confirm_keys();
        let steps = schedule.stages.iter().copied().flatten().chain(schedule.receivers);
        steps.for_each(|step| step.record.confirm(model));
        schedule
            .roster
            .each_condition(&mut |condition| condition.place.confirm(model, &condition.when.want));

        let tables = model.tables.iter().enumerate().map(|(index, stored)| {
            let listens = |event| {
                let reaches = |step: &Step| {
                    !step.record.traits.per_match
                        || step.record.plan.bindings[index].leads_to_match()
                };
                schedule.receivers.iter().any(|step| hears(step, event) && reaches(step))
            };
            let mut table = Table::new(index, &model.shapes[index], stored);
            table.hears_added = listens(TypeId::of::<Added>());
            table.hears_dropped = listens(TypeId::of::<Dropped>());
            table
        });
        Self {
            model,
            schedule,
            host: model.host.label.id,
            tables: tables.collect(),
            extras: Extras::new(model, extra),
            queue: Queue::default(),
            frame: Frame::default(),
            #[cfg(feature = "parallel")]
            workers: Default::default(),
            cursors: Cursors::default(),
            late_plans: LatePlans::default(),
            delta: Delta::default(),
            depth: Cell::new(0),
            too_deep: Cell::new(None),
            exit_requested: Cell::new(false),
            width: Width::widest(),
            blocks_allowed: true,
            has_large_table: false,
        }
    }

    /// The table and row of a live handle.
    #[inline]
    pub(crate) fn locate(&self, handle: RawHandle) -> Option<(usize, usize)> {
        Some((handle.table(), self.tables.get(handle.table())?.row(handle)?))
    }

    #[inline]
    pub(crate) fn is_dropping(&self, AnyHandle { raw, .. }: AnyHandle) -> bool {
        self.tables.get(raw.table()).is_some_and(|table| table.is_dropping(raw))
    }

    #[inline]
    pub(crate) fn drop_deferred(&self, AnyHandle { raw, .. }: AnyHandle) -> bool {
        let table = self.tables.get(raw.table());
        let first = table.is_some_and(|table| table.slots.borrow_mut().mark_dropping(raw));
        if first {
            self.queue.drop_row(raw);
        }
        first
    }

    #[inline]
    pub(crate) fn uses_blocks(&self) -> bool {
        self.blocks_allowed && self.has_large_table
    }

    /// Must follow every growth of a table.
    #[inline]
    pub(crate) fn note_growth(&mut self, table: usize) {
        self.has_large_table |= self.tables[table].len() > BLOCK_ROWS;
    }

    /// Starts a call from outside.
    #[inline]
    pub(crate) fn begin(&mut self) {
        self.frame.reset();
        #[cfg(feature = "parallel")]
        self.workers.reset();
        self.too_deep.set(None);
        self.delta = Delta::default();
    }

    #[inline]
    pub(crate) fn run_stage(&mut self, stage: Stage, delta: Delta) -> Result<(), Error> {
        if self.schedule.stages[stage as usize].is_empty() {
            return Ok(());
        }
        self.delta = delta;
        Dispatcher::new(self).run_stage(stage)?;
        self.flush()
    }

    /// Carries out the queued work, in order, with what its receivers add to it.
    #[inline]
    pub(crate) fn flush(&mut self) -> Result<(), Error> {
        if self.queue.len() == 0 { Ok(()) } else { self.flush_queued() }
    }

    fn flush_queued(&mut self) -> Result<(), Error> {
        // A chain of drops must end, since it uses up rows. So only appends are counted.
        let mut appends_left =
            CHAINED_APPENDS + CHAINED_APPENDS_FOR_EACH.saturating_mul(self.queue.len());
        let mut rounds_left = MAX_EVENT_DEPTH;
        while self.queue.len() > 0 {
            let mut appended = false;
            for _ in 0..self.queue.len() {
                match self.queue.front() {
                    Some(Next::Append(handle)) if appends_left == 0 || rounds_left == 0 => {
                        return Err(self.stop_endless_appends(handle));
                    }
                    Some(Next::Append(handle)) => {
                        (appended, appends_left) = (true, appends_left - 1);
                        self.queue.pop_front(&mut self.tables, false);
                        self.note_growth(handle.table());
                        self.announce_added(handle)?;
                    }
                    Some(Next::Drop(handle)) => {
                        // It stays queued meanwhile, so a receiver that fails can't strand the row.
                        self.announce_dropped(handle)?;
                        self.queue.pop_front(&mut self.tables, false);
                    }
                    None => break,
                }
            }
            rounds_left -= usize::from(appended);
        }
        self.queue.recycle();
        Ok(())
    }

    /// Calls off the queued appends, or every later flush would go the same way.
    #[cold]
    fn stop_endless_appends(&mut self, next: RawHandle) -> Error {
        for _ in 0..self.queue.len() {
            match self.queue.front() {
                Some(Next::Drop(_)) => self.queue.postpone_front(),
                _ => self.queue.pop_front(&mut self.tables, true),
            }
        }
        let table = &self.tables[next.table()];
        let event = if table.hears_added { type_name::<Added>() } else { type_name::<Dropped>() };
        Error::EndlessAppends { event, appended: table.shape.name() }
    }

    #[inline]
    pub(crate) fn announce_added(&mut self, handle: RawHandle) -> Result<(), Error> {
        if self.tables[handle.table()].hears_added { self.announce(Added, handle) } else { Ok(()) }
    }

    /// A row hears it once, however often its removal is tried.
    #[inline]
    pub(crate) fn announce_dropped(&mut self, handle: RawHandle) -> Result<(), Error> {
        let table = &mut self.tables[handle.table()];
        let first = table.hears_dropped && table.slots.get_mut().mark_announced(handle);
        if first { self.announce(Dropped, handle) } else { Ok(()) }
    }

    fn announce<E: 'static>(&mut self, event: E, handle: RawHandle) -> Result<(), Error> {
        let target = AnyHandle::new(handle, self.tables[handle.table()].shape.label.key);
        AnyEvent::with(&event, Some(target), |event| Dispatcher::new(self).deliver(event))
    }

    /// Destroys every row and every queued value. A destructor that panics doesn't stop it: the
    /// first such panic goes on afterwards.
    pub(crate) fn destroy_all(&mut self) {
        let mut panic = None;
        while let Err(payload) = catch_unwind(AssertUnwindSafe(|| self.destroy_until_panic())) {
            panic.get_or_insert(payload);
        }
        if let Some(payload) = panic.filter(|_| !std::thread::panicking()) {
            resume_unwind(payload);
        }
    }

    fn destroy_until_panic(&mut self) {
        while self.queue.len() > 0 {
            self.queue.pop_front(&mut self.tables, true);
        }
        self.queue.recycle();
        for table in &mut self.tables {
            while table.stored.needs_drop && table.len() > 0 {
                table.drop_row(table.len() - 1);
            }
            table.forget_rows();
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.destroy_all();
    }
}
