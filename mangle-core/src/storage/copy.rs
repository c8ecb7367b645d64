//! Copying of whole tables for snapshots, and access to rows as `dyn Any` for scenes and saves.
#![expect(unsafe_code, reason = "columns are untyped memory")]

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit, needs_drop};
use std::ptr;

use super::queue::Queue;
use super::slots::Slots;
use super::table::{Table, with_row};
use crate::handle::RawHandle;
use crate::model::shape::MAX_FIELDS;
use crate::model::structure::{Columns, LOAD, STORE, Structure};

/// Copies the first table's rows over the leading cells of the second table.
///
/// # Safety
///
/// The second table has enough capacity, and no row that needs a destructor.
pub(crate) type CopyCells = unsafe fn(&mut Table, &mut Table);

fn assert_row_type<T: 'static>(tables: [&Table; 2]) {
    let is_of_type = |table: &&Table| table.shape.ty.id == TypeId::of::<T>();
    assert!(tables.iter().all(is_of_type), "a table is copied as its own type");
}

/// # Safety
///
/// `to` has capacity for `from`'s rows.
pub(crate) unsafe fn copy_cells<T: Structure + Copy>(from: &mut Table, to: &mut Table) {
    assert_row_type::<T>([from, to]);
    for (column, field) in from.shape.fields.iter().enumerate() {
        // SAFETY: guaranteed by the caller. Both tables have these columns, and the type is `Copy`.
        unsafe {
            let (source, target) = (*from.columns().add(column), *to.columns().add(column));
            ptr::copy_nonoverlapping(source, target, field.layout.size() * from.len());
        }
    }
}

/// A guard that drops the clones in the first `len` cells if a later `clone` panics.
struct Clones<T: Structure> {
    columns: *const *mut u8,
    len: usize,
    of: PhantomData<T>,
}

impl<T: Structure> Drop for Clones<T> {
    fn drop(&mut self) {
        for row in (0..self.len).take_while(|_| needs_drop::<T>()) {
            let (mut value, next) = (MaybeUninit::<T>::uninit(), self.columns);
            // SAFETY: the cells hold a clone. The target table has no rows if `T` has a destructor,
            // so nothing else owns the clone.
            unsafe {
                T::transfer::<LOAD>(value.as_mut_ptr(), &mut Columns { next, row, from: 0 });
                value.assume_init_drop();
            }
        }
    }
}

/// The [`CopyCells`] of a `Clone` type. If `clone` panics, the earlier clones are dropped or, if
/// `T` has no destructor, left in `to`.
///
/// # Safety
///
/// `to` has capacity for `from`'s rows, and no row that needs a destructor.
pub(crate) unsafe fn clone_cells<T: Structure + Clone>(from: &mut Table, to: &mut Table) {
    assert_row_type::<T>([from, to]);
    let (rows, count) = (from.len(), from.shape.fields.len());
    // Copy the column lists, so that the optimiser knows that no write to a cell changes them.
    let mut lists = [[MaybeUninit::<*mut u8>::uninit(); MAX_FIELDS]; 2];
    // SAFETY: guaranteed by the caller. Both tables store `T` in `count` columns, and are `&mut`.
    unsafe {
        let [source, target] = lists.each_mut().map(|list| list.as_mut_ptr().cast::<*mut u8>());
        ptr::copy_nonoverlapping(from.columns(), source, count);
        ptr::copy_nonoverlapping(to.columns(), target, count);
        let mut clones = Clones::<T> { columns: target, len: 0, of: PhantomData };
        for row in 0..rows {
            let cells = |next: *mut *mut u8| Columns { next, row, from: 0 };
            let clone = with_row(cells(source), |value: &mut T| T::clone(value));
            T::transfer::<STORE>(&raw mut *ManuallyDrop::new(clone), &mut cells(target));
            clones.len = row + 1;
        }
        std::mem::forget(clones);
    }
}

type Visit<'a> = &'a mut dyn FnMut(&mut dyn Any);

/// The type-erased functions that pass one table's rows as `dyn Any`.
pub(crate) struct BoxedRowFns {
    lend: unsafe fn(&Table, usize, Visit<'_>),
    push: unsafe fn(&mut Table, RawHandle, Box<dyn Any>),
    append: unsafe fn(&Queue, &Table, Box<dyn Any>) -> RawHandle,
}

impl BoxedRowFns {
    pub(crate) const fn of<T: Structure>() -> Self {
        Self {
            // SAFETY: `lend_row` passes an existing row of a mutably borrowed table of `T`.
            lend: |table, row, visit| unsafe { with_row(table.cells(row), |it: &mut T| visit(it)) },
            push: |table, handle, value| {
                // SAFETY: `push_boxed` passes a table of `T`, and the value is never used again.
                unsafe { table.push::<T>(handle, &raw mut *ManuallyDrop::new(unbox::<T>(value))) }
            },
            // SAFETY: `append_boxed` passes a table of `T`, and the same registry's queue.
            append: |queue, table, value| unsafe { queue.append(table, unbox::<T>(value)) },
        }
    }
}

fn unbox<T: 'static>(value: Box<dyn Any>) -> T {
    *value.downcast().expect("a row is of its table's type")
}

impl Queue {
    /// Queues a row of the table's type.
    ///
    /// # Safety
    ///
    /// The table and the queue belong to the same registry.
    pub(crate) unsafe fn append_boxed(&self, table: &Table, value: Box<dyn Any>) -> RawHandle {
        // SAFETY: promised by the caller, and the function was instantiated for this table's type.
        unsafe { (table.row_type.boxed.append)(self, table, value) }
    }
}

impl Table {
    /// Calls `visit` with a whole row.
    pub(crate) fn lend_row<U>(&mut self, row: usize, visit: impl FnOnce(&mut dyn Any) -> U) -> U {
        assert!(row < self.len());
        let (mut visit, mut result) = (Some(visit), None);
        let mut once = |value: &mut dyn Any| result = visit.take().map(|visit| visit(value));
        // SAFETY: the function was instantiated for this table's type, and the row exists.
        unsafe { (self.row_type.boxed.lend)(self, row, &mut once) };
        result.expect("the row was lent")
    }

    /// Borrows a field of `value`, which has the table's type but isn't stored in the table.
    pub(crate) fn field_of<'v>(&self, value: &'v dyn Any, index: usize) -> &'v dyn Any {
        assert!(value.type_id() == self.shape.ty.id, "the value has the table's type");
        let (field, start) = (&self.shape.fields[index], std::ptr::from_ref(value).cast::<u8>());
        // SAFETY: the type has this field at this offset, and the value is borrowed for `'v`.
        unsafe { &*(field.as_any)(start.add(field.offset).cast_mut()) }
    }

    /// Adds a row under a handle from `claim_queued` that has no command in the queue.
    pub(crate) fn push_boxed(&mut self, handle: RawHandle, value: Box<dyn Any>) {
        assert!(self.is_alive(handle) && self.row(handle).is_none(), "the handle is claimed");
        // SAFETY: the function was instantiated for this table's type.
        unsafe { (self.row_type.boxed.push)(self, handle, value) }
    }

    /// Drops all rows and installs `slots`, which has no rows. No commands may be queued.
    pub(crate) fn restart(&mut self, slots: Slots) {
        self.run_destructors();
        self.rows.clear();
        *self.slots.get_mut() = slots;
    }

    /// The function that copies rows, if their type is `Copy` or `Clone`.
    pub(crate) fn copy_fn(&self) -> Option<CopyCells> {
        self.row_type.vtable.copy_cells.or(self.row_type.vtable.clone_cells)
    }

    /// Replaces the rows and handles with copies of `source`'s. Neither table may have queued
    /// commands. If a destructor or `clone` panics, the remaining rows are valid.
    pub(crate) fn copy_from(&mut self, source: &mut Self) {
        let copy = self.copy_fn().expect("the caller has checked `copy_fn`");
        self.run_destructors();
        self.reserve(source.len().saturating_sub(self.len()));
        // SAFETY: the capacity was just reserved, and the remaining rows need no destructor.
        unsafe { copy(source, self) };
        self.rows.clone_from(&source.rows);
        self.slots.get_mut().copy_from(source.slots.get_mut());
    }
}
