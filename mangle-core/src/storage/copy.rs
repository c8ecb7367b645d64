//! Copying of whole tables for snapshots, and access to rows as `dyn Any` for scenes and saves.
#![expect(unsafe_code, reason = "columns are untyped memory")]

use std::any::Any;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit, needs_drop};
use std::ptr;

use bumpalo::Bump;

use super::panics::on_drop;
use super::queue::Queue;
use super::slots::Slots;
use super::table::{Table, with_row};
use super::untyped::IS_PREFERRED;
use crate::handle::RawHandle;
use crate::model::shape::{MAX_FIELDS, Shape};
use crate::model::structure::{Columns, LOAD, STORE, Structure};

/// Copies the first table's rows over the leading cells of the second table.
///
/// # Safety
///
/// Both tables have the type that the function was made for. The second has enough capacity, and no row that needs a destructor.
pub(crate) type CopyCells = unsafe fn(&mut Table, &mut Table);

/// The [`CopyCells`] of a `Copy` type.
///
/// # Safety
///
/// Both tables store one `Copy` type, and `to` has capacity for `from`'s rows.
pub(crate) unsafe fn copy_cells(from: &mut Table, to: &mut Table) {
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
/// `T` has no destructor, left in the second table.
pub(crate) const fn clone_cells<T: Structure + Clone>() -> CopyCells {
    /// # Safety
    ///
    /// `from` points at a `T`, and `to` at room for one.
    unsafe fn clone<T: Clone>(from: *mut u8, to: *mut u8) {
        // SAFETY: guaranteed by the caller.
        unsafe { (to as *mut T).write((*(from as *mut T)).clone()) }
    }
    /// A [`CopyCells`].
    unsafe fn untyped<T: Clone>(from: &mut Table, to: &mut Table) {
        // SAFETY: the caller's promise is passed on, and `clone` is for the tables' type.
        unsafe { clone_untyped(from, to, clone::<T>) }
    }
    if IS_PREFERRED { untyped::<T> } else { clone_typed::<T> }
}

/// # Safety
///
/// As for [`CopyCells`], and `clone` clones a value of the tables' type into the room given.
unsafe fn clone_untyped(from: &mut Table, to: &mut Table, clone: unsafe fn(*mut u8, *mut u8)) {
    let (arena, to, clones) = (Bump::new(), &*to, std::cell::Cell::new(0));
    let [original, copy] = [(); 2].map(|()| from.scratch(&arena).as_ptr());
    // SAFETY: guaranteed by the caller. The guard finds clones only after a panic, and nothing else
    // owns them, since `to` has no rows if the type has a destructor.
    unsafe {
        let _drops_clones = on_drop(|| {
            for row in (0..clones.get()).take_while(|_| to.row_type.needs_drop) {
                to.transfer::<LOAD>(row, copy);
                (to.row_type.drop_value)(copy);
            }
        });
        for row in 0..from.len() {
            from.with_row_in(row, original, || clone(original, copy));
            to.transfer::<STORE>(row, copy);
            clones.set(row + 1);
        }
        clones.set(0);
    }
}

/// # Safety
///
/// As for [`CopyCells`].
unsafe fn clone_typed<T: Structure + Clone>(from: &mut Table, to: &mut Table) {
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

/// Moves a row out of its box, with `copy`, and frees the box.
fn unbox<T>(shape: &Shape, value: Box<dyn Any>, copy: impl FnOnce(*mut u8) -> T) -> T {
    assert!((*value).type_id() == shape.ty.id, "a row is of its table's type");
    // SAFETY: `ManuallyDrop` has the layout of its contents, so the box is freed but not the row.
    let mut value = unsafe { Box::from_raw(Box::into_raw(value) as *mut ManuallyDrop<dyn Any>) };
    copy((&raw mut *value).cast())
}

impl Queue {
    /// Queues a row of the table's type.
    ///
    /// # Safety
    ///
    /// The table and the queue belong to the same registry.
    pub(crate) unsafe fn append_boxed(&self, table: &Table, value: Box<dyn Any>) -> RawHandle {
        let layout = table.shape.ty.layout;
        // SAFETY: promised by the caller, and `unbox` gives up a value of the table's type.
        unbox(table.shape, value, |value| unsafe {
            let (handle, room) = self.append_room(table, layout);
            ptr::copy_nonoverlapping(value, room.as_ptr(), layout.size());
            handle
        })
    }
}

impl Table {
    /// Calls `visit` with a whole row.
    pub(crate) fn lend_row<U>(&mut self, row: usize, visit: impl FnOnce(&mut dyn Any) -> U) -> U {
        assert!(row < self.len());
        let arena = Bump::new();
        let value = self.scratch(&arena).as_ptr();
        // SAFETY: the row exists, the table is mutably borrowed, and `value` then holds the row.
        unsafe { self.with_row_in(row, value, || visit(&mut *(self.shape.ty.as_any)(value))) }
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
        // SAFETY: `unbox` gives up a value of the table's type.
        unbox(self.shape, value, |value| unsafe { self.push_untyped(handle, value) });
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
        assert!(self.shape.ty.id == source.shape.ty.id, "a table is copied as its own type");
        self.run_destructors();
        self.reserve(source.len().saturating_sub(self.len()));
        // SAFETY: the types are the same, the capacity was just reserved, and the remaining rows need no destructor.
        unsafe { copy(source, self) };
        self.rows.clone_from(&source.rows);
        self.slots.get_mut().copy_from(source.slots.get_mut());
    }
}
