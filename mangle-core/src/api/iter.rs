//! The read-only walk, as an iterator.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::fmt;
use std::iter::FusedIterator;

use super::signature::ReadOnly;
use crate::plan::planner::Plan;
use crate::run::batch::Batch;
use crate::run::parts::cursor::{Cursor, WalkMode};
use crate::run::parts::place::{Inherited, PartLocation};
use crate::run::state::State;

/// The matches of a read-only signature, from [`Registry::iter`](crate::Registry::iter).
///
/// It allocates only where parts nest more than 11 containers deep; `each` never does in a steady
/// frame.
#[must_use = "an iterator does nothing until it is used"]
pub struct Iter<'a, S: ReadOnly> {
    /// What is left of the current run.
    batch: Batch<'a>,
    lanes: Option<S::Lanes>,
    cursor: Cursor,
    tables: std::slice::Iter<'a, u16>,
}

impl<'a, S: ReadOnly> Iter<'a, S> {
    /// # Safety
    ///
    /// The plan is the confirmed one of `S` in this state, and no field is written for `'a`.
    pub(crate) unsafe fn new(state: &'a State, plan: Plan<'a>) -> Self {
        let batch = Batch { end: 0, ..Batch::of_signature(state, plan.bindings) };
        Self { batch, lanes: None, cursor: Cursor::new(), tables: plan.tables.iter() }
    }

    fn next_run(&mut self) -> Option<()> {
        let (state, batch) = (self.batch.call.state, &mut self.batch);
        // SAFETY: the cursor only reads, and was started on rows that exist.
        if let Some(run) = unsafe { self.cursor.advance(batch.bindings, &state.cursors) } {
            (batch.start, batch.end) = (0, run.len);
            batch.part = Some(PartLocation {
                place: run.place,
                row: run.row,
                inherited: &Inherited::NONE,
                cursor: None,
                entry_fields: None,
            });
            (batch.shape, batch.binding) =
                (&state.model.shapes[run.shape], &batch.bindings[run.shape]);
        } else {
            let table = usize::from(*self.tables.next()?);
            let (rows, binding) = (state.tables[table].len(), &batch.bindings[table]);
            batch.aim(table, 0..if binding.matches { rows } else { 0 });
            batch.part = None;
            let mode = WalkMode { writes: false, one_by_one: false, lends: false };
            let owners = 0..if binding.descends { rows } else { 0 };
            self.cursor.start(state.model.shapes, mode, (table, batch.columns), owners);
        }
        // SAFETY: a batch that isn't empty is of a shape that matches.
        self.lanes = (self.batch.end > 0).then(|| unsafe { S::lanes::<false>(&self.batch, 0) });
        Some(())
    }

    /// # Safety
    ///
    /// The lanes are of the current run, and the index is in it.
    #[inline(always)]
    unsafe fn item<const DENSE: bool>(
        &self,
        lanes: &S::Lanes,
        index: usize,
    ) -> Option<S::Fields<'a>> {
        let batch = &self.batch;
        // SAFETY: promised by the caller and by `new`.
        unsafe {
            S::admits::<DENSE, true>(batch, lanes, index)
                .then(|| S::get::<DENSE>(batch, lanes, index))
        }
    }
}

impl<'a, S: ReadOnly> Iterator for Iter<'a, S> {
    type Item = S::Fields<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let index = self.batch.start;
            let Some(lanes) = self.lanes.as_ref().filter(|_| index < self.batch.end) else {
                self.next_run()?;
                continue;
            };
            self.batch.start += 1;
            // SAFETY: checked just inherited.
            if let found @ Some(_) = unsafe { self.item::<false>(lanes, index) } {
                return found;
            }
        }
    }

    /// A plain loop for each run, which `sum`, `for_each` and their kin can vectorise.
    #[inline]
    fn fold<T, F: FnMut(T, Self::Item) -> T>(mut self, mut total: T, mut add: F) -> T {
        loop {
            if let Some(lanes) = self.lanes {
                let indices = self.batch.start..self.batch.end;
                // SAFETY: the lanes and indices are the run's, and rows with no stand-in are dense.
                total = unsafe {
                    if self.batch.part.is_none() && self.batch.binding.stand_ins == 0 {
                        indices
                            .filter_map(|index| self.item::<true>(&lanes, index))
                            .fold(total, &mut add)
                    } else {
                        indices
                            .filter_map(|index| self.item::<false>(&lanes, index))
                            .fold(total, &mut add)
                    }
                };
            }
            if self.next_run().is_none() {
                return total;
            }
        }
    }
}

impl<S: ReadOnly> FusedIterator for Iter<'_, S> {}

impl<S: ReadOnly> fmt::Debug for Iter<'_, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Iter").finish_non_exhaustive()
    }
}
