//! `Batch`: consecutive matches that share one binding, which a system's loop iterates over.
#![expect(unsafe_code, reason = "computes pointers to fields")]

use std::any::TypeId;
use std::cell::RefCell;
use std::ops::Range;
use std::ptr;

use super::bound_system::BoundSystem;
use super::call::Call;
use super::parts::cursor::{Cursor, PartRun, WalkMode};
use super::parts::place::{Inherited, PartLocation, Place};
use super::state::State;
use super::time::Delta;
use crate::events::posts::AnyEvent;
use crate::handle::AnyHandle;
use crate::model::shape::{SEVERAL, Shape, UNBOUND};
use crate::model::type_info::Key;
use crate::plan::bind::Binding;
use crate::storage::table::Table;

/// Whether walks and look-ups have a second copy for dense batches. A debug build compiles less.
pub(crate) const HAS_DENSE_COPIES: bool = !cfg!(debug_assertions);

/// A strided pointer to one entry's field in each match of a batch.
#[derive(Clone, Copy)]
pub struct Fetch {
    /// Null if the entry has no field.
    pub(crate) first: *mut u8,
    pub(crate) stride: usize,
    /// Whether each field is an `Option` of the type that the entry asks for. With a null `first`,
    /// it means that a `Without` entry has several such fields to check.
    pub(crate) in_option: bool,
}

impl Fetch {
    pub(crate) const NONE: Self = Self::single(ptr::null_mut());

    /// The same value for every match.
    #[inline(always)]
    pub(crate) const fn single(value: *mut u8) -> Self {
        Self { first: value, stride: 0, in_option: false }
    }
}

/// The matches `start..end` of one shape. A batch is *dense* if its matches are rows and no entry
/// is `in_option`, so that each entry's fields form a plain array.
///
/// Code that passes a batch on must ensure that the matches exist, and that `binding` is the
/// binding of `shape` in the type-checked plan of the system or signature that reads the batch.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// The first index.
    pub start: usize,
    /// One past the last index.
    pub end: usize,
    pub(crate) call: Call<'a>,
    /// Copied from the state, so that a loop needn't reload it after each write.
    pub(crate) delta: Delta,
    /// The plan's binding for every shape. `binding` is the one for this batch.
    pub(crate) bindings: &'a [Binding],
    /// `None` in a look-up or a walk.
    pub(crate) system: Option<&'static BoundSystem>,
    /// `State::host`, where it is a constant. The optimiser can then tell that a context's schema is
    /// the registry's own.
    pub(crate) host: Option<TypeId>,
    /// `None` for a system that runs once.
    pub(crate) table: Option<&'a Table>,
    pub(crate) columns: *const *mut u8,
    pub(crate) shape: &'static Shape,
    pub(crate) binding: &'a Binding,
    /// The plan's `Summary::absent`, where it is a constant. Otherwise empty.
    pub(crate) absent: u32,
    /// `Some` if the matches are parts. Otherwise `start..end` are row indices.
    pub(crate) part: Option<PartLocation<'a>>,
    /// Whether this is one live row in a [lane loop](super::lanes). `binding` then gives each entry
    /// for a field, extra data or the event an index in `columns`, which points at the value.
    pub(crate) in_lanes: bool,
}

impl<'a> Batch<'a> {
    /// A batch for a look-up or a walk. Call `set_rows` before using it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn of_signature(state: &'a State, bindings: &'a [Binding]) -> Self {
        Call::new(state, None).batch_of(bindings, None)
    }

    /// Points the batch at rows of a table.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn set_rows(&mut self, table: usize, rows: Range<usize>) {
        let stored = &self.call.state.tables[table];
        (self.start, self.end) = (rows.start, rows.end);
        (self.table, self.columns, self.shape) = (Some(stored), stored.columns(), stored.shape);
        self.binding = &self.bindings[table];
    }

    /// Points the batch at parts of a row. The batch must already be on that row's table.
    #[inline(always)]
    pub(crate) fn set_parts(
        &mut self,
        PartRun { shape, place, row, len }: PartRun,
        inherited: &'a Inherited,
        cursor: Option<&'a RefCell<Cursor>>,
    ) {
        (self.start, self.end) = (0, len);
        (self.shape, self.binding) = (&self.call.state.model.shapes[shape], &self.bindings[shape]);
        self.part = Some(PartLocation { place, row, inherited, cursor, entry_fields: None });
    }

    /// Calls `visit` with each batch of matching parts inside this batch's rows.
    ///
    /// # Safety
    ///
    /// The caller has the access to the rows that `visit` and the [`Cursor`] need.
    #[inline(never)]
    pub(crate) unsafe fn visit_parts<E>(
        self,
        table: usize,
        mode: WalkMode,
        visit: impl FnMut(&Batch<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let pooled = self.call.cursors().acquire();
        pooled.cursor().borrow_mut().start(self.call.state, mode, table, self.start..self.end);
        // SAFETY: promised by the caller.
        unsafe { self.follow(pooled.cursor(), &Inherited::NONE, visit) }
    }

    /// Calls `visit` with each batch of parts that a started cursor finds.
    ///
    /// # Safety
    ///
    /// The cursor was started on this batch's table, and the caller has the access to that table
    /// that `visit` and the [`Cursor`] need.
    #[inline(always)]
    pub(crate) unsafe fn follow<E>(
        self,
        cursor: &RefCell<Cursor>,
        inherited: &Inherited,
        mut visit: impl FnMut(&Batch<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (cursors, mut batch) = (self.call.cursors(), self);
        loop {
            // SAFETY: promised by the caller, and the borrows of the last `visit` have ended.
            let run = unsafe { cursor.borrow_mut().advance(self.bindings, cursors) };
            let Some(run) = run else { return Ok(()) };
            batch.set_parts(run, inherited, Some(cursor));
            // SAFETY: the caller has access to the table, and `visit`'s borrows have ended.
            visit(&batch).inspect_err(|_| unsafe { cursor.borrow_mut().finish(cursors) })?;
        }
    }

    /// Finds the batch's part again after other code may have moved it. `None` if it was removed.
    ///
    /// # Safety
    ///
    /// Nothing in the row is borrowed.
    #[inline(always)]
    pub(crate) unsafe fn find_again(mut self) -> Option<Self> {
        if let Some(part) = &mut self.part {
            // SAFETY: promised by the caller. A lender's parts are always found by a cursor.
            part.place = unsafe { part.cursor?.borrow_mut().find_again() }?;
        }
        Some(self)
    }

    #[inline(always)]
    pub(crate) fn row(&self, index: usize) -> usize {
        self.part.map_or(index, |part| part.row)
    }

    /// The handle of the row that is, or contains, a match. For a system that runs once, the
    /// event's target.
    #[inline(always)]
    pub(crate) fn handle(&self, index: usize) -> AnyHandle {
        match self.table {
            Some(table) => table.handle(self.row(index)),
            None => self.call.event.and_then(AnyEvent::target).unwrap_or_default(),
        }
    }

    /// The first pointer and the stride of one field of the shape.
    ///
    /// # Safety
    ///
    /// No match of the batch is mutably borrowed.
    #[inline(always)]
    pub(crate) unsafe fn field(&self, field: usize) -> (*mut u8, usize) {
        let place = self.part.map_or(Place::Columns(self.columns), |part| part.place);
        // SAFETY: promised by the caller, and by whoever made the batch.
        unsafe { place.field(&self.shape.fields[field], field) }
    }

    /// Whether the compiler knows that no match has a field for the entry.
    #[inline(always)]
    pub(crate) fn is_absent(&self, entry: usize) -> bool {
        self.absent >> entry & 1 == 1
    }

    /// The fields bound to `entry`. `may_lack` is set if the entry can be unbound, and `first` is
    /// then null if it is.
    ///
    /// # Safety
    ///
    /// No match is mutably borrowed. `DENSE` is set only for a [dense](Batch) batch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn fetch<const DENSE: bool>(&self, entry: usize, may_lack: bool) -> Fetch {
        if may_lack && self.is_absent(entry) {
            return Fetch::NONE;
        }
        let field = self.binding.fields[entry];
        if may_lack && (field == UNBOUND || field == SEVERAL) {
            return Fetch { in_option: field == SEVERAL, ..Fetch::NONE };
        }
        // SAFETY: promised by the caller; a bound entry has the index of a field.
        unsafe {
            if DENSE {
                return Fetch::single(*self.columns.add(field as usize));
            }
            let (first, stride) = match self.part {
                _ if self.in_lanes => (*self.columns.add(field as usize), 0),
                Some(PartLocation { place, entry_fields: Some(fields), .. }) => {
                    place.field(&fields[entry], field.into())
                }
                _ => self.field(field.into()),
            };
            std::hint::assert_unchecked(!first.is_null());
            Fetch { first, stride, in_option: self.binding.is_in_option(entry) }
        }
    }

    /// In a lane loop, the extra data or the event of `entry`. Null if the data is missing.
    ///
    /// # Safety
    ///
    /// `in_lanes` is set, and the entry is for extra data or the event.
    #[inline(always)]
    pub(crate) unsafe fn shared(&self, entry: usize) -> *mut u8 {
        // SAFETY: promised by the caller.
        unsafe { *self.columns.add(self.binding.fields[entry].into()) }
    }

    /// Whether, in the match at `index`, every `Option<T>` field is `None`. `key` identifies `T`.
    ///
    /// # Safety
    ///
    /// No match of the batch is mutably borrowed.
    #[inline]
    pub(crate) unsafe fn all_none(&self, index: usize, key: Key) -> bool {
        let mut options =
            self.shape.fields.iter().enumerate().filter(|(_, field)| field.payload_key == key);
        // SAFETY: promised by the caller.
        options.all(|(position, field)| unsafe {
            let (first, stride) = self.field(position);
            field.payload_in(first.add(index * stride)).is_none()
        })
    }

    /// The field bound to an `#[owner]` entry in the nearest owner that has it, or null.
    ///
    /// # Safety
    ///
    /// The entry is an `#[owner]`, and nothing in the row is mutably borrowed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn owner(&self, entry: usize) -> *mut u8 {
        let (Some(part), Some(system)) = (self.part, self.system) else { return ptr::null_mut() };
        // SAFETY: promised by the caller. A system with an `#[owner]` has no lender.
        let nearest =
            part.cursor.and_then(|cursor| unsafe { cursor.borrow().owner(system, entry) });
        let rank = (system.mode.owners & ((1 << entry) - 1)).count_ones() as usize;
        nearest.or(part.inherited.owners.get(rank).copied()).unwrap_or(ptr::null_mut())
    }
}
