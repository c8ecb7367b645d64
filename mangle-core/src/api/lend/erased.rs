//! Access to fields, extra data and events as `dyn Any`, for reflection.
#![expect(unsafe_code, reason = "turns column and extra-data pointers into references")]

use std::any::Any;
use std::marker::PhantomData;

use super::{Reader, View, Writer};
use crate::api::schema::{NoSchema, Schema};
use crate::error::Error;
use crate::events::posts::{AnyEvent, Post};
use crate::handle::AnyHandle;

impl<R> View<'_, R> {
    pub(crate) fn append_boxed(self, table: usize, row: Box<dyn Any>) -> AnyHandle {
        let state = self.state;
        // SAFETY: the table and the queue are both this registry's.
        state.any_handle(unsafe { state.queue.append_boxed(&state.tables[table], row) })
    }

    fn field(self, table: usize, row: usize, index: usize) -> *mut dyn Any {
        let table = &self.state.tables[table];
        let field = &table.shape.fields[index];
        assert!(row < table.len());
        // SAFETY: the table has this column and this row.
        (field.as_any)(unsafe { table.columns().add(index).read().add(row * field.layout.size()) })
    }
}

impl<'a, R> Reader<'a, R> {
    pub(crate) fn field(self, table: usize, row: usize, index: usize) -> &'a dyn Any {
        // SAFETY: a reader may read any field.
        unsafe { &*self.0.field(table, row, index) }
    }

    pub(crate) fn any_extra(self, extra: usize, field: Option<usize>) -> &'a dyn Any {
        // SAFETY: a reader may read any extra data.
        unsafe { &*self.0.state.extras.any(extra, field) }
    }
}

impl<'a, R: Schema> Writer<'a, R> {
    pub(crate) fn without_schema(self) -> Writer<'a, NoSchema> {
        Writer(View { state: self.0.state, known_host: false, schema: PhantomData })
    }

    pub(crate) fn field_mut(self, table: usize, row: usize, index: usize) -> &'a mut dyn Any {
        self.0.state.revision.touch();
        // SAFETY: the writer is consumed, so the result has its exclusive access.
        unsafe { &mut *self.0.field(table, row, index) }
    }

    pub(crate) fn any_extra_mut(self, extra: usize, field: Option<usize>) -> &'a mut dyn Any {
        // SAFETY: the writer is consumed, so the result has its exclusive access.
        unsafe { &mut *self.0.state.extras.any(extra, field) }
    }

    pub(crate) fn emit_erased(
        self,
        event: Box<dyn Any>,
        type_name: &'static str,
        target: Option<AnyHandle>,
    ) -> Result<(), Error> {
        let state = self.0.state;
        if let Some(row) = target.filter(|row| state.is_pending(row.raw)) {
            state.events.posts.hold(row.raw, &Post::boxed(event, type_name, row));
            return Ok(());
        }
        AnyEvent::with_erased(&*event, type_name, target, |event| {
            self.suspend_system(|writer| writer.dispatcher().deliver(event))
        })
    }
}
