//! A table: the rows of one registered type, stored as dense columns.
#![expect(unsafe_code, reason = "columns are untyped memory")]

use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};

use super::columns::ColumnList;
use super::queue::{Applied, Queue, RowMoves, Typed, Untyped};
use super::slots::{MAX_ROWS, Slots};
use super::untyped::IS_PREFERRED;
use super::vtable::TypeVtable;
use super::weight::weight;
use crate::handle::{AnyHandle, RawHandle};
use crate::model::access::DescriptionLink;
use crate::model::description::{Describe, Member, Mode, Top};
use crate::model::identity::Identity;
use crate::model::shape::{MAX_FIELDS, Shape};
use crate::model::structure::{Columns, LOAD, Nothing, SHIFT, STORE, Structure};

/// A registered type's description, and the type-erased functions that its table calls.
pub struct TableType {
    pub(crate) description: DescriptionLink,
    /// For a type stored whole in one column, a made-up member that covers the whole value.
    pub(crate) whole: Option<&'static Member>,
    /// `queue::apply` for the type.
    pub(crate) apply: unsafe fn(&mut Table, &mut Queue, usize) -> Applied,
    pub(crate) drop_row: unsafe fn(&mut Table, usize),
    pub(crate) drop_value: unsafe fn(*mut u8),
    pub(crate) needs_drop: bool,
    #[cfg_attr(not(feature = "scene"), expect(dead_code))]
    pub(crate) vtable: TypeVtable,
    pub(crate) is_transient: bool,
}

/// Fills the unused end of an array of table types.
pub(crate) static NO_TABLE: TableType = TableType::of::<Nothing>(TypeVtable::NONE);

/// Describes `T` as the only field of a row.
struct Whole<T>(PhantomData<T>);

impl<T: Identity> Whole<T> {
    const DESCRIPTION: DescriptionLink = <T::Described<Top>>::LINK;
    const MEMBER: &'static Member =
        &Member::new::<T>(T::TYPE_INFO.name, 0, Mode::Own, Some(Self::DESCRIPTION));
}

impl TableType {
    /// Describes `T`.
    pub const fn of<T: Structure>(vtable: TypeVtable) -> Self {
        Self {
            description: Whole::<T>::DESCRIPTION,
            whole: if T::IS_SPLIT { None } else { Some(Whole::<T>::MEMBER) },
            apply: match IS_PREFERRED {
                true => super::queue::apply::<Untyped>,
                false => super::queue::apply::<Typed<T>>,
            },
            drop_row: if IS_PREFERRED { Untyped::drop_row } else { Typed::<T>::drop_row },
            drop_value: match std::mem::needs_drop::<T>() {
                // SAFETY: this is only called with a `T` that the caller owns.
                true => |value| unsafe { (value as *mut T).drop_in_place() },
                false => drop,
            },
            needs_drop: std::mem::needs_drop::<T>(),
            vtable,
            is_transient: T::IS_TRANSIENT,
        }
    }
}

/// The rows of one type. Dropping a table leaks its rows, so call `run_destructors` first.
pub struct Table {
    columns: ColumnList,
    /// The handle of each row.
    pub(crate) rows: Vec<RawHandle>,
    capacity: usize,
    /// In a cell, because running systems allocate handles and mark drops through `&Table`.
    pub(crate) slots: UnsafeCell<Slots>,
    pub(crate) shape: &'static Shape,
    pub(crate) row_type: &'static TableType,
    /// Whether `Added` has a receiver for this table. `hears_dropped` is the same for `Dropped`.
    pub(crate) hears_added: bool,
    pub(crate) hears_dropped: bool,
    /// The estimated bytes of one row, for the limit on endless appends (see `weight.rs`).
    pub(crate) weight: u32,
}

impl Table {
    pub(crate) fn new(index: usize, shape: &'static Shape, row_type: &'static TableType) -> Self {
        let size = shape.fields.iter().map(|field| field.layout.size()).sum();
        Self {
            columns: ColumnList::new(shape.fields),
            rows: Vec::new(),
            capacity: 0,
            slots: UnsafeCell::new(Slots::new(index)),
            shape,
            row_type,
            hears_added: false,
            hears_dropped: false,
            weight: weight(size, row_type.needs_drop),
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn columns(&self) -> *const *mut u8 {
        self.columns.as_ptr()
    }

    /// Bounds the number of columns, so that the optimiser can tell that the column list is inline.
    ///
    /// # Safety
    ///
    /// The table has no more columns than this.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn assume_at_most(&self, columns: usize) {
        // SAFETY: guaranteed by the caller.
        unsafe { std::hint::assert_unchecked(self.columns.len <= columns) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn cells(&self, row: usize) -> Columns {
        Columns { next: self.columns(), row, from: 0 }
    }

    /// The row of a live handle.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn row(&self, handle: RawHandle) -> Option<usize> {
        let row = self.read_slots(|slots| slots.row(handle));
        debug_assert!(row.is_none_or(|row| self.rows.get(row) == Some(&handle)));
        row
    }

    /// Like [`row`](Self::row), but skips the slot look-up if `guess` is the row's index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn row_near(&self, handle: RawHandle, guess: usize) -> Option<usize> {
        if self.rows.get(guess) == Some(&handle) { Some(guess) } else { self.row(handle) }
    }

    #[inline(always)]
    pub(crate) fn handle(&self, row: usize) -> AnyHandle {
        AnyHandle::new(self.rows[row], self.shape.ty.key)
    }

    /// The table's index in the registry.
    #[inline]
    pub(crate) fn index(&self) -> usize {
        self.read_slots(Slots::table)
    }

    /// Whether the handle's row exists or is queued for appending.
    pub(crate) fn is_alive(&self, handle: RawHandle) -> bool {
        self.read_slots(|slots| slots.is_alive(handle))
    }

    #[inline]
    pub(crate) fn is_dropping(&self, handle: RawHandle) -> bool {
        self.read_slots(|slots| slots.is_dropping(handle))
    }

    /// Allocates a handle for a queued append.
    #[inline(always)]
    pub(crate) fn claim_queued(&self) -> RawHandle {
        self.write_slots(|slots| slots.claim(None))
    }

    #[inline(always)]
    pub(crate) fn mark_dropping(&self, handle: RawHandle) -> Option<usize> {
        self.write_slots(|slots| slots.mark_dropping(handle))
    }

    #[inline(always)]
    pub(crate) fn mark_live_dropping(&self, handle: RawHandle) -> bool {
        self.write_slots(|slots| slots.mark_live_dropping(handle))
    }

    /// The handle that the queue will give a row after `earlier` other new rows.
    #[cfg(feature = "scene")]
    pub(crate) fn predict(&self, earlier: usize) -> RawHandle {
        self.read_slots(|slots| slots.predict(earlier))
    }

    /// Borrows the slots unchecked: a `RefCell` would slow down look-ups, appends and drops.
    #[inline(always)]
    fn read_slots<T>(&self, read: impl FnOnce(&Slots) -> T) -> T {
        // SAFETY: each borrow lasts for one call of a `Slots` method, which runs no user code.
        read(unsafe { &*self.slots.get() })
    }

    #[inline(always)]
    fn write_slots<T>(&self, write: impl FnOnce(&mut Slots) -> T) -> T {
        // SAFETY: each borrow lasts for one call of a `Slots` method, which runs no user code.
        // Nothing calls this while a table is split over threads (see `api/parallel.rs`).
        write(unsafe { &mut *self.slots.get() })
    }

    /// Adds a row under a new handle.
    ///
    /// # Safety
    ///
    /// The table stores `T`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn add<T: Structure>(&mut self, value: T) -> RawHandle {
        self.reserve(1);
        let row = self.len();
        let handle = self.slots.get_mut().claim(Some(row));
        let mut value = ManuallyDrop::new(value);
        // SAFETY: the table stores `T` and has capacity, and `value` is never used again.
        unsafe { T::transfer::<STORE>(&raw mut *value, &mut self.cells(row)) };
        self.rows.push(handle);
        handle
    }

    /// Adds a row for each value.
    ///
    /// # Safety
    ///
    /// The table stores `T`.
    #[inline]
    pub(crate) unsafe fn extend<T: Structure>(&mut self, mut values: impl Iterator<Item = T>) {
        /// Counts values written past the last row. Its drop makes them rows, even in a panic.
        struct Written<'a>(&'a mut Table, usize);
        impl Drop for Written<'_> {
            #[inline]
            fn drop(&mut self) {
                self.0.slots.get_mut().claim_rows(&mut self.0.rows, self.1);
            }
        }

        while let Some(first) = values.next() {
            self.reserve(values.size_hint().0.saturating_add(1));
            // Copy the column list, so that the optimiser knows that no write to a cell changes it.
            let mut columns = [MaybeUninit::uninit(); MAX_FIELDS];
            let columns = columns[..self.columns.len]
                .write_copy_of_slice(self.columns.as_mut_slice())
                .as_ptr();
            let (room, mut cells) =
                (self.capacity - self.len(), Columns { next: columns, row: self.len(), from: 0 });
            let mut written = Written(self, 0);
            let mut value = first;
            loop {
                // SAFETY: the table stores `T` and has capacity, and `value` is never used again.
                unsafe { T::transfer::<STORE>(&raw mut *ManuallyDrop::new(value), &mut cells) };
                (cells.next, cells.row, written.1) = (columns, cells.row + 1, written.1 + 1);
                if written.1 == room {
                    break;
                }
                let Some(next) = values.next() else { return };
                value = next;
            }
        }
    }

    /// Adds a row under a handle from `claim_queued`, by moving the value out of `value`.
    ///
    /// # Safety
    ///
    /// The table stores `T`, and `value` points at a `T` that the caller never uses again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn push<T: Structure>(&mut self, handle: RawHandle, value: *mut T) {
        self.reserve(1);
        let row = self.len();
        // SAFETY: guaranteed by the caller, and the table has spare capacity.
        unsafe { T::transfer::<STORE>(value, &mut self.cells(row)) };
        self.rows.push(handle);
        self.slots.get_mut().place(handle, row);
    }

    /// Removes and returns a row, like `Vec::swap_remove`. The caller drops the value, so the table
    /// is consistent before a destructor can panic.
    ///
    /// # Safety
    ///
    /// The table stores `T`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn take<T: Structure>(&mut self, row: usize) -> T {
        let handle = self.rows.swap_remove(row);
        self.slots.get_mut().release(handle);
        // SAFETY: the table stores `T`. `row` is moved out once. The last row, which is now past
        // the end, is moved into the gap, unless it was `row` itself.
        unsafe {
            let mut value = self.read::<T>(row);
            if let Some(&moved) = self.rows.get(row) {
                T::transfer::<SHIFT>(
                    value.as_mut_ptr(),
                    &mut Columns { from: self.len(), ..self.cells(row) },
                );
                self.slots.get_mut().place(moved, row);
            }
            value.assume_init()
        }
    }

    /// Has the effect of [`push`](Self::push) and then [`take`](Self::take).
    ///
    /// # Safety
    ///
    /// The table stores `T`, and `value` points at a `T` that the caller never uses again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn replace<T: Structure>(
        &mut self,
        row: usize,
        handle: RawHandle,
        value: *mut T,
    ) -> T {
        let slots = self.slots.get_mut();
        slots.release(std::mem::replace(&mut self.rows[row], handle));
        slots.place(handle, row);
        // SAFETY: guaranteed by the caller. The row is read once and overwritten.
        unsafe {
            let old = self.read::<T>(row);
            T::transfer::<STORE>(value, &mut self.cells(row));
            old.assume_init()
        }
    }

    /// A bitwise copy of a row.
    ///
    /// # Safety
    ///
    /// The table stores `T`, and `row` is within its capacity.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn read<T: Structure>(&self, row: usize) -> MaybeUninit<T> {
        let mut value = MaybeUninit::uninit();
        // SAFETY: guaranteed by the caller.
        unsafe { T::transfer::<LOAD>(value.as_mut_ptr(), &mut self.cells(row)) };
        value
    }

    /// Swaps rows and handles with another table of the same type. No commands may be queued.
    #[cfg(feature = "scene")]
    pub(crate) fn swap_rows(&mut self, other: &mut Self) {
        assert!(self.shape.ty.id == other.shape.ty.id, "both tables store one type");
        std::mem::swap(&mut self.columns, &mut other.columns);
        std::mem::swap(&mut self.rows, &mut other.rows);
        std::mem::swap(&mut self.capacity, &mut other.capacity);
        std::mem::swap(&mut self.slots, &mut other.slots);
    }

    #[inline]
    pub(crate) fn drop_row(&mut self, row: usize) {
        // SAFETY: the function was instantiated for this table's type.
        unsafe { (self.row_type.drop_row)(self, row) }
    }

    /// Drops all rows if their type has a destructor, and otherwise does nothing.
    pub(crate) fn run_destructors(&mut self) {
        if self.row_type.needs_drop {
            (0..self.len()).rev().for_each(|row| self.drop_row(row));
        }
    }

    /// Removes all rows without running destructors.
    pub(crate) fn forget_rows(&mut self) {
        let slots = self.slots.get_mut();
        self.rows.drain(..).rev().for_each(|handle| slots.release(handle));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn reserve(&mut self, additional: usize) {
        if additional > self.capacity - self.len() {
            self.grow(additional);
        }
    }

    #[cold]
    fn grow(&mut self, additional: usize) {
        let needed = self.len().saturating_add(additional);
        assert!(needed <= MAX_ROWS, "a table holds at most {MAX_ROWS} rows");
        self.set_capacity(needed.max(self.capacity * 2).clamp(8, MAX_ROWS));
        self.rows.reserve_exact(self.capacity - self.len());
        self.slots.get_mut().reserve(self.capacity);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.set_capacity(self.len());
        self.rows.shrink_to_fit();
        self.slots.get_mut().shrink_to_fit();
    }

    fn set_capacity(&mut self, capacity: usize) {
        // SAFETY: the columns were made for these fields, and have this capacity.
        unsafe { self.columns.resize(self.shape.fields, self.capacity, capacity) };
        self.capacity = capacity;
    }
}

/// Assembles a `T` from its cells, passes it to `change`, and writes it back, even after a panic.
///
/// # Safety
///
/// The cells hold a `T`, and nothing else accesses them during the call.
#[inline(always)]
pub(crate) unsafe fn with_row<T: Structure, U>(
    cells: Columns,
    change: impl FnOnce(&mut T) -> U,
) -> U {
    struct WriteBack<T: Structure>(MaybeUninit<T>, Columns);
    impl<T: Structure> Drop for WriteBack<T> {
        #[inline(always)]
        fn drop(&mut self) {
            // SAFETY: the value goes back to the cells that it was moved out of.
            unsafe { T::transfer::<STORE>(self.0.as_mut_ptr(), &mut self.1) }
        }
    }
    let mut value = MaybeUninit::uninit();
    // SAFETY: guaranteed by the caller, and loading fills every field.
    unsafe {
        T::transfer::<LOAD>(value.as_mut_ptr(), &mut Columns { ..cells });
        change(WriteBack(value, cells).0.assume_init_mut())
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.set_capacity(0);
    }
}
