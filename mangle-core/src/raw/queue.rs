//! Appends and drops that wait for a flush.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ptr::NonNull;

use bumpalo::Bump;

use super::table::Table;
use crate::handle::RawHandle;

#[derive(Clone, Copy)]
struct Work {
    handle: RawHandle,
    /// The value to append, in `values`. Absent for a drop.
    value: Option<NonNull<u8>>,
}

/// The oldest piece of work.
pub(crate) enum Next {
    Append(RawHandle),
    Drop(RawHandle),
}

/// Values that are still queued when this is dropped leak, so its owner discards them first.
#[derive(Default)]
pub(crate) struct Queue {
    work: RefCell<VecDeque<Work>>,
    /// Apart from the frame's arena, because queued work outlives a call that fails.
    values: Bump,
}

impl Queue {
    /// Queues a value under a new handle.
    ///
    /// # Safety
    ///
    /// The table stores `T`, and is among those that `pop_front` will be given.
    #[inline]
    pub(crate) unsafe fn append<T>(&self, table: &Table, value: T) -> RawHandle {
        let handle = table.slots.borrow_mut().claim(None);
        let value = Some(NonNull::from(self.values.alloc(value)).cast());
        self.work.borrow_mut().push_back(Work { handle, value });
        handle
    }

    #[inline]
    pub(crate) fn drop_row(&self, handle: RawHandle) {
        self.work.borrow_mut().push_back(Work { handle, value: None });
    }

    #[inline]
    pub(crate) fn len(&mut self) -> usize {
        self.work.get_mut().len()
    }

    #[inline]
    pub(crate) fn front(&mut self) -> Option<Next> {
        let &Work { handle, value } = self.work.get_mut().front()?;
        Some(if value.is_some() { Next::Append(handle) } else { Next::Drop(handle) })
    }

    /// Carries out the oldest piece of work, or with `discard`, calls it off if it is an append.
    #[inline]
    pub(crate) fn pop_front(&mut self, tables: &mut [Table], discard: bool) {
        let Some(Work { handle, value }) = self.work.get_mut().pop_front() else { return };
        let table = &mut tables[handle.table()];
        match value {
            None => {
                if let Some(row) = table.row(handle) {
                    table.drop_row(row);
                }
            }
            Some(value) if discard => {
                table.slots.get_mut().release(handle.index);
                // SAFETY: the value is of the table's type, and the queue no longer has it.
                unsafe { (table.stored.drop_value)(value.as_ptr()) }
            }
            // SAFETY: as above.
            Some(value) => unsafe { (table.stored.push)(table, handle, value.as_ptr()) },
        }
    }

    /// Makes the oldest piece of work the newest.
    pub(crate) fn postpone_front(&mut self) {
        self.work.get_mut().rotate_left(1);
    }

    /// Frees the room of values that have left.
    #[inline]
    pub(crate) fn recycle(&mut self) {
        if self.work.get_mut().is_empty() {
            self.values.reset();
        }
    }
}
