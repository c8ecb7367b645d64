//! Moves rows by their shape alone, so that the code is compiled once and not for each row type.
//!
//! Saves and scenes always come this way. So do the flush and snapshots in a debug build, where the
//! typed copies would be no faster.
#![expect(unsafe_code, reason = "columns are untyped memory")]

use std::ptr::{self, NonNull};

use bumpalo::Bump;

use super::table::Table;
use crate::handle::RawHandle;
use crate::model::structure::{LOAD, SHIFT, STORE};

/// Whether the flush and snapshots use this module in place of code for each type.
pub(crate) const IS_PREFERRED: bool = cfg!(debug_assertions);

impl Table {
    /// [`Structure::transfer`](crate::Structure::transfer) for any type. `SHIFT` copies from the row
    /// that is just past the end.
    ///
    /// # Safety
    ///
    /// `row` is within the capacity, and `value` has the layout of the table's type. For `SHIFT`, the
    /// row is before the end.
    pub(super) unsafe fn transfer<const OPERATION: u8>(&self, row: usize, value: *mut u8) {
        for (column, field) in self.shape.fields.iter().enumerate() {
            let size = field.layout.size();
            // SAFETY: guaranteed by the caller. Each column holds one field, which has this offset in
            // a whole value.
            unsafe {
                let column = *self.columns().add(column);
                let cell = column.add(row * size);
                let (from, to) = match OPERATION {
                    LOAD => (cell, value.add(field.offset)),
                    STORE => (value.add(field.offset), cell),
                    _ => (column.add(self.len() * size), cell),
                };
                ptr::copy_nonoverlapping(from, to, size);
            }
        }
    }

    /// Room for one whole row.
    pub(super) fn scratch(&self, arena: &Bump) -> NonNull<u8> {
        arena.alloc_layout(self.shape.ty.layout)
    }

    /// [`push`](Self::push) for any type.
    ///
    /// # Safety
    ///
    /// `value` points at a value of the table's type, which the caller never uses again.
    pub(super) unsafe fn push_untyped(&mut self, handle: RawHandle, value: *mut u8) {
        self.reserve(1);
        let row = self.len();
        // SAFETY: guaranteed by the caller, and the table has spare capacity.
        unsafe { self.transfer::<STORE>(row, value) };
        self.rows.push(handle);
        self.slots.get_mut().place(handle, row);
    }

    /// Drops a row, in the way of [`take`](Self::take).
    pub(super) fn drop_untyped(&mut self, row: usize) {
        let handle = self.rows.swap_remove(row);
        self.slots.get_mut().release(handle);
        let arena = Bump::new();
        let value = self.row_type.needs_drop.then(|| self.scratch(&arena).as_ptr());
        // SAFETY: the row is moved out once, into room of its layout. The last row, which is now past
        // the end, fills the gap. So the table is consistent before the destructor can panic.
        unsafe {
            value.inspect(|&value| self.transfer::<LOAD>(row, value));
            if let Some(&moved) = self.rows.get(row) {
                self.transfer::<SHIFT>(row, ptr::null_mut());
                self.slots.get_mut().place(moved, row);
            }
            value.inspect(|&value| (self.row_type.drop_value)(value));
        }
    }

    /// [`with_row`](super::table::with_row) for any type, with the row assembled in `value`.
    ///
    /// # Safety
    ///
    /// The row exists and nothing else accesses it. `value` comes from [`scratch`](Self::scratch).
    #[cfg(feature = "scene")]
    pub(super) unsafe fn with_row_in<T>(
        &self,
        row: usize,
        value: *mut u8,
        change: impl FnOnce() -> T,
    ) -> T {
        // SAFETY: guaranteed by the caller. The value goes back to the cells that it was moved out of.
        unsafe {
            self.transfer::<LOAD>(row, value);
            let _write_back = super::panics::on_drop(|| self.transfer::<STORE>(row, value));
            change()
        }
    }
}
