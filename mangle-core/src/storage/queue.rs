//! The queue of appends and drops that wait for a flush.
#![expect(unsafe_code, reason = "queued values are untyped memory")]

use std::alloc::Layout;
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::ptr::NonNull;

use bumpalo::Bump;

use super::table::Table;
use crate::handle::RawHandle;
use crate::model::structure::Structure;

/// A queued append or drop.
#[derive(Clone, Copy)]
pub(crate) struct Command {
    pub(crate) handle: RawHandle,
    /// An append's value in `Queue::values`, at an even address, or a drop's row as an odd number.
    /// One word for both keeps more of a long queue in the cache.
    value_or_row: NonNull<u8>,
}

impl Command {
    #[inline(always)]
    fn dropping(handle: RawHandle, row: usize) -> Self {
        Self { handle, value_or_row: NonNull::without_provenance(NonZeroUsize::MIN | row << 1) }
    }

    /// The value to append, or `None` for a drop.
    #[inline(always)]
    pub(crate) fn value(self) -> Option<NonNull<u8>> {
        Some(self.value_or_row).filter(|value| value.addr().get() & 1 == 0)
    }

    /// For a drop, the row's index when it was queued. It is usually still correct.
    #[inline(always)]
    fn row(self) -> usize {
        self.value_or_row.addr().get() >> 1
    }
}

/// The number of commands that were applied.
#[derive(Default)]
pub(crate) struct Applied {
    pub(crate) all: usize,
    pub(crate) appends: usize,
}

/// The commands in order. Dropping the queue leaks its values, so call `cancel_appends` first.
#[derive(Default)]
pub(crate) struct Queue {
    /// In a cell, because running systems queue work through `&Queue`.
    commands: UnsafeCell<Vec<Command>>,
    /// How many leading `commands` have been applied.
    done: usize,
    /// How many leading `commands` `cancel_appends` has already cleared of appends.
    cancelled: usize,
    /// Separate from the frame's arena, because commands stay queued after a call fails.
    values: Bump,
}

impl Queue {
    /// Queues a value under a new handle.
    ///
    /// # Safety
    ///
    /// The table stores `T`, and is one of the tables later passed to `apply` or `cancel_appends`.
    #[inline(always)]
    pub(crate) unsafe fn append<T>(&self, table: &Table, value: T) -> RawHandle {
        // SAFETY: guaranteed by the caller. The room has the layout of a `T`, and is filled at once.
        unsafe {
            let (handle, room) = self.append_room(table, Layout::new::<T>());
            room.cast().write(value);
            handle
        }
    }

    /// Queues an append, and returns its handle and the room for its value.
    ///
    /// # Safety
    ///
    /// As for [`append`](Self::append), and the caller fills the room before the queue is used again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn append_room(
        &self,
        table: &Table,
        layout: Layout,
    ) -> (RawHandle, NonNull<u8>) {
        let handle = table.claim_queued();
        let even = layout.align_to(2).expect("a row is far smaller than memory");
        let value_or_row = self.values.alloc_layout(even);
        self.push(Command { handle, value_or_row });
        (handle, value_or_row)
    }

    #[inline(always)]
    pub(crate) fn drop_row(&self, handle: RawHandle, row: usize) {
        self.push(Command::dropping(handle, row));
    }

    /// Borrows the commands unchecked: a `RefCell` would slow down queueing by a tenth.
    #[inline(always)]
    fn push(&self, command: Command) {
        // SAFETY: each borrow through `&self` lasts for one call of a `Vec` method, which runs no user
        // code. Only the registry's own thread uses the queue (see `run/threads.rs`).
        unsafe { (*self.commands.get()).push(command) }
    }

    #[inline]
    pub(crate) fn len(&mut self) -> usize {
        self.commands.get_mut().len() - self.done
    }

    /// The index of the first unapplied command. `clear` and `cancel_appends` invalidate indices.
    #[inline]
    pub(crate) fn start(&self) -> usize {
        self.done
    }

    /// The index that the next command will get.
    #[inline]
    pub(crate) fn end(&self) -> usize {
        // SAFETY: as in `push`.
        unsafe { (*self.commands.get()).len() }
    }

    /// Calls `visit` with the handle of each append from an index on.
    #[inline]
    pub(crate) fn each_append_from(&self, index: usize, mut visit: impl FnMut(RawHandle)) {
        for index in index..self.end() {
            // SAFETY: as in `push`. The command is copied before `visit` runs.
            let command = unsafe { (&*self.commands.get())[index] };
            if command.value().is_some() {
                visit(command.handle);
            }
        }
    }

    #[inline]
    pub(crate) fn front(&mut self) -> Option<Command> {
        self.commands.get_mut().get(self.done).copied()
    }

    /// Applies up to `most` of the oldest commands, stopping at the first for a different table.
    /// `most` mustn't exceed `len`.
    #[inline]
    pub(crate) fn apply(&mut self, tables: &mut [Table], most: usize) -> Applied {
        let Some(next) = self.front() else { return Applied::default() };
        let table = &mut tables[next.handle.table()];
        // SAFETY: the function was instantiated for this table's type.
        unsafe { (table.row_type.apply)(table, self, most) }
    }

    /// Drops the queued values and releases their handles. Drops of existing rows stay queued. The
    /// cost is proportional to the commands queued since the last call.
    pub(crate) fn cancel_appends(&mut self, tables: &mut [Table]) {
        let (first, commands) = (self.done.max(self.cancelled), self.commands.get_mut());
        // If a destructor panics, the cancelled appends remain as harmless drops of dead handles.
        for command in &mut commands[first..] {
            if let Some(value) = command.value() {
                *command = Command::dropping(command.handle, 0);
                let table = &mut tables[command.handle.table()];
                table.slots.get_mut().release(command.handle);
                // SAFETY: the value has the table's type, and was just taken out of the queue.
                unsafe { (table.row_type.drop_value)(value.as_ptr()) }
            }
        }
        let is_dead = |it: &mut Command| !tables[it.handle.table()].is_alive(it.handle);
        commands.extract_if(first.., is_dead).for_each(drop);
        self.cancelled = commands.len();
        self.values.reset();
    }

    /// Discards all commands, and resets the arena without dropping any value.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.commands.get_mut().clear();
        self.values.reset();
        (self.done, self.cancelled) = (0, 0);
    }
}

/// How [`apply`] moves rows. Each method needs a table of the right type, and `value` must point at
/// a value of that type which the caller never uses again.
pub(super) trait RowMoves {
    unsafe fn push(table: &mut Table, handle: RawHandle, value: *mut u8);
    unsafe fn drop_row(table: &mut Table, row: usize);

    /// Has the effect of `push` and then `drop_row`.
    unsafe fn replace(table: &mut Table, row: usize, handle: RawHandle, value: *mut u8) {
        // SAFETY: guaranteed by the caller.
        unsafe {
            Self::push(table, handle, value);
            Self::drop_row(table, row);
        }
    }
}

/// Moves rows of the type `T`.
pub(super) struct Typed<T>(PhantomData<T>);

impl<T: Structure> RowMoves for Typed<T> {
    #[inline(always)]
    unsafe fn push(table: &mut Table, handle: RawHandle, value: *mut u8) {
        // SAFETY: guaranteed by the caller.
        unsafe { table.push::<T>(handle, value.cast()) }
    }

    #[inline(always)]
    unsafe fn drop_row(table: &mut Table, row: usize) {
        // SAFETY: guaranteed by the caller.
        drop(unsafe { table.take::<T>(row) });
    }

    #[inline(always)]
    unsafe fn replace(table: &mut Table, row: usize, handle: RawHandle, value: *mut u8) {
        // SAFETY: guaranteed by the caller.
        drop(unsafe { table.replace::<T>(row, handle, value.cast()) });
    }
}

/// Moves rows of any type.
pub(super) struct Untyped;

impl RowMoves for Untyped {
    unsafe fn push(table: &mut Table, handle: RawHandle, value: *mut u8) {
        // SAFETY: guaranteed by the caller.
        unsafe { table.push_untyped(handle, value) }
    }

    unsafe fn drop_row(table: &mut Table, row: usize) {
        table.drop_untyped(row);
    }
}

/// [`Queue::apply`] for one row type.
///
/// # Safety
///
/// The table has the type that `M` moves, and the oldest command is for this table.
pub(super) unsafe fn apply<M: RowMoves>(
    table: &mut Table,
    queue: &mut Queue,
    most: usize,
) -> Applied {
    let (first, mut appends) = (queue.done, 0);
    let mut commands = &queue.commands.get_mut()[first..][..most];
    let index = commands[0].handle.table();
    while let [this, rest @ ..] = commands
        && this.handle.table() == index
    {
        // Advance first, because a destructor may panic.
        (commands, queue.done) = (rest, queue.done + 1);
        // SAFETY: guaranteed by the caller. A queued value has its table's type, and is moved once.
        unsafe {
            let Some(value) = this.value() else {
                if let Some(row) = table.row_near(this.handle, this.row()) {
                    M::drop_row(table, row);
                }
                continue;
            };
            appends += 1;
            // A following drop would swap the new row into its gap, so write it there directly.
            if let [next, rest @ ..] = commands
                && next.value().is_none()
                && next.handle.table() == index
                && let Some(row) = table.row_near(next.handle, next.row())
            {
                (commands, queue.done) = (rest, queue.done + 1);
                M::replace(table, row, this.handle, value.as_ptr());
            } else {
                M::push(table, this.handle, value.as_ptr());
            }
        }
    }
    Applied { all: queue.done - first, appends }
}
