//! Everything in a registry, without its schema's type.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};

use super::changes::Watch;
use super::compiled::Compiled;
use super::kernel::Width;
use super::parts::detached::DetachStack;
use super::parts::pool::CursorPool;
use super::schedule::Schedule;
use super::stage::Stage;
use super::stages::blocks::BLOCK_ROWS;
use super::time::{Delta, FixedClock};
use super::timing::Timers;
use crate::api::any_registry::AfterFrameCallback;
use crate::api::schema::Schema;
use crate::error::{Error, Overrun};
use crate::events::budget::Budget;
use crate::events::builtin::{Added, Dropped};
use crate::events::delays::Delays;
use crate::events::posts::Frame;
use crate::events::relinked::Relinked;
use crate::events::row_walk::RowWalks;
use crate::handle::{AnyHandle, RawHandle};
use crate::plan::late::LatePlans;
use crate::run::extras::Extras;
use crate::schema::declaration::Model;
use crate::storage::panics::{despite_panics, resume_if_first};
use crate::storage::queue::Queue;
use crate::storage::relations::Relations;
use crate::storage::revision::Revision;
use crate::storage::table::Table;

/// The tables come last, and lie inside the registry. There the optimiser knows that no write to a
/// field changes them, so a loop of look-ups keeps them in registers.
pub struct State<Tables: ?Sized = [Table]> {
    pub(crate) model: &'static Model,
    pub(crate) schedule: &'static Schedule,
    /// The schema.
    pub(crate) host: TypeId,
    pub(crate) extras: Extras,
    pub(crate) queue: Queue,
    pub(crate) frame: Frame,
    /// After `frame`, whose posts may lie in the workers' arenas.
    #[cfg(feature = "parallel")]
    pub(crate) workers: crate::run::threads::Workers,
    pub(crate) cursors: CursorPool,
    pub(crate) detached: DetachStack,
    pub(crate) late_plans: LatePlans,
    pub(crate) relations: RefCell<Relations>,
    /// The list of the last `Relinked`, emptied and kept for its memory.
    pub(crate) relinked: Vec<AnyHandle>,
    pub(crate) row_walks: RowWalks,
    pub(crate) watches: Box<[Watch]>,
    pub(crate) delays: RefCell<Delays>,
    pub(crate) errands: RefCell<VecDeque<AfterFrameCallback>>,
    /// Whether the work that a receiver of `Restored` asked for is being done.
    #[cfg(feature = "scene")]
    pub(crate) is_catching_up: bool,
    /// A random number, by which a save or a snapshot knows the registry that its transient rows are in.
    #[cfg(feature = "scene")]
    pub(crate) identity: u64,
    /// The game version of the save that was loaded last.
    #[cfg(feature = "scene")]
    pub(crate) loaded_version: u32,
    #[cfg(feature = "scene")]
    pub(crate) catalogue: std::cell::OnceCell<crate::data::reflect::Catalogue>,
    #[cfg(feature = "scene")]
    pub(crate) event_log: RefCell<crate::events::log::EventLog>,
    pub(crate) clock: FixedClock,
    /// While the game is frozen, how many frames it has been allowed.
    pub(crate) frozen: Cell<Option<u32>>,
    pub(crate) init_left: &'static [Stage],
    pub(crate) shutdown_left: &'static [Stage],
    /// From a call that couldn't return it.
    held_error: Option<Error>,
    pub(crate) delta: Delta,
    /// How many events are being delivered, one inside another, and the bit `LOGGING`.
    pub(crate) depth: Cell<usize>,
    /// The event that went past a limit, for the rest of the outside call.
    pub(crate) overrun: Cell<Option<(&'static str, Overrun)>>,
    pub(crate) budget: Budget,
    pub(crate) revision: Revision,
    /// Whether the next call from outside may find anything left over: scratch memory, queued work
    /// or an error. It is set before any system with a context runs.
    pub(crate) unsettled: Cell<bool>,
    pub(crate) exit_requested: Cell<bool>,
    pub(crate) timers: Timers,
    pub(crate) width: Width,
    pub(crate) blocks_allowed: bool,
    /// Whether any table has ever had more rows than one block.
    pub(crate) has_large_table: bool,
    pub(crate) tables: Tables,
}

impl<const TABLES: usize> State<[Table; TABLES]> {
    /// The schedule must have passed the checks.
    pub(crate) fn new(
        model: &'static Model,
        schedule: &'static Schedule,
        extra: Box<dyn Any>,
    ) -> Self {
        model.confirm_keys();
        schedule.steps.iter().for_each(|step| step.record.confirm(model));
        schedule
            .system_list
            .each_condition(&mut |condition| condition.place.confirm(model, &condition.when.want));

        let tables = std::array::from_fn(|index| {
            let mut table = Table::new(index, &model.shapes[index], model.tables[index]);
            table.hears_added = schedule.reaches(TypeId::of::<Added>(), index);
            table.hears_dropped = schedule.reaches(TypeId::of::<Dropped>(), index);
            table
        });
        let relinked = Some(TypeId::of::<Relinked>());
        let tracks_moves = schedule.receivers().iter().any(|step| step.event == relinked);
        Self {
            model,
            schedule,
            host: model.host.label.id,
            tables,
            extras: Extras::new(model, extra),
            queue: Queue::default(),
            frame: Frame::default(),
            #[cfg(feature = "parallel")]
            workers: Default::default(),
            cursors: CursorPool::default(),
            detached: DetachStack::default(),
            late_plans: LatePlans::default(),
            relations: RefCell::new(Relations::new(tracks_moves)),
            relinked: Vec::new(),
            row_walks: RowWalks::default(),
            watches: Watch::all_of(schedule),
            delays: RefCell::default(),
            errands: RefCell::default(),
            #[cfg(feature = "scene")]
            is_catching_up: false,
            #[cfg(feature = "scene")]
            identity: std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()),
            #[cfg(feature = "scene")]
            loaded_version: 0,
            #[cfg(feature = "scene")]
            catalogue: Default::default(),
            #[cfg(feature = "scene")]
            event_log: RefCell::new(crate::events::log::EventLog::new()),
            clock: FixedClock::new(),
            frozen: Cell::new(None),
            init_left: Stage::INIT,
            shutdown_left: Stage::SHUTDOWN,
            held_error: None,
            delta: Delta::default(),
            depth: Cell::new(0),
            overrun: Cell::new(None),
            budget: Budget::new(),
            revision: Revision::default(),
            unsettled: Cell::new(false),
            exit_requested: Cell::new(false),
            timers: Timers::new(schedule),
            width: Width::widest(),
            blocks_allowed: true,
            has_large_table: false,
        }
    }
}

impl State {
    /// The table and row of a live handle.
    #[inline(always)]
    pub(crate) fn locate(&self, handle: RawHandle) -> Option<(usize, usize)> {
        Some((handle.table(), self.tables.get(handle.table())?.row(handle)?))
    }

    /// Whether the handle's row is there or queued.
    pub(crate) fn knows(&self, handle: RawHandle) -> bool {
        self.tables.get(handle.table()).is_some_and(|table| table.knows(handle))
    }

    /// Whether the handle's row has been appended, and is waiting for the flush.
    #[inline]
    pub(crate) fn is_pending(&self, handle: RawHandle) -> bool {
        self.locate(handle).is_none() && self.knows(handle)
    }

    /// Whether the handle is of a transient type, even if its row is gone.
    pub(crate) fn is_transient_row(&self, handle: RawHandle) -> bool {
        let table = self.tables.get(handle.table()).filter(|_| handle != RawHandle::DEAD);
        table.is_some_and(|table| table.stored.is_transient)
    }

    /// For a handle of one of its tables.
    #[inline]
    pub(crate) fn any_handle(&self, handle: RawHandle) -> AnyHandle {
        AnyHandle::new(handle, self.tables[handle.table()].shape.label.key)
    }

    #[inline]
    pub(crate) fn is_dropping(&self, AnyHandle { raw, .. }: AnyHandle) -> bool {
        self.tables.get(raw.table()).is_some_and(|table| table.is_dropping(raw))
    }

    #[inline(always)]
    pub(crate) fn drop_deferred(&self, AnyHandle { raw, .. }: AnyHandle) -> bool {
        let table = self.tables.get(raw.table());
        let row = table.and_then(|table| table.mark_dropping(raw));
        row.map(|row| self.queue.drop_row(raw, row)).is_some()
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

    /// Frees what the last call from outside used.
    pub(crate) fn begin(&mut self) {
        // Events that wait for a row lie in the arenas.
        if self.frame.mail.get_mut().is_empty() {
            self.frame.reset();
            #[cfg(feature = "parallel")]
            self.workers.reset();
        }
        self.overrun.set(None);
        self.revision.touch();
        self.delta = Delta::default();
    }

    /// Starts a call from outside that can fail.
    #[inline(always)]
    pub(crate) fn begin_call(&mut self) -> Result<(), Error> {
        self.delta = Delta::default();
        self.revision.touch();
        if self.unsettled.get() { self.settle() } else { Ok(()) }
    }

    /// Deals with what an earlier call left behind.
    #[inline(never)]
    fn settle(&mut self) -> Result<(), Error> {
        if let Some(error) = self.held_error.take() {
            return Err(error);
        }
        self.begin();
        let kept_arenas = !self.frame.mail.get_mut().is_empty();
        self.flush()?;
        if kept_arenas {
            self.begin();
        }
        self.unsettled.set(false);
        Ok(())
    }

    /// Keeps an error for the next call that can return it.
    pub(crate) fn hold(&mut self, outcome: Result<(), Error>) {
        self.unsettled.set(true);
        self.held_error = self.held_error.take().or(outcome.err());
    }

    /// Destroys every row and every queued value, and kills their handles.
    pub(crate) fn clear(&mut self) {
        self.relations.get_mut().clear();
        let outcome = self.run_destructors();
        self.tables.iter_mut().for_each(Table::forget_rows);
        self.delays.get_mut().clear();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }

    /// Leaves only rows that need no destructor.
    fn run_destructors(&mut self) -> std::thread::Result<()> {
        despite_panics(|| {
            self.queue.call_off_appends(&mut self.tables);
            self.queue.clear();
            self.frame.mail.get_mut().clear();
            self.tables.iter_mut().for_each(Table::run_destructors);
        })
    }
}

impl State {
    /// Runs `send` for a lender. That may hold the arena or a context meanwhile, and hand it to this
    /// thread's share of a parallel receiver through a scoped thread-local. So none may be split.
    #[inline(always)]
    pub(crate) fn interrupting<T>(&self, send: impl FnOnce() -> T) -> T {
        #[cfg(feature = "parallel")]
        let _hold = self.workers.hold_back();
        let _writes = self.revision.touch_on_drop();
        send()
    }
}

/// The state of a registry of `R`.
pub(crate) struct OwnState<R: Schema>(State<<R::Compiled as Compiled>::Tables>);

impl<R: Schema> OwnState<R> {
    pub(crate) fn new(extra: R::Extra) -> Self {
        Self(<R::Compiled>::new_state(Box::new(extra)))
    }
}

impl<R: Schema> Deref for OwnState<R> {
    type Target = State;

    #[inline(always)]
    fn deref(&self) -> &State {
        <R::Compiled>::state(&self.0)
    }
}

impl<R: Schema> DerefMut for OwnState<R> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut State {
        <R::Compiled>::state_mut(&mut self.0)
    }
}

impl<R: Schema> Drop for OwnState<R> {
    fn drop(&mut self) {
        resume_if_first(self.run_destructors());
    }
}
