//! Access to a system's current match, for `Context`, `Walk` and `Match`.
#![expect(unsafe_code, reason = "turns a batch's field pointers into references")]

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

/// Identifies one match in a batch, but gives no access to its fields.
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

    /// Queues a row for removal. The usual case, the match's own row, skips the handle look-up.
    #[inline(always)]
    pub(crate) fn drop_deferred(self, handle: AnyHandle) -> bool {
        let state = self.batch.call.state;
        match self.batch.table {
            Some(table) if handle.raw == self.handle().raw => {
                let is_new = table.mark_live_dropping(handle.raw);
                if is_new {
                    state.queue.drop_row(handle.raw, self.batch.row(self.index));
                }
                is_new
            }
            _ => state.drop_deferred(handle),
        }
    }

    pub(crate) fn detach(self) {
        self.batch.detach(self.index);
    }
}

/// The index of a `Match` signature's first entry. Its entries follow the system's parameters.
#[inline(always)]
pub(crate) fn first_entry(batch: &Batch<'_>) -> usize {
    batch.system.map_or(0, |system| system.info.parameters.len())
}

/// The access of a [`Writer`], together with one match of the signature `S`.
pub(crate) struct MatchWriter<'a, S, R> {
    pub(crate) match_ref: MatchRef<'a>,
    /// Invariant, since the binding is for `S` alone.
    signature: PhantomData<fn(S) -> S>,
    schema: PhantomData<fn() -> R>,
}

impl<'a, S: Signature, R: Schema> MatchWriter<'a, S, R> {
    /// # Safety
    ///
    /// As for [`Writer::lent`], `index` is in the batch, and the batch binds the entries of `S`.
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
        self.reader().0.note_writes::<S>();
        // SAFETY: `self` has exclusive access, and stays mutably borrowed while the result lives.
        unsafe {
            let batch = self.match_ref.batch.find_again()?;
            fields::<S, false, false>(&batch, first_entry(&batch), self.match_ref.index)
        }
    }

    pub(crate) fn emit_from_here<E: 'static>(
        &mut self,
        event: E,
        direction: Direction,
    ) -> Result<(), Error> {
        let from = (self.match_ref.handle(), direction);
        let cursor = self.match_ref.batch.part.and_then(|part| part.cursor);
        self.writer()
            .suspend_system(|writer| writer.dispatcher().emit_travelling(event, from, cursor))
    }

    pub(crate) fn visit_fields(&mut self, mut visit: impl FnMut(&'static Field, &mut dyn Any)) {
        self.match_ref.batch.call.state.revision.touch();
        // SAFETY: `self` has exclusive access, and each reference ends when `visit` returns.
        unsafe {
            let Some(batch) = self.match_ref.batch.find_again() else { return };
            for (index, field) in batch.shape.fields.iter().enumerate() {
                let (first, stride) = batch.field(index);
                visit(field, &mut *(field.as_any)(first.add(self.match_ref.index * stride)));
            }
        }
    }
}
