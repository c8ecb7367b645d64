//! A run of matches that share one binding: the unit that a system's loop works through.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::ptr;

use super::access::MemberAccess;
use super::cursor::{Cursor, Manner};
use super::table::Table;
use crate::matching::bind::{Binding, SEVERAL, UNBOUND};
use crate::matching::label::Key;
use crate::matching::plan::owner_fields;
use crate::matching::record::Record;
use crate::matching::shape::{Kind, Shape};
use crate::matching::want::Query;
use crate::state::State;
use crate::{AnyEvent, AnyHandle};

/// Where the structures of a run are.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Columns(*const *mut u8),
    Structs { first: *mut u8, stride: usize },
    Variant { value: *mut u8, access: MemberAccess },
}

impl Place {
    #[inline]
    pub(crate) fn owned(shape: &Shape, first: *mut u8, stride: usize) -> Self {
        match shape.kind {
            Kind::Variant(access) => Self::Variant { value: first, access },
            _ => Self::Structs { first, stride },
        }
    }

    /// A field of the first structure, and the step to that of the next.
    ///
    /// # Safety
    ///
    /// The place holds structures of this shape, none of which is mutably borrowed.
    #[inline]
    pub(crate) unsafe fn field(self, shape: &Shape, index: usize) -> (*mut u8, usize) {
        let field = &shape.fields[index];
        // SAFETY: promised by the caller; a variant's place exists only while it is active.
        unsafe {
            match self {
                Self::Columns(columns) => (*columns.add(index), field.layout.size()),
                Self::Structs { first, stride } => (first.add(field.offset), stride),
                Self::Variant { value, access } => {
                    (access.find(value, field.member).unwrap_unchecked().add(field.offset), 0)
                }
            }
        }
    }
}

/// One entry's fields throughout a batch.
#[derive(Clone, Copy)]
pub struct Lane {
    /// Null if the entry has no field.
    pub(crate) first: *mut u8,
    pub(crate) stride: usize,
    /// Whether each field is an `Option` of what the entry asks for.
    pub(crate) stand_in: bool,
}

impl Lane {
    pub(crate) const NONE: Self = Self::single(ptr::null_mut());

    /// The same value for every match.
    #[inline(always)]
    pub(crate) const fn single(value: *mut u8) -> Self {
        Self { first: value, stride: 0, stand_in: false }
    }
}

/// Matches `start..end` of one shape, and the call that they are part of.
///
/// Whoever passes a batch on vouches that those matches exist at `place`, and that `binding` is the
/// confirmed binding of `shape` for whatever reads it.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// The first index.
    pub start: usize,
    /// One past the last.
    pub end: usize,
    pub(crate) state: &'a State,
    pub(crate) bindings: &'a [Binding],
    /// Absent in a look-up or a walk.
    pub(crate) record: Option<&'static Record>,
    pub(crate) event: Option<&'a AnyEvent>,
    /// Absent when a system runs once.
    pub(crate) table: Option<&'a Table>,
    pub(crate) columns: *const *mut u8,
    pub(crate) shape: &'static Shape,
    pub(crate) binding: &'a Binding,
    /// Present when the matches are owned parts. Otherwise the indices are rows.
    pub(crate) part: Option<(Place, &'a RefCell<Cursor>)>,
    /// Present when other threads are at work on the same table.
    #[cfg(feature = "parallel")]
    pub(crate) turn: Option<&'a super::parallel::Turn<'a>>,
}

impl<'a> Batch<'a> {
    /// A batch of one match, with no row.
    #[inline(always)]
    pub(crate) fn once(state: &'a State, bindings: &'a [Binding]) -> Self {
        Self {
            start: 0,
            end: 1,
            state,
            bindings,
            record: None,
            event: None,
            table: None,
            columns: ptr::null(),
            shape: &Shape::NOTHING,
            binding: &Binding::NONE,
            part: None,
            #[cfg(feature = "parallel")]
            turn: None,
        }
    }

    /// Points the batch at rows of a table.
    #[inline(always)]
    pub(crate) fn aim(&mut self, table: usize, rows: Range<usize>) {
        let stored = &self.state.tables[table];
        (self.start, self.end) = (rows.start, rows.end);
        (self.table, self.columns, self.shape) = (Some(stored), stored.columns(), stored.shape);
        self.binding = &self.bindings[table];
    }

    /// Calls `visit` for these rows if they match, and then for the parts that match inside them.
    /// Its second argument says whether the batch is dense: rows, with no stand-in.
    ///
    /// # Safety
    ///
    /// The rows exist, and the caller may reach them in this manner.
    #[inline(always)]
    pub(crate) unsafe fn visit_table<B>(
        &mut self,
        table: usize,
        rows: Range<usize>,
        manner: Manner,
        mut visit: impl FnMut(&Batch<'_>, bool) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.aim(table, rows);
        // SAFETY: promised by the caller.
        unsafe {
            self.visit_rows(&mut visit)?;
            self.visit_owned(table, manner, visit)
        }
    }

    /// The first half of [`visit_table`](Self::visit_table), for a batch that is aimed.
    #[inline(always)]
    pub(crate) fn visit_rows<B>(
        &self,
        visit: impl FnOnce(&Batch<'_>, bool) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if self.binding.matches {
            visit(self, self.binding.stand_ins == 0)
        } else {
            ControlFlow::Continue(())
        }
    }

    /// The second half.
    ///
    /// # Safety
    ///
    /// As for the whole.
    #[inline(always)]
    pub(crate) unsafe fn visit_owned<B>(
        &self,
        table: usize,
        manner: Manner,
        visit: impl FnMut(&Batch<'_>, bool) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        // SAFETY: promised by the caller.
        if self.binding.descends {
            unsafe { self.visit_parts(table, manner, visit) }
        } else {
            ControlFlow::Continue(())
        }
    }

    #[inline(never)]
    unsafe fn visit_parts<B>(
        self,
        table: usize,
        manner: Manner,
        mut visit: impl FnMut(&Batch<'_>, bool) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (shapes, cursors) = (self.state.model.shapes, &self.state.cursors);
        #[cfg(feature = "parallel")]
        let cursors = self.turn.map_or(cursors, |turn| &turn.worker.cursors);
        let lease = cursors.lease();
        let (cursor, mut batch) = (lease.cursor(), self);
        cursor.borrow_mut().start(shapes, manner, (table, self.columns), self.start..self.end);
        loop {
            // SAFETY: promised by the caller, and `visit` has given back all that it borrowed.
            let run = unsafe { cursor.borrow_mut().advance(self.bindings, cursors) };
            let Some(run) = run else { return ControlFlow::Continue(()) };
            (batch.start, batch.end, batch.part) = (0, run.len, Some((run.place, cursor)));
            (batch.shape, batch.binding) = (&shapes[run.shape], &self.bindings[run.shape]);
            if let stop @ ControlFlow::Break(_) = visit(&batch, false) {
                // SAFETY: as above.
                unsafe { cursor.borrow_mut().finish(cursors) };
                return stop;
            }
        }
    }

    /// The batch as it is after an interruption, unless its one part is gone.
    ///
    /// # Safety
    ///
    /// Nothing in the row is borrowed.
    #[inline(always)]
    pub(crate) unsafe fn find_again(mut self) -> Option<Self> {
        if let Some((place, cursor)) = &mut self.part {
            // SAFETY: promised by the caller.
            *place = unsafe { cursor.borrow_mut().find_again() }?;
        }
        Some(self)
    }

    /// The row that a match is, or is in; for a system that runs once, the target of its event.
    #[inline]
    pub(crate) fn handle(&self, index: usize) -> AnyHandle {
        match (self.table, self.part) {
            (Some(table), None) => table.handle(index),
            (Some(table), Some((_, cursor))) => table.handle(cursor.borrow().row),
            (None, _) => self.event.and_then(AnyEvent::target).unwrap_or_default(),
        }
    }

    /// One field of the shape.
    ///
    /// # Safety
    ///
    /// No match of the batch is mutably borrowed.
    #[inline]
    pub(crate) unsafe fn field(&self, field: usize) -> (*mut u8, usize) {
        let place = self.part.map_or(Place::Columns(self.columns), |(place, _)| place);
        // SAFETY: promised by the caller, and by whoever made the batch.
        unsafe { place.field(self.shape, field) }
    }

    /// # Safety
    ///
    /// As for [`field`](Self::field). `DENSE` is set only for a dense batch.
    #[inline(always)]
    pub(crate) unsafe fn lane<const DENSE: bool>(&self, entry: usize, may_lack: bool) -> Lane {
        let field = self.binding.fields[entry];
        if may_lack && (field == UNBOUND || field == SEVERAL) {
            return Lane { stand_in: field == SEVERAL, ..Lane::NONE };
        }
        // SAFETY: promised by the caller; a bound entry has the index of a field.
        unsafe {
            if DENSE {
                return Lane::single(*self.columns.add(field as usize));
            }
            let (first, stride) = self.field(field.into());
            Lane { first, stride, stand_in: self.binding.is_stand_in(entry) }
        }
    }

    /// Whether every `Option` of a type is `None` in a match.
    ///
    /// # Safety
    ///
    /// As for [`field`](Self::field). `payload` unwraps an `Option` of the type with this key.
    #[cold]
    pub(crate) unsafe fn all_none(&self, index: usize, key: Key, payload: Payload) -> bool {
        let options =
            self.shape.fields.iter().enumerate().filter(|(_, field)| field.payload_key == key);
        // SAFETY: promised by the caller.
        options.into_iter().all(|(field, _)| unsafe {
            let (first, stride) = self.field(field);
            payload(first.add(index * stride)).is_null()
        })
    }

    /// The field of the nearest owner that has one, or null.
    ///
    /// # Safety
    ///
    /// Nothing in the row is mutably borrowed. `payload` unwraps an `Option` of the entry's type.
    pub(crate) unsafe fn owner(&self, entry: usize, payload: Payload) -> *mut u8 {
        let (Some((_, cursor)), Some(record)) = (self.part, self.record) else {
            return ptr::null_mut();
        };
        let cursor = cursor.borrow();
        for (depth, frame) in cursor.frames.iter().enumerate().rev().skip(1) {
            let shape = &self.state.model.shapes[frame.shape];
            let mut binding = self.bindings[frame.shape];
            if binding.owner_varies {
                let through = shape.edges[frame.next - 1].through.into();
                binding =
                    owner_fields(shape, &Query::new(record.info.parameters), Some(through)).binding;
            }
            if binding.fields[entry] == UNBOUND {
                continue;
            }
            // SAFETY: an `#[owner]` never stands beside a lender, so the frames are fresh. The field
            // isn't the one that the match is in, so it is apart from all that the match borrows.
            let found = unsafe {
                let (first, stride) =
                    cursor.place(depth).field(shape, binding.fields[entry].into());
                let field = first.add(cursor.row * stride);
                if binding.is_stand_in(entry) { payload(field) } else { field }
            };
            if !found.is_null() {
                return found;
            }
        }
        ptr::null_mut()
    }
}

/// Points into an `Option`, or gives null.
pub(crate) type Payload = unsafe fn(*mut u8) -> *mut u8;
