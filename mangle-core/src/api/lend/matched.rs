//! Tokens for one match.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::any::Any;
use std::marker::PhantomData;

use super::{Reader, View, Writer, fields};
use crate::api::schema::Schema;
use crate::api::signature::Signature;
use crate::error::Error;
use crate::events::posts::Direction;
use crate::handle::AnyHandle;
use crate::model::shape::Field;
use crate::run::batch::Batch;
use crate::run::dispatch::Dispatcher;

/// One match, with no right to its fields.
#[derive(Clone, Copy)]
pub(crate) struct MatchRef<'a> {
    pub(crate) batch: &'a Batch<'a>,
    index: usize,
}

impl<'a> MatchRef<'a> {
    #[inline(always)]
    pub(crate) fn new(batch: &'a Batch<'a>, index: usize) -> Self {
        Self { batch, index }
    }

    #[inline]
    pub(crate) fn handle(self) -> AnyHandle {
        self.batch.handle(self.index)
    }

    /// Mostly a match drops its own row, which needs no look-up.
    #[inline(always)]
    pub(crate) fn drop_deferred(self, handle: AnyHandle) -> bool {
        let state = self.batch.call.state;
        match self.batch.table {
            Some(table) if handle.raw == self.handle().raw => {
                let first = table.mark_live_dropping(handle.raw);
                if first {
                    state.queue.drop_row(handle.raw, self.batch.row(self.index));
                }
                first
            }
            _ => state.drop_deferred(handle),
        }
    }

    pub(crate) fn detach(self) {
        self.batch.detach(self.index);
    }
}

/// A `Match`'s entries follow its system's parameters.
#[inline(always)]
pub(crate) fn first_entry(batch: &Batch<'_>) -> usize {
    batch.record.map_or(0, |record| record.info.parameters.len())
}

/// A writer, and a match of `S` to use it on.
pub(crate) struct MatchWriter<'a, S, R> {
    pub(crate) match_ref: MatchRef<'a>,
    /// Invariant, since the binding is for `S` alone.
    signature: PhantomData<fn(S) -> S>,
    schema: PhantomData<fn() -> R>,
}

impl<'a, S: Signature, R: Schema> MatchWriter<'a, S, R> {
    /// # Safety
    ///
    /// As for [`Writer::lent`], and the batch has this index and the entries of `S`.
    #[inline(always)]
    pub(crate) unsafe fn new(batch: &'a Batch<'a>, index: usize) -> Self {
        Self { match_ref: MatchRef::new(batch, index), signature: PhantomData, schema: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn reader(&self) -> Reader<'_, R> {
        Reader(View::new(self.match_ref.batch.call.state))
    }

    #[inline(always)]
    pub(crate) fn writer(&mut self) -> Writer<'_, R> {
        Writer(self.reader().0)
    }

    #[inline]
    pub(crate) fn fields(&mut self) -> Option<S::Fields<'_>> {
        self.reader().0.note_loan::<S>();
        // SAFETY: this has the sole right, and is borrowed for as long as the result.
        unsafe {
            let batch = self.match_ref.batch.find_again()?;
            fields::<S, false, false>(&batch, first_entry(&batch), self.match_ref.index)
        }
    }

    pub(crate) fn emit_from_here<E: 'static>(
        &mut self,
        event: E,
        way: Direction,
    ) -> Result<(), Error> {
        let batch = self.match_ref.batch;
        // SAFETY: this has the sole right, and is borrowed meanwhile.
        let dispatcher = unsafe { Dispatcher::lent(batch.call.state) };
        let (from, cursor) =
            ((self.match_ref.handle(), way), batch.part.and_then(|part| part.cursor));
        batch.call.state.interrupting(|| dispatcher.emit_scoped(event, from, cursor))
    }

    pub(crate) fn visit_fields(&mut self, mut visit: impl FnMut(&'static Field, &mut dyn Any)) {
        self.match_ref.batch.call.state.revision.touch();
        // SAFETY: as in `fields`. Each reference ends with its call, which can't reach the others.
        unsafe {
            let Some(batch) = self.match_ref.batch.find_again() else { return };
            for (index, field) in batch.shape.fields.iter().enumerate() {
                let (first, stride) = batch.field(index);
                visit(field, &mut *(field.as_any)(first.add(self.match_ref.index * stride)));
            }
        }
    }
}
