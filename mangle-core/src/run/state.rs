//! `State`: all of a registry's data, with the schema's type erased.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use super::changes::Watch;
use super::constants::Compiled;
use super::extras::Extras;
use super::lanes::fusion::Fusions;
use super::large::Jobs;
use super::leftovers::Leftovers;
use super::lifecycle::Lifecycle;
use super::parts::detached::DetachStack;
use super::parts::pool::CursorPool;
use super::profiling::Timers;
use super::schedule::Schedule;
use super::time::{Delta, Time};
use super::tuning::{Supported, Tuning};
use crate::api::after_frame::AfterFrame;
use crate::api::schema::Schema;
use crate::events::Events;
use crate::events::builtin::{Added, Dropped};
use crate::events::relinked::Relinked;
use crate::handle::{AnyHandle, RawHandle};
use crate::plan::late::LatePlans;
use crate::schema::declaration::Model;
use crate::states::changes::StateMachine;
use crate::storage::panics::{resume_unless_panicking, retry_on_panic};
use crate::storage::queue::Queue;
use crate::storage::relations::Relations;
use crate::storage::revision::Revision;
use crate::storage::table::Table;

/// A registry's data. Logic that touches one field lives in that field's module, and the methods of
/// `State` combine several fields.
pub struct State<Tables: ?Sized = [Table]> {
    // Computed from the schema.
    pub(crate) model: &'static Model,
    pub(crate) schedule: &'static Schedule,
    /// The type of the game's schema.
    pub(crate) host: TypeId,
    pub(crate) late_plans: LatePlans,
    /// One for each enum in the `states(..)` of the plugins and then of the game.
    pub(crate) machines: Box<[&'static StateMachine]>,

    // Used while systems run.
    pub(crate) extras: Extras,
    pub(crate) queue: Queue,
    pub(crate) events: Events,
    /// Must be dropped after `events`, whose posts may be allocated in the workers' arenas.
    #[cfg(feature = "parallel")]
    pub(crate) workers: super::threads::Workers,
    pub(crate) cursors: CursorPool,
    pub(crate) detached: DetachStack,
    pub(crate) watches: Box<[Watch]>,
    pub(crate) tuning: Supported,
    pub(crate) jobs: Jobs,
    pub(crate) timers: Timers,

    // Kept between outside calls.
    pub(crate) time: Time,
    pub(crate) lifecycle: Lifecycle,
    pub(crate) after_frame: AfterFrame,
    pub(crate) leftovers: Leftovers,
    /// Caches for saves and reflection. The type is erased because `run/` may not import `data/`.
    #[cfg(feature = "scene")]
    pub(crate) data: std::cell::OnceCell<Box<dyn Any>>,

    // The rows.
    pub(crate) relations: RefCell<Relations>,
    pub(crate) revision: Revision,
    /// Stored inline, not boxed, so that the optimiser knows that writing a field can't change a
    /// table. A loop of look-ups can then keep the table's pointers in registers.
    pub(crate) tables: Tables,
}

impl<const TABLES: usize> State<[Table; TABLES]> {
    /// `schedule` must have passed `check::registry`.
    pub(crate) fn new(
        model: &'static Model,
        schedule: &'static Schedule,
        fusions: &'static Fusions,
        extra: Box<dyn Any>,
    ) -> Self {
        model.confirm_keys();
        schedule.steps.iter().for_each(|step| step.system.confirm(model));
        schedule.system_list.each_condition(&mut |condition| {
            condition.place.confirm(model, &condition.when.access)
        });

        let tables = std::array::from_fn(|index| {
            let mut table = Table::new(index, &model.shapes[index], model.tables[index]);
            table.hears_added = schedule.reaches(TypeId::of::<Added>(), index);
            table.hears_dropped = schedule.reaches(TypeId::of::<Dropped>(), index);
            table
        });
        let relinked = Some(TypeId::of::<Relinked>());
        let tracks_moves = schedule.receivers().iter().any(|step| step.event == relinked);
        let (lists, list_count) = schedule.system_list.joined();
        Self {
            model,
            schedule,
            host: model.host.ty.id,
            late_plans: LatePlans::default(),
            machines: lists[..list_count].iter().flat_map(|list| list.states).collect(),
            extras: Extras::new(model, extra),
            queue: Queue::default(),
            events: Events::default(),
            #[cfg(feature = "parallel")]
            workers: Default::default(),
            cursors: CursorPool::default(),
            detached: DetachStack::default(),
            watches: Watch::all_of(schedule),
            tuning: Supported::new(Tuning::ON),
            jobs: Jobs::new(fusions),
            timers: Timers::new(schedule),
            time: Time::new(),
            lifecycle: Lifecycle::new(),
            after_frame: AfterFrame::default(),
            leftovers: Leftovers::default(),
            #[cfg(feature = "scene")]
            data: Default::default(),
            relations: RefCell::new(Relations::new(tracks_moves)),
            revision: Revision::default(),
            tables,
        }
    }
}

impl State {
    /// The table index and row index of a stored row.
    #[inline(always)]
    pub(crate) fn locate(&self, handle: RawHandle) -> Option<(usize, usize)> {
        Some((handle.table(), self.tables.get(handle.table())?.row(handle)?))
    }

    /// Whether the row is stored, or queued for appending.
    pub(crate) fn is_alive(&self, handle: RawHandle) -> bool {
        self.tables.get(handle.table()).is_some_and(|table| table.is_alive(handle))
    }

    /// Whether the handle's row has been appended, and is waiting for the flush.
    #[inline]
    pub(crate) fn is_pending(&self, handle: RawHandle) -> bool {
        self.locate(handle).is_none() && self.is_alive(handle)
    }

    /// Whether the handle is of a transient type, even if its row is gone.
    pub(crate) fn is_transient_row(&self, handle: RawHandle) -> bool {
        let table = self.tables.get(handle.table()).filter(|_| handle != RawHandle::DEAD);
        table.is_some_and(|table| table.row_type.is_transient)
    }

    /// Makes an `AnyHandle` by adding the row type's key. Panics if the table doesn't exist.
    #[inline]
    pub(crate) fn any_handle(&self, handle: RawHandle) -> AnyHandle {
        AnyHandle::new(handle, self.tables[handle.table()].shape.ty.key)
    }

    #[inline]
    pub(crate) fn is_dropping(&self, AnyHandle { raw, .. }: AnyHandle) -> bool {
        self.tables.get(raw.table()).is_some_and(|table| table.is_dropping(raw))
    }

    /// Queues a row for dropping. Returns `false` if it is dead or is already queued.
    #[inline(always)]
    pub(crate) fn drop_deferred(&self, AnyHandle { raw, .. }: AnyHandle) -> bool {
        let table = self.tables.get(raw.table());
        let row = table.and_then(|table| table.mark_dropping(raw));
        row.map(|row| self.queue.drop_row(raw, row)).is_some()
    }

    /// Frees the scratch memory of the last outside call, and resets the per-call state.
    pub(crate) fn reset_scratch(&mut self) {
        // Posts that wait for a queued row are in the arenas, which must stay while any exist.
        if self.events.posts.held.get_mut().is_empty() {
            self.events.posts.reset();
            #[cfg(feature = "parallel")]
            self.workers.reset();
        }
        self.events.nesting.clear_overrun();
        self.revision.touch();
        self.time.delta = Delta::default();
    }

    /// Destroys every row and every queued value, and invalidates their handles.
    pub(crate) fn clear(&mut self) {
        self.relations.get_mut().clear();
        let outcome = self.run_destructors();
        self.tables.iter_mut().for_each(Table::forget_rows);
        self.events.delays.get_mut().clear();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }

    /// Destroys the queued values, the held posts and all rows that have a destructor.
    fn run_destructors(&mut self) -> std::thread::Result<()> {
        retry_on_panic(|| {
            self.queue.cancel_appends(&mut self.tables);
            self.queue.clear();
            self.events.posts.held.get_mut().clear();
            self.tables.iter_mut().for_each(Table::run_destructors);
        })
    }
}

/// A `State` with as many tables as the schema `R` has.
pub(crate) struct TypedState<R: Schema>(State<<R::Compiled as Compiled>::Tables>);

impl<R: Schema> TypedState<R> {
    pub(crate) fn new(extra: R::Extra) -> Self {
        Self(<R::Compiled>::new_state(Box::new(extra)))
    }
}

impl<R: Schema> Deref for TypedState<R> {
    type Target = State;

    #[inline(always)]
    fn deref(&self) -> &State {
        <R::Compiled>::state(&self.0)
    }
}

impl<R: Schema> DerefMut for TypedState<R> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut State {
        <R::Compiled>::state_mut(&mut self.0)
    }
}

impl<R: Schema> Drop for TypedState<R> {
    fn drop(&mut self) {
        resume_unless_panicking(self.run_destructors());
    }
}
