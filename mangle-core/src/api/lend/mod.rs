//! The tokens through which safe code reaches a registry's contents.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

#[cfg(feature = "scene")]
mod erased;
mod matched;
mod walk;

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr;

pub(crate) use self::matched::{MatchRef, MatchWriter, first_entry};
use super::any_registry::AnyRegistry;
use super::iter::Iter;
use super::signature::{ReadOnly, Signature};
use crate::api::schema::Schema;
use crate::error::Error;
use crate::events::posts::{AnyEvent, Direction};
use crate::handle::{AnyHandle, Handle};
use crate::model::structure::Structure;
use crate::plan::planner::Plan;
use crate::plan::query::ParamAccess;
use crate::run::batch::Batch;
use crate::run::compiled::{Asked, Compiled};
use crate::run::dispatch::Dispatcher;
use crate::run::schedule::Step;
use crate::run::state::State;
use crate::storage::table::Table;

/// A registry as the schema `R` sees it, with no right to any field or extra data.
pub(crate) struct View<'a, R> {
    pub(crate) state: &'a State,
    /// Set where it is known at compile time that the registry is of `R`, and not of a schema that
    /// has `R` as a plugin.
    known_host: bool,
    schema: PhantomData<fn() -> R>,
}

/// The right to read every field and all extra data.
pub(crate) struct Reader<'a, R>(pub(crate) View<'a, R>);

/// The sole right to every field and all extra data.
pub(crate) struct Writer<'a, R>(View<'a, R>);

/// The sole right to the extra data.
pub(crate) struct ExtraWriter<'a>(&'a State);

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
        self.known_host || self.state.host == const { R::DECLARATION.label.id }
    }

    /// A constant where it can be, so that the optimiser does the search for an event's type.
    #[inline(always)]
    fn receivers(self) -> &'static [Step] {
        if self.is_host() {
            <R::Compiled>::SCHEDULE.receivers()
        } else {
            self.state.schedule.receivers()
        }
    }

    /// The index of the table that stores `T`.
    #[inline(always)]
    pub(crate) fn table_index<T: Structure>(self) -> Option<usize> {
        let own = const {
            match R::MODEL.table_with_key(T::LABEL.key) {
                Some(table) => Some((table, R::MODEL.shapes[table].label.id)),
                None => None,
            }
        };
        match own {
            Some((table, id)) if id == TypeId::of::<T>() && self.is_host() => Some(table),
            _ => self.state.model.table_of(TypeId::of::<T>()),
        }
    }

    /// Like `table_index`, for a type that `Registered` or `Stores` vouches for.
    #[inline(always)]
    pub(crate) fn registered<T: Structure>(self) -> usize {
        self.table_index::<T>().expect("another type has this one's compile-time identity")
    }

    #[inline(always)]
    pub(crate) fn append_deferred<T: Structure>(self, value: T) -> Handle<T> {
        let table = &self.state.tables[self.registered::<T>()];
        // SAFETY: the table was confirmed by `TypeId`.
        Handle::new(unsafe { self.state.queue.append(table, value) })
    }

    #[inline(always)]
    pub(crate) fn drop_deferred(self, handle: AnyHandle) -> bool {
        self.state.drop_deferred(handle)
    }

    /// Must precede every loan of the fields of `S`.
    #[inline(always)]
    fn note_loan<S: Signature>(self) {
        if const { writes(S::WANTS) } {
            self.state.revision.touch();
        }
    }

    #[inline(always)]
    fn row<T: Structure>(self, handle: Handle<T>) -> Option<(&'a Table, usize)> {
        // SAFETY: the index is of the registry's own model, which has one for each table.
        let table = unsafe { self.state.tables.get_unchecked(self.table_index::<T>()?) };
        if let Some(columns) = const { R::MODEL.columns_with_key(T::LABEL.key) }
            && self.known_host
        {
            // SAFETY: the table is of `T` and in this model, where only `T` has its key.
            unsafe { table.assume_at_most(columns) };
        }
        Some((table, table.row(handle.raw)?))
    }

    #[inline(always)]
    fn plan<S: Signature>(self) -> Plan<'a> {
        if self.is_host() {
            let plan = Asked::<S, R>::PLAN;
            plan.confirm(0, S::WANTS);
            plan
        } else {
            self.state.late_plans.get(self.state.model, S::WANTS)
        }
    }

    /// # Safety
    ///
    /// For `'a`, the caller has the right to what `S` asks of this row.
    #[inline(always)]
    unsafe fn find<S: Signature>(self, handle: AnyHandle) -> Option<S::Fields<'a>> {
        let mut batch = Batch::of_signature(self.state, self.plan::<S>().bindings);
        let (table, row) = self.state.locate(handle.raw)?;
        batch.aim(table, row..row + 1);
        // SAFETY: the row exists and matches, and the rest is promised by the caller.
        unsafe {
            match (batch.binding.matches, batch.binding.stand_ins) {
                (false, _) => None,
                (true, 0) => fields::<S, true, true>(&batch, 0, row),
                (true, _) => fields::<S, false, true>(&batch, 0, row),
            }
        }
    }
}

const fn writes(wants: &[ParamAccess]) -> bool {
    matches!(wants, [first, rest @ ..] if first.writes || writes(rest))
}

/// # Safety
///
/// The batch has the entries of `S` from `first` on and has this index, and for `'a` the caller has
/// the right to those fields.
#[inline(always)]
unsafe fn fields<'a, S: Signature, const DENSE: bool, const FILTERS: bool>(
    batch: &Batch<'_>,
    first: usize,
    index: usize,
) -> Option<S::Fields<'a>> {
    // SAFETY: promised by the caller.
    unsafe {
        let lanes = S::lanes::<DENSE>(batch, first);
        S::admits::<DENSE, FILTERS>(batch, &lanes, index)
            .then(|| S::get::<DENSE>(batch, &lanes, index))
    }
}

impl<R: Schema> crate::api::registry::Registry<R> {
    #[inline(always)]
    pub(crate) fn reader(&self) -> Reader<'_, R> {
        Reader(View { state: &self.state, known_host: true, schema: PhantomData })
    }

    #[inline(always)]
    pub(crate) fn writer(&mut self) -> Writer<'_, R> {
        Writer(self.reader().0)
    }

    /// Adds a row, and tells nobody.
    #[inline(always)]
    pub(crate) fn insert<T: Structure>(&mut self, value: T) -> Handle<T> {
        let table = self.reader().0.registered::<T>();
        // SAFETY: the table was confirmed by `TypeId`.
        Handle::new(unsafe { self.state.tables[table].add(value) })
    }

    /// Adds rows, and tells nobody.
    #[inline]
    pub(crate) fn insert_all<T: Structure>(&mut self, values: impl Iterator<Item = T>) {
        let table = self.reader().0.registered::<T>();
        // SAFETY: the table was confirmed by `TypeId`.
        unsafe { self.state.tables[table].extend(values) }
    }

    /// Removes a row, and tells nobody.
    pub(crate) fn take<T: Structure>(&mut self, handle: Handle<T>) -> Option<T> {
        let table = self.reader().0.table_index::<T>()?;
        let table = &mut self.state.tables[table];
        // SAFETY: the table was confirmed by `TypeId`.
        table.row(handle.raw).map(|row| unsafe { table.take(row) })
    }
}

impl<R: Schema> Deref for crate::api::registry::Registry<R> {
    type Target = AnyRegistry;

    #[inline(always)]
    fn deref(&self) -> &AnyRegistry {
        // SAFETY: it is a transparent wrapper of the state.
        unsafe { &*(ptr::from_ref::<State>(&self.state) as *const AnyRegistry) }
    }
}

impl<R: Schema> DerefMut for crate::api::registry::Registry<R> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut AnyRegistry {
        // SAFETY: as in `deref`. It has no size, so it can't be swapped for another schema's.
        unsafe { &mut *(ptr::from_mut::<State>(&mut self.state) as *mut AnyRegistry) }
    }
}

impl<'a, R: Schema> Reader<'a, R> {
    pub(crate) fn of(registry: &'a AnyRegistry) -> Self {
        Self(View::new(&registry.state))
    }

    #[inline]
    pub(crate) fn get<T: Structure>(self, handle: Handle<T>) -> Option<T::Ref<'a>> {
        let (table, row) = self.0.row(handle)?;
        // SAFETY: the row exists in a table of `T`, and a reader may read it.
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

    /// Whether the `when` conditions of a step of the schedule hold.
    pub(crate) fn lets_run(self, list: usize, index: usize) -> bool {
        let state = self.0.state;
        // SAFETY: the step is this registry's, and a reader may read any extra data.
        unsafe { state.is_open(&state.schedule.list(list)[index]) }
    }

    #[inline]
    pub(crate) fn extra<T: 'static>(self) -> Option<&'a T> {
        // SAFETY: a reader may read any extra data.
        self.0.state.extras.of_type().map(|extra| unsafe { extra.as_ref() })
    }
}

impl ExtraWriter<'_> {
    #[inline]
    pub(crate) fn extra<T: 'static>(&self) -> Option<&T> {
        // SAFETY: this has the sole right, and is borrowed for as long as the result.
        self.0.extras.of_type().map(|extra| unsafe { extra.as_ref() })
    }

    #[inline]
    pub(crate) fn extra_mut<T: 'static>(&mut self) -> Option<&mut T> {
        // SAFETY: as above.
        self.0.extras.of_type().map(|mut extra| unsafe { extra.as_mut() })
    }
}

impl<'a, R: Schema> Writer<'a, R> {
    pub(crate) fn new(state: &'a mut State) -> Self {
        Self(View::new(state))
    }

    /// # Safety
    ///
    /// For `'a`, no field and no extra data is reached in any other way.
    #[inline(always)]
    pub(crate) unsafe fn lent(state: &'a State) -> Self {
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
        // SAFETY: the writer's sole right passes to the result.
        self.0.state.extras.of_type().map(|mut extra| unsafe { extra.as_mut() })
    }

    #[inline]
    pub(crate) fn get_mut<T: Structure>(self, handle: Handle<T>) -> Option<T::Mut<'a>> {
        self.0.state.revision.touch();
        let (table, row) = self.0.row(handle)?;
        // SAFETY: the row exists in a table of `T`, and the writer's right passes to the result.
        Some(unsafe { T::view_mut(&mut table.cells(row)) })
    }

    pub(crate) fn with_mut<T: Structure, U>(
        self,
        handle: Handle<T>,
        change: impl FnOnce(&mut T) -> U,
    ) -> Option<U> {
        self.0.state.revision.touch();
        let (table, row) = self.0.row(handle)?;
        // SAFETY: the row exists in a table of `T`, and the writer is used up.
        Some(unsafe { table.with_row(row, change) })
    }

    #[inline]
    pub(crate) fn find<S: Signature>(self, handle: AnyHandle) -> Option<S::Fields<'a>> {
        self.0.note_loan::<S>();
        // SAFETY: the writer's sole right passes to the result.
        unsafe { self.0.find::<S>(handle) }
    }

    #[inline]
    pub(crate) fn find_pair<A: Signature, B: Signature>(
        self,
        a: AnyHandle,
        b: AnyHandle,
    ) -> Option<(A::Fields<'a>, B::Fields<'a>)> {
        self.0.note_loan::<A>();
        self.0.note_loan::<B>();
        // SAFETY: as in `find`. A row has only one live handle, so these are two rows.
        (a.raw != b.raw).then(|| unsafe { Some((self.0.find::<A>(a)?, self.0.find::<B>(b)?)) })?
    }

    /// For sending an event from a `World` or a `Match`.
    #[inline(always)]
    pub(crate) fn interrupting<T>(self, send: impl FnOnce(Self) -> T) -> T {
        self.0.state.interrupting(|| send(self))
    }

    #[inline(always)]
    pub(crate) fn emit<E: 'static>(self, event: E, target: Option<AnyHandle>) -> Result<(), Error> {
        // SAFETY: the writer is used up.
        let dispatcher = unsafe { Dispatcher::lent(self.0.state) };
        let receivers = self.0.receivers();
        AnyEvent::with(&event, target, |event| dispatcher.deliver_among(event, receivers))
    }

    /// Like [`emit`](Self::emit), for a lender, whose target may be waiting for the flush.
    #[inline(always)]
    pub(crate) fn emit_or_hold<E: 'static>(self, event: E, target: AnyHandle) -> Result<(), Error> {
        let Some(row) = self.0.state.locate(target.raw) else {
            return self.emit_to_absent(event, target);
        };
        // SAFETY: the writer is used up.
        let (dispatcher, receivers) =
            (unsafe { Dispatcher::lent(self.0.state) }, self.0.receivers());
        AnyEvent::with(&event, Some(target), |event| dispatcher.deliver_at(event, receivers, row))
    }

    #[cold]
    #[inline(never)]
    fn emit_to_absent<E: 'static>(self, event: E, target: AnyHandle) -> Result<(), Error> {
        let state = self.0.state;
        if !state.is_pending(target.raw) {
            return self.emit(event, Some(target));
        }
        state.events.budget.charge_for(&event);
        state
            .events
            .frame
            .hold(target.raw, &state.events.frame.own(event, (target, Direction::Direct)));
        Ok(())
    }

    pub(crate) fn emit_scoped<E: 'static>(
        self,
        event: E,
        from: (AnyHandle, Direction),
    ) -> Result<(), Error> {
        // SAFETY: the writer is used up.
        let dispatcher = unsafe { Dispatcher::lent(self.0.state) };
        dispatcher.emit_scoped(event, from, None)
    }

    /// Runs `work`, then delivers what it posted.
    pub(crate) fn posting<T>(mut self, work: impl FnOnce(Writer<'_, R>) -> T) -> Result<T, Error> {
        let state = self.0.state;
        state.leftovers.mark();
        let _writes = state.revision.touch_on_drop();
        let outbox = state.events.frame.outbox();
        let result = work(self.writer());
        // SAFETY: the writer is used up.
        unsafe { Dispatcher::lent(state) }.deliver_posts(outbox)?;
        Ok(result)
    }
}
