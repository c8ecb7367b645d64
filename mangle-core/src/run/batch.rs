//! A run of matches that share one binding: the unit that a system's loop works through.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::cell::RefCell;
use std::ops::Range;
use std::ptr;

use super::bound_system::BoundSystem;
use super::call::Call;
use super::parts::cursor::{Cursor, PartRun, WalkMode};
use super::parts::place::{DetachTarget, Inherited, PartLocation, Place};
use super::state::State;
use super::time::Delta;
use crate::events::posts::AnyEvent;
use crate::handle::AnyHandle;
use crate::model::shape::Shape;
use crate::model::shape::{SEVERAL, UNBOUND};
use crate::model::type_info::Key;
use crate::plan::bind::Binding;
use crate::storage::table::Table;

/// One entry's fields throughout a batch.
#[derive(Clone, Copy)]
pub struct Fetch {
    /// Null if the entry has no field.
    pub(crate) first: *mut u8,
    pub(crate) stride: usize,
    /// Whether each field is an `Option` of what the entry asks for.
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

/// Matches `start..end` of one shape, and the call that they are part of.
///
/// Whoever passes a batch on vouches that those matches exist, and that `binding` is the confirmed
/// binding of `shape` for whatever reads it.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// The first index.
    pub start: usize,
    /// One past the last.
    pub end: usize,
    pub(crate) call: Call<'a>,
    /// A copy, so that a loop needn't read it again after each write.
    pub(crate) delta: Delta,
    pub(crate) bindings: &'a [Binding],
    /// Absent in a look-up or a walk.
    pub(crate) system: Option<&'static BoundSystem>,
    /// Absent when a system runs once.
    pub(crate) table: Option<&'a Table>,
    pub(crate) columns: *const *mut u8,
    pub(crate) shape: &'static Shape,
    pub(crate) binding: &'a Binding,
    /// Present when the matches are owned parts. Otherwise the indices are rows.
    pub(crate) part: Option<PartLocation<'a>>,
}

impl<'a> Batch<'a> {
    /// A batch for a look-up or a walk, yet to be aimed.
    #[inline(always)]
    pub(crate) fn of_signature(state: &'a State, bindings: &'a [Binding]) -> Self {
        Call::new(state, None).batch_of(bindings, None)
    }

    /// Points the batch at rows of a table.
    #[inline(always)]
    pub(crate) fn set_rows(&mut self, table: usize, rows: Range<usize>) {
        let stored = &self.call.state.tables[table];
        (self.start, self.end) = (rows.start, rows.end);
        (self.table, self.columns, self.shape) = (Some(stored), stored.columns(), stored.shape);
        self.binding = &self.bindings[table];
    }

    /// Calls `visit` for the parts that match inside the rows that the batch is aimed at.
    ///
    /// # Safety
    ///
    /// The caller may reach the rows in this mode.
    #[inline(never)]
    pub(crate) unsafe fn visit_parts<E>(
        self,
        table: usize,
        mode: WalkMode,
        visit: impl FnMut(&Batch<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (shapes, pooled) = (self.call.state.model.shapes, self.call.cursors().acquire());
        pooled.cursor().borrow_mut().start(
            shapes,
            mode,
            (table, self.columns),
            self.start..self.end,
        );
        // SAFETY: promised by the caller.
        unsafe { self.follow(pooled.cursor(), &Inherited::NONE, visit) }
    }

    /// # Safety
    ///
    /// The cursor was started on this batch's table, and the caller may reach that in its mode.
    #[inline(always)]
    pub(crate) unsafe fn follow<E>(
        self,
        cursor: &RefCell<Cursor>,
        inherited: &Inherited,
        mut visit: impl FnMut(&Batch<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (shapes, cursors, mut batch) =
            (self.call.state.model.shapes, self.call.cursors(), self);
        loop {
            // SAFETY: promised by the caller, and `visit` has given back all that it borrowed.
            let run = unsafe { cursor.borrow_mut().advance(self.bindings, cursors) };
            let Some(PartRun { shape, place, row, len }) = run else { return Ok(()) };
            (batch.start, batch.end) = (0, len);
            (batch.shape, batch.binding) = (&shapes[shape], &self.bindings[shape]);
            batch.part = Some(PartLocation {
                place,
                row,
                inherited,
                cursor: Some(cursor),
                entry_fields: None,
            });
            // SAFETY: as above.
            visit(&batch).inspect_err(|_| unsafe { cursor.borrow_mut().finish(cursors) })?;
        }
    }

    /// The batch as it is after an interruption, unless its one part is gone.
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

    /// The row that a match is, or is in; for a system that runs once, the target of its event.
    #[inline(always)]
    pub(crate) fn handle(&self, index: usize) -> AnyHandle {
        match self.table {
            Some(table) => table.handle(self.row(index)),
            None => self.call.event.and_then(AnyEvent::target).unwrap_or_default(),
        }
    }

    pub(crate) fn detach(&self, index: usize) {
        let mark = match self.part {
            Some(PartLocation { cursor: Some(cursor), .. }) if cursor.borrow_mut().detach() => {
                return;
            }
            Some(part) => part.inherited.detach.of_element(index),
            None => DetachTarget::Row,
        };
        match mark {
            DetachTarget::Element { start, index } => self.call.state.detached.mark(start, index),
            _ => _ = self.call.state.drop_deferred(self.handle(index)),
        }
    }

    /// One field of the shape.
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

    /// # Safety
    ///
    /// As for [`field`](Self::field). `DENSE` is set only for a dense batch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn fetch<const DENSE: bool>(&self, entry: usize, may_lack: bool) -> Fetch {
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
                Some(PartLocation { place, entry_fields: Some(fields), .. }) => {
                    place.field(&fields[entry], field.into())
                }
                _ => self.field(field.into()),
            };
            std::hint::assert_unchecked(!first.is_null());
            Fetch { first, stride, in_option: self.binding.is_in_option(entry) }
        }
    }

    /// Whether every `Option` of the type with this key is `None` in a match.
    ///
    /// # Safety
    ///
    /// As for [`field`](Self::field).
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

    /// The field of the nearest owner that has one, or null.
    ///
    /// # Safety
    ///
    /// The entry is an `#[owner]`, and nothing in the row is mutably borrowed.
    #[inline(always)]
    pub(crate) unsafe fn owner(&self, entry: usize) -> *mut u8 {
        let (Some(part), Some(system)) = (self.part, self.system) else { return ptr::null_mut() };
        // SAFETY: promised by the caller. An `#[owner]` never stands beside a lender.
        let nearest =
            part.cursor.and_then(|cursor| unsafe { cursor.borrow().owner(system, entry) });
        let rank = (system.mode.owners & ((1 << entry) - 1)).count_ones() as usize;
        nearest.or(part.inherited.owners.get(rank).copied()).unwrap_or(ptr::null_mut())
    }
}
