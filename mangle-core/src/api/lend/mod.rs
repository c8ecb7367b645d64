//! Access tokens, through which safe code borrows a registry's fields and extra data.
//!
//! Systems run on `&State`, so these tokens take the place of `&` and `&mut`. At any time there is
//! one usable [`Writer`], or any number of [`Reader`]s.
#![expect(unsafe_code, reason = "turns column and extra-data pointers into references")]

#[cfg(feature = "scene")]
mod erased;
mod matched;
mod walk;

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr;

pub use self::matched::Match;
pub(crate) use self::matched::{MatchRef, first_entry};
pub use self::walk::Walk;
pub(crate) use self::walk::visit_matches;
use super::any_registry::AnyRegistry;
use super::iter::Iter;
use super::registry::Registry;
use super::signature::{ReadOnly, Signature};
use super::world::World;
use crate::api::schema::Schema;
use crate::error::Error;
use crate::events::posts::{AnyEvent, Direction};
use crate::handle::{AnyHandle, Handle};
use crate::model::structure::Structure;
use crate::plan::planner::Plan;
use crate::plan::query::ParamAccess;
use crate::run::batch::{Batch, HAS_DENSE_COPIES};
use crate::run::constants::{HasSchedule, SignatureIn};
use crate::run::dispatch::Dispatcher;
use crate::run::schedule::Step;
use crate::run::state::State;
use crate::storage::table::{Table, with_row};

/// A registry seen through the schema `R`, with no access to fields or extra data.
pub(crate) struct View<'a, R> {
    pub(crate) state: &'a State,
    /// Whether `R` is statically known to be the *host*: the registry's own schema, not a plugin.
    known_host: bool,
    schema: PhantomData<fn() -> R>,
}

/// Shared access to every field and all extra data.
pub(crate) struct Reader<'a, R>(pub(crate) View<'a, R>);

/// Exclusive access to every field and all extra data.
pub(crate) struct Writer<'a, R>(View<'a, R>);

impl<R> Clone for View<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for View<'_, R> {}

impl<'a, R: Schema> View<'a, R> {
    #[inline(always)]
    pub(crate) fn new(state: &'a State) -> Self {
        Self { state, known_host: false, schema: PhantomData }
    }

    #[inline(always)]
    fn is_host(self) -> bool {
        self.known_host || self.state.host == const { R::DECLARATION.ty.id }
    }

    /// All the registry's receivers. The list is a constant if `R` is the registry's own schema, so
    /// the optimiser can pick out the receivers of an event type.
    #[inline(always)]
    fn receivers(self) -> &'static [Step] {
        if self.is_host() {
            <R::Order>::SCHEDULE.receivers()
        } else {
            self.state.schedule.receivers()
        }
    }

    /// The index of the table that stores `T`.
    #[inline(always)]
    pub(crate) fn table_index<T: Structure>(self) -> Option<usize> {
        let own = const {
            match R::MODEL.table_with_key(T::TYPE_INFO.key) {
                Some(table) => Some((table, R::MODEL.shapes[table].ty.id)),
                None => None,
            }
        };
        match own {
            Some((table, id)) if id == TypeId::of::<T>() && self.is_host() => Some(table),
            _ => self.state.model.table_of(TypeId::of::<T>()),
        }
    }

    /// Like `table_index`, for a type that `Registered` or a `Stores` bound proves is stored.
    #[inline(always)]
    pub(crate) fn registered<T: Structure>(self) -> usize {
        self.table_index::<T>().expect("another type has this one's compile-time identity")
    }

    #[inline(always)]
    pub(crate) fn append_deferred<T: Structure>(self, value: T) -> Handle<T> {
        let table = &self.state.tables[self.registered::<T>()];
        // SAFETY: `table_index` checked by `TypeId` that the table stores `T`.
        Handle::new(unsafe { self.state.queue.append(table, value) })
    }

    /// Advances `revision()` if `S` has a `&mut` entry. Call this before lending its fields.
    #[inline(always)]
    fn note_writes<S: Signature>(self) {
        if const { writes(S::ACCESSES) } {
            self.state.revision.touch();
        }
    }

    #[inline(always)]
    fn row<T: Structure>(self, handle: Handle<T>) -> Option<(&'a Table, usize)> {
        // SAFETY: `table_index` gives only indices of this registry's tables.
        let table = unsafe { self.state.tables.get_unchecked(self.table_index::<T>()?) };
        if let Some(columns) = const { R::MODEL.columns_with_key(T::TYPE_INFO.key) }
            && self.known_host
        {
            // SAFETY: the registry's model is `R::MODEL`, in which only `T`'s table has `T`'s key.
            unsafe { table.assume_at_most(columns) };
        }
        Some((table, table.row(handle.raw)?))
    }

    /// The plan of `S`: made at compile time for the registry's own schema, or else on first use.
    #[inline(always)]
    fn plan<S: Signature>(self) -> Plan<'a> {
        self.plan_of(&SignatureIn::<S, R>::PLAN, S::ACCESSES)
    }

    /// The part of [`plan`](Self::plan) that a debug build compiles once for all signatures.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plan_of(self, own: &Plan<'a>, entries: &'static [ParamAccess]) -> Plan<'a> {
        if self.is_host() {
            own.confirm(0, entries);
            *own
        } else {
            self.state.late_plans.get(self.state.model, entries)
        }
    }

    /// # Safety
    ///
    /// During `'a`, the caller may access the row's fields in the way that `S` asks for.
    #[inline(always)]
    unsafe fn find<S: Signature>(self, handle: AnyHandle) -> Option<S::Fields<'a>> {
        let mut batch = Batch::of_signature(self.state, self.plan::<S>().bindings);
        // SAFETY: the plan is for `S`, and the caller guarantees access.
        unsafe { find_row::<S>(&mut batch, handle) }
    }
}

/// # Safety
///
/// The batch has the confirmed plan of `S`. During `'a`, the caller may access the
/// row's fields in the way that `S` asks for.
#[inline(always)]
pub(crate) unsafe fn find_row<'a, S: Signature>(
    batch: &mut Batch<'_>,
    handle: AnyHandle,
) -> Option<S::Fields<'a>> {
    let (table, row) = batch.call.state.locate(handle.raw)?;
    batch.set_rows(table, row..row + 1);
    // SAFETY: the row exists and matches, and the caller guarantees access to its fields.
    unsafe {
        match (batch.binding.matches, batch.binding.in_options) {
            (false, _) => None,
            (true, 0) if HAS_DENSE_COPIES => fields::<S, true, true>(batch, 0, row),
            (true, _) => fields::<S, false, true>(batch, 0, row),
        }
    }
}

const fn writes(entries: &[ParamAccess]) -> bool {
    matches!(entries, [first, rest @ ..] if first.writes || writes(rest))
}

/// Borrows the fields of one match, or gives `None` if `S` rejects the match's current value.
///
/// # Safety
///
/// The batch binds the entries of `S` from entry `first` on, and contains `index`. During `'a`, the
/// caller may access those fields.
#[inline(always)]
unsafe fn fields<'a, S: Signature, const DENSE: bool, const FILTERS: bool>(
    batch: &Batch<'_>,
    first: usize,
    index: usize,
) -> Option<S::Fields<'a>> {
    // SAFETY: the batch binds `S` from `first` on and has `index`, and the caller has access.
    unsafe {
        let fetches = S::fetches::<DENSE>(batch, first);
        S::admits::<DENSE, FILTERS>(batch, &fetches, index)
            .then(|| S::get::<DENSE>(batch, &fetches, index))
    }
}

impl<R: Schema> Registry<R> {
    #[inline(always)]
    pub(crate) fn reader(&self) -> Reader<'_, R> {
        Reader(View { state: &self.state, known_host: true, schema: PhantomData })
    }

    #[inline(always)]
    pub(crate) fn writer(&mut self) -> Writer<'_, R> {
        Writer(self.reader().0)
    }

    /// Adds a row without sending an event.
    #[inline(always)]
    pub(crate) fn insert<T: Structure>(&mut self, value: T) -> Handle<T> {
        let table = self.reader().0.registered::<T>();
        // SAFETY: `table_index` checked by `TypeId` that the table stores `T`.
        Handle::new(unsafe { self.state.tables[table].add(value) })
    }

    /// Adds rows without sending events.
    #[inline]
    pub(crate) fn insert_all<T: Structure>(&mut self, values: impl Iterator<Item = T>) {
        let table = self.reader().0.registered::<T>();
        // SAFETY: `table_index` checked by `TypeId` that the table stores `T`.
        unsafe { self.state.tables[table].extend(values) }
    }

    /// Removes a row without sending an event.
    pub(crate) fn take<T: Structure>(&mut self, handle: Handle<T>) -> Option<T> {
        let table = self.reader().0.table_index::<T>()?;
        let table = &mut self.state.tables[table];
        // SAFETY: `table_index` checked by `TypeId` that the table stores `T`.
        table.row(handle.raw).map(|row| unsafe { table.take(row) })
    }
}

impl<R: Schema> Deref for Registry<R> {
    type Target = AnyRegistry;

    #[inline(always)]
    fn deref(&self) -> &AnyRegistry {
        // SAFETY: `AnyRegistry` is a `repr(transparent)` wrapper of `State`.
        unsafe { &*(ptr::from_ref::<State>(&self.state) as *const AnyRegistry) }
    }
}

impl<R: Schema> DerefMut for Registry<R> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut AnyRegistry {
        // SAFETY: `AnyRegistry` is a `repr(transparent)` wrapper of `State`. It is unsized, so safe
        // code can't swap the states of two schemas through it.
        unsafe { &mut *(ptr::from_mut::<State>(&mut self.state) as *mut AnyRegistry) }
    }
}

impl<'a, R: Schema> Reader<'a, R> {
    #[inline]
    pub(crate) fn get<T: Structure>(self, handle: Handle<T>) -> Option<T::Ref<'a>> {
        let (table, row) = self.0.row(handle)?;
        // SAFETY: the row exists in a table of `T`, and a reader may read any field.
        Some(unsafe { T::view(&mut table.cells(row)) })
    }

    #[inline]
    pub(crate) fn peek<S: ReadOnly>(self, handle: AnyHandle) -> Option<S::Fields<'a>> {
        // SAFETY: a reader may read any field.
        unsafe { self.0.find::<S>(handle) }
    }

    #[inline]
    pub(crate) fn iter<S: ReadOnly>(self) -> Iter<'a, S> {
        // SAFETY: a reader may read any field.
        unsafe { Iter::new(self.0.state, self.0.plan::<S>()) }
    }

    /// Whether the `when` conditions hold for system `index` of the schedule's list `list`.
    pub(crate) fn conditions_hold(self, list: usize, index: usize) -> bool {
        let state = self.0.state;
        // SAFETY: the step is this registry's, and a reader may read any extra data.
        unsafe { state.conditions_hold(&state.schedule.list(list)[index]) }
    }

    #[inline]
    pub(crate) fn extra<T: 'static>(self) -> Option<&'a T> {
        // SAFETY: a reader may read any extra data.
        self.0.state.extras.of_type().map(|extra| unsafe { extra.as_ref() })
    }
}

impl<'a, R: Schema> Writer<'a, R> {
    pub(crate) fn new(state: &'a mut State) -> Self {
        Self(View::new(state))
    }

    /// The same access through another schema.
    pub(crate) fn as_schema<P: Schema>(&mut self) -> Writer<'_, P> {
        Writer(View::new(self.0.state))
    }

    /// Lends a shared `World` of another schema, which can only read.
    pub(crate) fn read_as<P: Schema, T>(&self, read: impl FnOnce(&World<'_, P>) -> T) -> T {
        read(&World(Writer(View::new(self.0.state))))
    }

    /// # Safety
    ///
    /// During `'a`, nothing else accesses any field or extra data.
    #[inline(always)]
    pub(crate) unsafe fn new_unchecked(state: &'a State) -> Self {
        Self(View::new(state))
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> View<'a, R> {
        self.0
    }

    #[inline(always)]
    pub(crate) fn reader(&self) -> Reader<'_, R> {
        Reader(self.0)
    }

    #[inline(always)]
    pub(crate) fn writer(&mut self) -> Writer<'_, R> {
        Writer(self.0)
    }

    #[inline]
    pub(crate) fn extra_mut<T: 'static>(self) -> Option<&'a mut T> {
        // SAFETY: the writer is consumed, so the result has its exclusive access.
        self.0.state.extras.of_type().map(|mut extra| unsafe { extra.as_mut() })
    }

    #[inline]
    pub(crate) fn get_mut<T: Structure>(self, handle: Handle<T>) -> Option<T::Mut<'a>> {
        self.0.state.revision.touch();
        let (table, row) = self.0.row(handle)?;
        // SAFETY: the row exists in a table of `T`, and the writer is consumed.
        Some(unsafe { T::view_mut(&mut table.cells(row)) })
    }

    pub(crate) fn with_mut<T: Structure, U>(
        self,
        handle: Handle<T>,
        change: impl FnOnce(&mut T) -> U,
    ) -> Option<U> {
        self.0.state.revision.touch();
        let (table, row) = self.0.row(handle)?;
        // SAFETY: the row exists in a table of `T`, and the writer is consumed.
        Some(unsafe { with_row(table.cells(row), change) })
    }

    #[inline]
    pub(crate) fn find<S: Signature>(self, handle: AnyHandle) -> Option<S::Fields<'a>> {
        self.0.note_writes::<S>();
        // SAFETY: the writer is consumed, so the result has its exclusive access.
        unsafe { self.0.find::<S>(handle) }
    }

    #[inline]
    pub(crate) fn find_pair<A: Signature, B: Signature>(
        self,
        a: AnyHandle,
        b: AnyHandle,
    ) -> Option<(A::Fields<'a>, B::Fields<'a>)> {
        self.0.note_writes::<A>();
        self.0.note_writes::<B>();
        // SAFETY: the writer is consumed. A row has only one live handle, so the rows are distinct.
        (a.raw != b.raw).then(|| unsafe { Some((self.0.find::<A>(a)?, self.0.find::<B>(b)?)) })?
    }

    /// Gives up the writer's access in return for the right to run systems.
    #[inline(always)]
    pub(super) fn dispatcher(self) -> Dispatcher<'a> {
        // SAFETY: the writer is consumed, so no field or extra data is borrowed.
        unsafe { Dispatcher::new_unchecked(self.0.state) }
    }

    /// Runs `send`, which emits an event from inside a running system.
    ///
    /// Meanwhile `parallel` receivers run on this thread only. The suspended system may hold the
    /// arena or a context, and could pass either to a receiver through a scoped thread-local. Using
    /// them would then race with the receiver's other threads.
    #[inline(always)]
    pub(crate) fn suspend_system<T>(self, send: impl FnOnce(Self) -> T) -> T {
        let state = self.0.state;
        #[cfg(feature = "parallel")]
        let _hold = state.workers.hold_back();
        let _writes = state.revision.touch_on_drop();
        send(self)
    }

    #[inline(always)]
    pub(crate) fn emit<E: 'static>(self, event: E, target: Option<AnyHandle>) -> Result<(), Error> {
        let (receivers, dispatcher) = (self.0.receivers(), self.dispatcher());
        // Only if the closure is inlined are the receivers constants, and so called directly.
        AnyEvent::with(
            &event,
            target,
            #[inline(always)]
            |event| dispatcher.deliver_among(event, receivers),
        )
    }

    /// Like `emit`, but an event for a row that is queued for appending is held until the flush.
    #[inline(always)]
    pub(crate) fn emit_or_hold<E: 'static>(self, event: E, target: AnyHandle) -> Result<(), Error> {
        let Some(row) = self.0.state.locate(target.raw) else {
            return self.emit_to_absent(event, target);
        };
        let (receivers, dispatcher) = (self.0.receivers(), self.dispatcher());
        AnyEvent::with(
            &event,
            Some(target),
            #[inline(always)]
            |event| dispatcher.deliver_at(event, receivers, row),
        )
    }

    #[cold]
    #[inline(never)]
    fn emit_to_absent<E: 'static>(self, event: E, target: AnyHandle) -> Result<(), Error> {
        let state = self.0.state;
        if !state.is_pending(target.raw) {
            return self.emit(event, Some(target));
        }
        state.events.budget.charge_for(&event);
        let posts = &state.events.posts;
        posts.hold(target.raw, &posts.alloc(event, (target, Direction::Direct)));
        Ok(())
    }

    /// Runs `work`, then delivers the events that it posted.
    pub(crate) fn posting<T>(mut self, work: impl FnOnce(Writer<'_, R>) -> T) -> Result<T, Error> {
        let state = self.0.state;
        state.leftovers.mark();
        let _writes = state.revision.touch_on_drop();
        let outbox = state.events.posts.outbox();
        let result = work(self.writer());
        self.dispatcher().deliver_posts(outbox)?;
        Ok(result)
    }
}
