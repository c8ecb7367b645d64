//! The iterator over the matches of a signature.
#![expect(unsafe_code, reason = "turns a batch's field pointers into references")]

use std::iter::FusedIterator;

use super::signature::Signature;
use crate::plan::planner::Plan;
use crate::run::batch::{Batch, HAS_DENSE_COPIES};
use crate::run::parts::cursor::{Cursor, WalkMode};
use crate::run::parts::place::Inherited;
use crate::run::state::State;

/// The matches of a signature, from [`Registry::iter`](crate::Registry::iter) or a
/// [`Query`](crate::Query).
///
/// The iterator allocates only if parts nest more than 11 containers deep. `each` reuses its stack
/// from call to call instead.
#[must_use = "an iterator does nothing until it is used"]
pub struct Iter<'a, S: Signature> {
    batches: Batches<'a>,
    /// The batch's field pointers, or `None` if the batch began empty.
    fetches: Option<S::Fetches>,
}

/// The part of an [`Iter`] that needn't be compiled for each signature.
struct Batches<'a> {
    /// The remaining matches among the current table's rows, or in the current group of parts.
    batch: Batch<'a>,
    /// Finds the matching parts inside the current table's rows.
    cursor: Cursor,
    tables: std::slice::Iter<'a, u16>,
}

impl<'a> Batches<'a> {
    #[inline]
    fn new(state: &'a State, plan: Plan<'a>) -> Self {
        let batch = Batch { end: 0, ..Batch::of_signature(state, plan.bindings) };
        Self { batch, cursor: Cursor::default(), tables: plan.tables.iter() }
    }

    /// Moves to the current table's next run of parts, or else to the next table's rows.
    #[inline]
    fn advance(&mut self) -> Option<()> {
        let (state, batch) = (self.batch.call.state, &mut self.batch);
        // SAFETY: the cursor only reads, and was started on rows that exist.
        if let Some(run) = unsafe { self.cursor.advance(batch.bindings, &state.cursors) } {
            batch.set_parts(run, &Inherited::NONE, None);
        } else {
            let table = usize::from(*self.tables.next()?);
            let (rows, binding) = (state.tables[table].len(), &batch.bindings[table]);
            batch.set_rows(table, 0..if binding.matches { rows } else { 0 });
            batch.part = None;
            let owners = 0..if binding.descends { rows } else { 0 };
            self.cursor.start(state, WalkMode::default(), table, owners);
        }
        Some(())
    }
}

impl<'a, S: Signature> Iter<'a, S> {
    /// # Safety
    ///
    /// `plan` is the plan of `S` for this state, with its types checked by `Plan::confirm`. During
    /// `'a` the caller may access the matches in the way that `S` asks for. If the plan has a
    /// [`Nesting`](crate::plan::clash::Nesting), each item is dropped before the next is taken.
    pub(crate) unsafe fn new(state: &'a State, plan: Plan<'a>) -> Self {
        Self { batches: Batches::new(state, plan), fetches: None }
    }

    fn next_batch(&mut self) -> Option<()> {
        self.batches.advance()?;
        let batch = &self.batches.batch;
        self.fetches = match batch.end {
            0 => None,
            // SAFETY: a non-empty batch always has a shape that matches `S`.
            _ => Some(unsafe { S::fetches::<false>(batch, 0) }),
        };
        Some(())
    }

    /// # Safety
    ///
    /// `fetches` and `index` belong to the current batch. If `DENSE` is set, the batch's matches
    /// are rows, with no bound field inside an `Option`.
    #[inline(always)]
    unsafe fn item<const DENSE: bool>(
        &self,
        fetches: &S::Fetches,
        index: usize,
    ) -> Option<S::Fields<'a>> {
        let batch = &self.batches.batch;
        // SAFETY: the match is in the batch and is yielded only once, and `new`'s caller has access.
        unsafe {
            match S::admits::<DENSE, true>(batch, fetches, index) {
                true => Some(S::get::<DENSE>(batch, fetches, index)),
                false => None,
            }
        }
    }

    /// # Safety
    ///
    /// As for [`item`](Self::item).
    #[inline(always)]
    unsafe fn fold_batch<const DENSE: bool, T>(
        &self,
        fetches: &S::Fetches,
        mut total: T,
        add: &mut impl FnMut(T, S::Fields<'a>) -> T,
    ) -> T {
        let Batch { start: mut index, end, .. } = self.batches.batch;
        while index < end {
            // SAFETY: promised by the caller, and the index is in the batch.
            if let Some(item) = unsafe { self.item::<DENSE>(fetches, index) } {
                total = add(total, item);
            }
            index += 1;
        }
        total
    }
}

impl<'a, S: Signature> Iterator for Iter<'a, S> {
    type Item = S::Fields<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let index = self.batches.batch.start;
            let Some(fetches) = self.fetches.as_ref().filter(|_| index < self.batches.batch.end)
            else {
                self.next_batch()?;
                continue;
            };
            self.batches.batch.start += 1;
            // SAFETY: the fetches are the current batch's, and the index is below its end.
            if let found @ Some(_) = unsafe { self.item::<false>(fetches, index) } {
                return found;
            }
        }
    }

    /// Runs one plain loop per batch, so that `sum`, `for_each` and the like can be vectorised.
    #[inline]
    fn fold<T, F: FnMut(T, Self::Item) -> T>(mut self, mut total: T, mut add: F) -> T {
        loop {
            if let Some(fetches) = self.fetches {
                let batch = &self.batches.batch;
                // SAFETY: the fetches are the batch's, and the `if` tests for `DENSE`.
                total = unsafe {
                    if HAS_DENSE_COPIES && batch.part.is_none() && batch.binding.in_options == 0 {
                        self.fold_batch::<true, T>(&fetches, total, &mut add)
                    } else {
                        self.fold_batch::<false, T>(&fetches, total, &mut add)
                    }
                };
            }
            if self.next_batch().is_none() {
                return total;
            }
        }
    }
}

impl<S: Signature> FusedIterator for Iter<'_, S> {}

opaque_debug!(Iter<S: Signature>);
