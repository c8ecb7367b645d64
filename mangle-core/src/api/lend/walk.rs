//! Implements `each`, `each_in` and `walk`, which call a closure for every match.
#![expect(unsafe_code, reason = "turns field and extra-data pointers into references")]

use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::{MatchRef, Writer};
use crate::api::relatives::{Order, Relatives};
use crate::api::schema::{Schema, Stores};
use crate::api::signature::Signature;
use crate::events::posts::Direction;
use crate::handle::{AnyHandle, Handle};
use crate::model::shape::Shape;
use crate::model::structure::Structure;
use crate::plan::planner::Plan;
use crate::run::batch::{Batch, HAS_DENSE_COPIES};
use crate::run::call::Call;
use crate::run::parts::cursor::WalkMode;

/// The second argument of a [`walk`](crate::Registry::walk) closure. It can do everything that
/// [`Context`](crate::Context) can, and also access extra data.
pub struct Walk<'a, R> {
    match_ref: MatchRef<'a>,
    schema: PhantomData<fn() -> R>,
}

impl<'a, R: Schema> Walk<'a, R> {
    match_methods!();
    queue_methods!(match_ref);
    extra_methods!();

    /// See [`Registry::extra_of`](crate::Registry::extra_of).
    #[inline]
    pub fn extra_of<T: 'static>(&self) -> Option<&T> {
        // SAFETY: a `Walk` has exclusive access to the extra data, and stays borrowed.
        self.state().extras.of_type().map(|extra| unsafe { extra.as_ref() })
    }

    /// See [`Registry::extra_of_mut`](crate::Registry::extra_of_mut).
    #[inline]
    pub fn extra_of_mut<T: 'static>(&mut self) -> Option<&mut T> {
        // SAFETY: a `Walk` has exclusive access to the extra data, and stays mutably borrowed.
        self.state().extras.of_type().map(|mut extra| unsafe { extra.as_mut() })
    }
}

opaque_debug!(Walk<R>);

impl<R: Schema> Writer<'_, R> {
    #[inline]
    pub(crate) fn each<S: Signature>(self, visit: impl FnMut(S::Fields<'_>)) {
        self.each_among::<S>(None, visit);
    }

    #[inline]
    pub(crate) fn each_in<S: Signature>(self, handle: AnyHandle, visit: impl FnMut(S::Fields<'_>)) {
        if let row @ Some(_) = self.0.state.locate(handle.raw) {
            self.each_among::<S>(row, visit);
        }
    }

    #[inline(always)]
    fn each_among<S: Signature>(
        self,
        only: Option<(usize, usize)>,
        mut visit: impl FnMut(S::Fields<'_>),
    ) {
        let _ = self.visit::<S>(only, false, |fields, _, _| {
            visit(fields);
            Ok(())
        });
    }

    /// Returns whether `visit` stopped the walk early.
    #[inline]
    pub(crate) fn walk<S: Signature>(
        self,
        mut visit: impl FnMut(S::Fields<'_>, Walk<'_, R>) -> ControlFlow<()>,
    ) -> bool {
        // The writer's access is split: `fields` gets the match, and `Walk` gets the extra data.
        let outcome = self.visit::<S>(None, true, |fields, batch, index| {
            let walk = Walk { match_ref: MatchRef::new(batch, index), schema: PhantomData };
            visit(fields, walk).continue_value().ok_or(Stop)
        });
        outcome.is_err()
    }

    /// [`visit_matches`] with the writer's access.
    #[inline(always)]
    fn visit<S: Signature>(
        self,
        only: Option<(usize, usize)>,
        one_by_one: bool,
        visit: impl FnMut(S::Fields<'_>, &Batch<'_>, usize) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (call, plan) = (Call::new(self.0.state, None), self.0.plan::<S>());
        self.0.note_writes::<S>();
        // SAFETY: the plan is for `S`, and the writer is consumed.
        unsafe { visit_matches::<S>(call, plan, only, one_by_one, visit) }
    }
}

/// Calls `visit` for each match. `only` limits the walk to one `(table, row)`, which must exist.
/// `one_by_one` gives each part a batch of its own, which `detach` needs.
///
/// # Safety
///
/// `plan` is the confirmed plan of `S` for the call's state, and the caller may access the matches
/// in the way that `S` asks for.
#[inline(always)]
pub(crate) unsafe fn visit_matches<S: Signature>(
    call: Call<'_>,
    plan: Plan<'_>,
    only: Option<(usize, usize)>,
    one_by_one: bool,
    mut visit: impl FnMut(S::Fields<'_>, &Batch<'_>, usize) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mode = WalkMode { one_by_one, revalidates: false };
    // SAFETY: promised by the caller, and each match's references end when `visit` returns.
    unsafe {
        let visit = &mut std::convert::identity(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |batch: &Batch<'_>, is_dense| match HAS_DENSE_COPIES && is_dense {
                true => visit_batch::<S, true>(batch, &mut visit),
                false => visit_batch::<S, false>(batch, &mut visit),
            },
        );
        // A trait object lets a debug build compile the loop over the tables only once.
        #[cfg(debug_assertions)]
        let visit: &mut dyn FnMut(&Batch<'_>, bool) -> _ = visit;
        visit_batches(call, plan, only, mode, visit)
    }
}

/// A walk's closure has asked to stop.
pub(crate) struct Stop;

/// Calls `visit` with each batch of a plan's matches, and with whether the batch is dense.
///
/// # Safety
///
/// As for [`visit_matches`].
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn visit_batches(
    call: Call<'_>,
    plan: Plan<'_>,
    only: Option<(usize, usize)>,
    mode: WalkMode,
    visit: &mut (impl FnMut(&Batch<'_>, bool) -> Result<(), Stop> + ?Sized),
) -> Result<(), Stop> {
    let (state, mut batch) = (call.state, call.batch_of(plan.bindings, None));
    let only_table = only.map(|(table, _)| [table as u16]);
    let tables = only_table.as_ref().map_or(plan.tables, |table| table);
    for table in tables.iter().map(|&table| usize::from(table)) {
        batch.set_rows(table, only.map_or(0..state.tables[table].len(), |(_, row)| row..row + 1));
        match (batch.binding.matches, batch.binding.in_options) {
            (false, _) => {}
            (true, 0) => visit(&batch, true)?,
            (true, _) => visit(&batch, false)?,
        }
        if batch.binding.descends {
            // SAFETY: promised by the caller.
            unsafe { batch.visit_parts(table, mode, |batch| visit(batch, false)) }?;
        }
    }
    Ok(())
}

/// # Safety
///
/// The batch is bound for `S`, and the caller has that access to its matches. If `DENSE` is
/// set, the matches are rows, with no bound field inside an `Option`.
#[inline(always)]
unsafe fn visit_batch<S: Signature, const DENSE: bool>(
    batch: &Batch<'_>,
    visit: &mut impl FnMut(S::Fields<'_>, &Batch<'_>, usize) -> Result<(), Stop>,
) -> Result<(), Stop> {
    // SAFETY: the batch binds `S`, and each match's references end when `visit` returns.
    unsafe {
        let fetches = S::fetches::<DENSE>(batch, 0);
        let (mut index, end) = (batch.start, batch.end);
        while index < end {
            if S::admits::<DENSE, true>(batch, &fetches, index)
                && let Err(stop) = visit(S::get::<DENSE>(batch, &fetches, index), batch, index)
            {
                return Err(stop);
            }
            index += 1;
        }
    }
    Ok(())
}
