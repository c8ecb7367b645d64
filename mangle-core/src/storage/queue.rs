//! Appends and drops that wait for a flush.
#![expect(unsafe_code, reason = "columns are untyped memory")]

use std::cell::RefCell;
use std::ptr::NonNull;

use bumpalo::Bump;

use super::table::Table;
use crate::handle::RawHandle;
use crate::model::structure::Structure;

#[derive(Clone, Copy)]
struct Work {
    handle: RawHandle,
    /// The value to append, in `values`. Absent for a drop.
    value: Option<NonNull<u8>>,
    /// Where a row to drop was when it was queued. Mostly it is still there.
    row: usize,
}

/// The oldest piece of work.
#[derive(Clone, Copy)]
pub(crate) struct Next {
    pub(crate) handle: RawHandle,
    pub(crate) appends: bool,
}

/// How much work was carried out.
#[derive(Default)]
pub(crate) struct Applied {
    pub(crate) all: usize,
    pub(crate) appends: usize,
}

/// Values that are still queued when this is dropped leak, so its owner discards them first.
#[derive(Default)]
pub(crate) struct Queue {
    work: RefCell<Vec<Work>>,
    /// How much at the front of `work` is over.
    done: usize,
    /// How much at the front of `work` is known to hold no value, since it was called off.
    called_off: usize,
    /// Apart from the frame's arena, because queued work outlives a call that fails.
    values: Bump,
}

impl Queue {
    /// Queues a value under a new handle.
    ///
    /// # Safety
    ///
    /// The table stores `T`, and is among those that the queue will be given.
    #[inline(always)]
    pub(crate) unsafe fn append<T>(&self, table: &Table, value: T) -> RawHandle {
        let handle = table.claim_queued();
        let value = Some(NonNull::from(self.values.alloc(value)).cast());
        self.work.borrow_mut().push(Work { handle, value, row: 0 });
        handle
    }

    #[inline(always)]
    pub(crate) fn drop_row(&self, handle: RawHandle, row: usize) {
        self.work.borrow_mut().push(Work { handle, value: None, row });
    }

    #[inline]
    pub(crate) fn len(&mut self) -> usize {
        self.work.get_mut().len() - self.done
    }

    /// The index of the oldest work. Indices hold until the queue is cleared or called off.
    #[inline]
    pub(crate) fn start(&self) -> usize {
        self.done
    }

    /// The index that the next work will have.
    #[inline]
    pub(crate) fn end(&self) -> usize {
        self.work.borrow().len()
    }

    /// Calls `visit` with the handle of each append from an index on.
    #[inline]
    pub(crate) fn each_append_from(&self, index: usize, mut visit: impl FnMut(RawHandle)) {
        for work in &self.work.borrow()[index..] {
            if work.value.is_some() {
                visit(work.handle);
            }
        }
    }

    #[inline]
    pub(crate) fn front(&mut self) -> Option<Next> {
        let &Work { handle, value, .. } = self.work.get_mut().get(self.done)?;
        Some(Next { handle, appends: value.is_some() })
    }

    /// Carries out up to `most` of the oldest work, as far as it is for one table.
    #[inline]
    pub(crate) fn apply(&mut self, tables: &mut [Table], most: usize) -> Applied {
        let Some(next) = self.front() else { return Applied::default() };
        let table = &mut tables[next.handle.table()];
        // SAFETY: the function was made for this table's type.
        unsafe { (table.stored.apply)(table, self, most) }
    }

    /// Destroys the queued values and kills their handles. Drops of other rows stay queued. It
    /// takes time only for the work that was queued since the last such call.
    pub(crate) fn call_off_appends(&mut self, tables: &mut [Table]) {
        let (first, work) = (self.done.max(self.called_off), self.work.get_mut());
        // If a destructor panics, the appends before it are drops of dead handles, which do nothing.
        for Work { handle, value, .. } in &mut work[first..] {
            if let Some(value) = value.take() {
                let table = &mut tables[handle.table()];
                table.slots.get_mut().release(*handle);
                // SAFETY: the value is of the table's type, and the queue no longer has it.
                unsafe { (table.stored.drop_value)(value.as_ptr()) }
            }
        }
        work.extract_if(first.., |it| !tables[it.handle.table()].knows(it.handle)).for_each(drop);
        self.called_off = work.len();
        self.values.reset();
    }

    /// Forgets all work, and frees the room of the values that have left.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.work.get_mut().clear();
        self.values.reset();
        (self.done, self.called_off) = (0, 0);
    }
}

/// # Safety
///
/// The table stores `T`, and the oldest work is its own.
pub(crate) unsafe fn apply<T: Structure>(
    table: &mut Table,
    queue: &mut Queue,
    most: usize,
) -> Applied {
    let (first, mut appends) = (queue.done, 0);
    let mut work = &queue.work.get_mut()[first..][..most];
    let index = work[0].handle.table();
    while let [this, rest @ ..] = work
        && this.handle.table() == index
    {
        // Counted before a destructor can panic.
        (work, queue.done) = (rest, queue.done + 1);
        // SAFETY: promised by the caller. A queued value is of its table's type, and leaves once.
        unsafe {
            let Some(value) = this.value else {
                if let Some(row) = table.row_near(this.handle, this.row) {
                    drop(table.take::<T>(row));
                }
                continue;
            };
            appends += 1;
            // A drop that comes next would move the new row into its gap, so it goes straight there.
            if let [next @ Work { value: None, .. }, rest @ ..] = work
                && next.handle.table() == index
                && let Some(row) = table.row_near(next.handle, next.row)
            {
                (work, queue.done) = (rest, queue.done + 1);
                drop(table.replace::<T>(row, this.handle, value.cast().as_ptr()));
            } else {
                table.push::<T>(this.handle, value.cast().as_ptr());
            }
        }
    }
    Applied { all: queue.done - first, appends }
}
