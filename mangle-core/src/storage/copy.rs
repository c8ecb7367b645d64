//! Whole tables copied for snapshots, and single rows boxed for scenes and saves.
#![expect(unsafe_code, reason = "columns are untyped memory")]

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit, needs_drop};
use std::ptr;

use super::queue::Queue;
use super::slots::Slots;
use super::table::{Table, lend_cells};
use crate::handle::RawHandle;
use crate::model::shape::MAX_FIELDS;
use crate::model::structure::{Columns, LOAD, STORE, Structure};

/// Writes the values of the first table's rows over the first cells of the second.
///
/// # Safety
///
/// The second has room for them, and no row that needs a destructor.
pub(crate) type CopyCells = unsafe fn(&mut Table, &mut Table);

fn confirm<T: 'static>(tables: [&Table; 2]) {
    let is_of_type = |table: &&Table| table.shape.label.id == TypeId::of::<T>();
    assert!(tables.iter().all(is_of_type), "a table is copied as its own type");
}

/// # Safety
///
/// See [`CopyCells`].
pub(crate) unsafe fn copy_cells<T: Structure + Copy>(from: &mut Table, to: &mut Table) {
    confirm::<T>([from, to]);
    for (column, field) in from.shape.fields.iter().enumerate() {
        // SAFETY: promised by the caller. Both have these columns, and the type is `Copy`.
        unsafe {
            let (source, target) = (*from.columns().add(column), *to.columns().add(column));
            ptr::copy_nonoverlapping(source, target, field.layout.size() * from.len());
        }
    }
}

/// The first cells of some columns, which hold clones that are no rows yet.
struct Clones<T: Structure> {
    columns: *const *mut u8,
    len: usize,
    of: PhantomData<T>,
}

impl<T: Structure> Drop for Clones<T> {
    fn drop(&mut self) {
        for row in (0..self.len).take_while(|_| needs_drop::<T>()) {
            let (mut value, next) = (MaybeUninit::<T>::uninit(), self.columns);
            // SAFETY: the cells hold a `T`. A table that is copied to has no row of a type with a
            // destructor, so nothing else owns it.
            unsafe {
                T::transfer::<LOAD>(value.as_mut_ptr(), &mut Columns { next, row, from: 0 });
                value.assume_init_drop();
            }
        }
    }
}

/// If `clone` panics, the clones so far are destroyed, or with no destructor have replaced older
/// values.
///
/// # Safety
///
/// See [`CopyCells`].
pub(crate) unsafe fn clone_cells<T: Structure + Clone>(from: &mut Table, to: &mut Table) {
    confirm::<T>([from, to]);
    let (rows, count) = (from.len(), from.shape.fields.len());
    // Local copies, which the optimiser knows that no cell overlaps.
    let mut lists = [[MaybeUninit::<*mut u8>::uninit(); MAX_FIELDS]; 2];
    // SAFETY: promised by the caller. Both store `T` in this many columns, and are borrowed alone.
    unsafe {
        let [source, target] = lists.each_mut().map(|list| list.as_mut_ptr().cast::<*mut u8>());
        ptr::copy_nonoverlapping(from.columns(), source, count);
        ptr::copy_nonoverlapping(to.columns(), target, count);
        let mut clones = Clones::<T> { columns: target, len: 0, of: PhantomData };
        for row in 0..rows {
            let cells = |next: *mut *mut u8| Columns { next, row, from: 0 };
            let clone = lend_cells(cells(source), |value: &mut T| T::clone(value));
            T::transfer::<STORE>(&raw mut *ManuallyDrop::new(clone), &mut cells(target));
            clones.len = row + 1;
        }
        std::mem::forget(clones);
    }
}

type Visit<'a> = &'a mut dyn FnMut(&mut dyn Any);

/// What a table does with a value whose type only it knows.
pub(crate) struct Boxing {
    lend: unsafe fn(&Table, usize, Visit<'_>),
    push: unsafe fn(&mut Table, RawHandle, Box<dyn Any>),
    append: unsafe fn(&Queue, &Table, Box<dyn Any>) -> RawHandle,
}

impl Boxing {
    pub(crate) const BLANK: Self =
        Self { lend: |_, _, _| {}, push: |_, _, _| {}, append: |_, _, _| RawHandle::DEAD };

    pub(crate) const fn of<T: Structure>() -> Self {
        Self {
            // SAFETY: `lend_row` calls it with a row of a table of `T` that it has to itself.
            lend: |table, row, visit| unsafe { table.with_row(row, |value: &mut T| visit(value)) },
            push: |table, handle, value| {
                // SAFETY: it is called with a table of `T`, and the value is never used again.
                unsafe { table.push::<T>(handle, &raw mut *ManuallyDrop::new(unbox::<T>(value))) }
            },
            // SAFETY: `append_boxed` calls it with a table of `T` and the same state's queue.
            append: |queue, table, value| unsafe { queue.append(table, unbox::<T>(value)) },
        }
    }
}

fn unbox<T: 'static>(value: Box<dyn Any>) -> T {
    *value.downcast().expect("a row is of its table's type")
}

impl Queue {
    /// Queues a row of the table's type.
    pub(crate) fn append_boxed(&self, table: &Table, value: Box<dyn Any>) -> RawHandle {
        // SAFETY: the function was made for this table's type.
        unsafe { (table.stored.boxing.append)(self, table, value) }
    }
}

impl Table {
    /// Calls `visit` with a whole row.
    pub(crate) fn lend_row<U>(&mut self, row: usize, visit: impl FnOnce(&mut dyn Any) -> U) -> U {
        assert!(row < self.len());
        let (mut visit, mut result) = (Some(visit), None);
        let mut once = |value: &mut dyn Any| result = visit.take().map(|visit| visit(value));
        // SAFETY: the function was made for this table's type, and the row exists.
        unsafe { (self.stored.boxing.lend)(self, row, &mut once) };
        result.expect("the row was lent")
    }

    /// A field of a value that could be one of its rows.
    pub(crate) fn field_of<'v>(&self, value: &'v dyn Any, index: usize) -> &'v dyn Any {
        assert!(value.type_id() == self.shape.label.id, "the value has the table's type");
        let (field, start) = (&self.shape.fields[index], std::ptr::from_ref(value).cast::<u8>());
        // SAFETY: the type has this field at this offset, and the value is borrowed for `'v`.
        unsafe { &*(field.as_any)(start.add(field.offset).cast_mut()) }
    }

    /// Adds a row under a handle that was claimed for a value that the queue doesn't have.
    pub(crate) fn push_boxed(&mut self, handle: RawHandle, value: Box<dyn Any>) {
        assert!(self.slots.get_mut().is_queued(handle), "a new row has a claimed handle");
        // SAFETY: the function was made for this table's type.
        unsafe { (self.stored.boxing.push)(self, handle, value) }
    }

    /// Destroys all rows, and starts again with slots of which none has a row. No work may be
    /// queued for the table.
    pub(crate) fn restart(&mut self, slots: Slots) {
        self.run_destructors();
        self.rows.clear();
        *self.slots.get_mut() = slots;
    }

    /// How its rows are copied, if they can be.
    pub(crate) fn copier(&self) -> Option<CopyCells> {
        self.stored.vtable.copy_cells.or(self.stored.vtable.clone_cells)
    }

    /// Takes on the rows and handles of another table of its type. No work may be queued for
    /// either. After a panic in a destructor or in `clone`, it still has some whole rows or none.
    pub(crate) fn copy_from(&mut self, source: &mut Self) {
        let copy = self.copier().expect("the caller has asked whether it can be copied");
        self.run_destructors();
        self.reserve(source.len().saturating_sub(self.len()));
        // SAFETY: there is room, and the rows that are left need no destructor.
        unsafe { copy(source, self) };
        self.rows.clone_from(&source.rows);
        self.slots.get_mut().copy_from(source.slots.get_mut());
    }
}
