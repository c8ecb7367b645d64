//! Walks depth first through what rows own, and finds its way back after an interruption.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::ops::Range;
use std::ptr;

use smallvec::SmallVec;

use super::place::Place;
use super::pool::CursorPool;
use crate::model::access::Elements;
use crate::model::shape::UNBOUND;
use crate::model::shape::{Kind, Shape};
use crate::plan::bind::Binding;
use crate::plan::planner::owner_fields;
use crate::plan::query::Query;
use crate::run::record::Record;

/// One value on the way from a row down to a match.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    shape: usize,
    /// The value, or for a row its columns.
    at: *mut u8,
    /// If it is a container.
    elements: Elements,
    /// The next edge or element. The one before it is the frame above.
    next: usize,
    /// Whether the frame above has been removed since it was entered.
    lost: bool,
}

/// Matches that lie side by side, starting at the top frame.
pub(crate) struct PartRun {
    pub(crate) shape: usize,
    pub(crate) place: Place,
    pub(crate) row: usize,
    pub(crate) len: usize,
}

/// How a walk treats what it finds.
#[derive(Clone, Copy)]
pub(crate) struct WalkMode {
    pub(crate) writes: bool,
    /// Stops at every match, so that the frames tell `detach` where it is.
    pub(crate) one_by_one: bool,
    /// Anything may change between two matches.
    pub(crate) lends: bool,
}

impl WalkMode {
    #[inline(always)]
    pub(crate) fn of(system: &Record) -> Self {
        Self { writes: true, one_by_one: system.traits.acts, lends: system.traits.lends }
    }
}

/// Says which shapes a walk stops at, and which it goes into.
pub(crate) trait ShapeFilter {
    fn matches(&self, shape: usize) -> bool;
    fn descends(&self, shape: usize) -> bool;
}

impl ShapeFilter for [Binding] {
    #[inline(always)]
    fn matches(&self, shape: usize) -> bool {
        self[shape].matches
    }

    #[inline(always)]
    fn descends(&self, shape: usize) -> bool {
        self[shape].descends
    }
}

pub(crate) struct Cursor {
    shapes: &'static [Shape],
    mode: WalkMode,
    table: usize,
    columns: *const *mut u8,
    row: usize,
    rows_left: Range<usize>,
    /// Two for each level of a tree. An iterator has a cursor of its own, so beyond these it allocates.
    pub(super) frames: SmallVec<[Frame; 24]>,
    /// The depths and indices of detached elements, ascending.
    pub(super) detached: SmallVec<[(usize, usize); 4]>,
}

impl Cursor {
    pub(crate) fn new() -> Self {
        Self {
            shapes: &[],
            mode: WalkMode { writes: false, one_by_one: false, lends: false },
            table: 0,
            columns: ptr::null(),
            row: 0,
            rows_left: 0..0,
            frames: SmallVec::new(),
            detached: SmallVec::new(),
        }
    }

    pub(crate) fn start(
        &mut self,
        shapes: &'static [Shape],
        mode: WalkMode,
        (table, columns): (usize, *const *mut u8),
        rows: Range<usize>,
    ) {
        (self.shapes, self.mode, self.table, self.columns) = (shapes, mode, table, columns);
        self.rows_left = rows;
    }

    /// Starts on what one container in a row holds.
    ///
    /// # Safety
    ///
    /// The container is of this shape, and may be reached in this mode.
    pub(crate) unsafe fn start_inside(
        &mut self,
        shapes: &'static [Shape],
        mode: WalkMode,
        row: usize,
        shape: usize,
        container: *mut u8,
    ) {
        (self.shapes, self.mode, self.row, self.rows_left) = (shapes, mode, row, 0..0);
        // SAFETY: promised by the caller.
        unsafe { self.push(shape, container) };
    }

    /// Starts on the match that a lender's cursor is on, and goes to no other row.
    pub(crate) fn start_at(&mut self, other: &Self) {
        self.start(other.shapes, other.mode, (other.table, other.columns), 0..0);
        self.row = other.row;
        self.frames.clone_from(&other.frames);
        if let Some(top) = self.frames.last_mut() {
            (top.next, top.lost) = (0, false);
        }
    }

    /// How many values lie on the way to where it is, the row included.
    pub(crate) fn depth(&self) -> usize {
        self.frames.len()
    }

    /// The shape of the value that it is on, unless that is the row.
    pub(crate) fn part(&self) -> Option<usize> {
        Some(self.frames.get(1..)?.last()?.shape)
    }

    /// Steps out of the part that it is on, to the nearest value around it that is still there.
    ///
    /// # Safety
    ///
    /// As for [`advance`](Self::advance).
    pub(crate) unsafe fn leave(&mut self, others: &CursorPool) {
        let depth = self.depth();
        // SAFETY: as in `advance`.
        unsafe {
            self.forget_lost();
            if self.depth() == depth {
                self.pop(others);
            }
        }
    }

    /// Moves on to the next owned matches, each owner before what it owns.
    ///
    /// # Safety
    ///
    /// The rows exist, `bindings` is of the same model, and nothing in the rows is borrowed in a
    /// way that the cursor's mode conflicts with.
    pub(crate) unsafe fn advance(
        &mut self,
        bindings: &[Binding],
        others: &CursorPool,
    ) -> Option<PartRun> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.advance_above(0, bindings, others) }
    }

    /// Like [`advance`](Self::advance), but it ends on leaving the value at the depth `floor`.
    ///
    /// # Safety
    ///
    /// As for `advance`.
    #[inline(always)]
    pub(crate) unsafe fn advance_above(
        &mut self,
        floor: usize,
        guide: &(impl ShapeFilter + ?Sized),
        others: &CursorPool,
    ) -> Option<PartRun> {
        // SAFETY: promised by the caller. Every frame's pointer is fresh: either just refreshed, or
        // of a value that only its own match, which came before its parts, could have changed.
        unsafe {
            self.forget_lost();
            loop {
                if self.depth() < floor {
                    return None;
                }
                let Some(depth) = self.frames.len().checked_sub(1) else {
                    self.row = self.rows_left.next()?;
                    self.push(self.table, self.columns.cast_mut().cast());
                    continue;
                };
                let Some((shape, at)) = self.next_child(depth, guide) else {
                    self.pop(others);
                    continue;
                };
                self.push(shape, at);
                if guide.matches(shape) {
                    let (parent, mut len, mut stride) = (&mut self.frames[depth], 1, 0);
                    if let Kind::Container { access, .. } = &self.shapes[parent.shape].kind
                        && !(self.mode.one_by_one || guide.descends(shape))
                    {
                        (len, stride) = (parent.elements.len + 1 - parent.next, access.stride);
                        parent.next = parent.elements.len;
                    }
                    return Some(PartRun {
                        shape,
                        place: Place::owned(&self.shapes[shape], at, stride),
                        row: self.row,
                        len,
                    });
                }
            }
        }
    }

    /// Ends the walk early, and carries out what was detached so far.
    ///
    /// # Safety
    ///
    /// As for [`advance`](Self::advance).
    pub(crate) unsafe fn finish(&mut self, others: &CursorPool) {
        // SAFETY: as in `advance`.
        unsafe {
            self.forget_lost();
            while !self.frames.is_empty() {
                self.pop(others);
            }
        }
    }

    /// Where the current match is now, unless it is gone.
    ///
    /// # Safety
    ///
    /// As for [`advance`](Self::advance).
    pub(crate) unsafe fn find_again(&mut self) -> Option<Place> {
        // SAFETY: promised by the caller.
        let whole = unsafe { self.refresh() } == self.frames.len();
        whole.then(|| self.place(self.frames.len() - 1))
    }

    /// Marks the nearest removable element around the match. Returns whether there is one.
    pub(crate) fn detach(&mut self) -> bool {
        let shrinks = |frame: &Frame| matches!(&self.shapes[frame.shape].kind, Kind::Container { access, .. } if access.remove.is_some());
        let Some(depth) = self.frames.iter().rposition(shrinks) else { return false };
        if self.frames.iter().all(|frame| !frame.lost) {
            let mark = (depth, self.frames[depth].next - 1);
            if self.detached.last() != Some(&mark) {
                self.detached.push(mark);
            }
        }
        true
    }

    /// The field that the nearest owner on the way offers an `#[owner]` entry. It is never the one
    /// that the way goes through, so it is apart from all that the match borrows.
    ///
    /// # Safety
    ///
    /// The frames are fresh, and nothing in the row is mutably borrowed.
    pub(crate) unsafe fn owner(&self, system: &Record, entry: usize) -> Option<*mut u8> {
        self.frames.iter().enumerate().rev().skip(1).find_map(|(depth, frame)| {
            let (shape, mut binding) =
                (&self.shapes[frame.shape], system.plan.bindings[frame.shape]);
            if binding.owner_varies {
                let through = shape.edges[frame.next - 1].through.into();
                binding =
                    owner_fields(shape, &Query::new(system.info.parameters), Some(through)).binding;
            }
            let index = usize::from(Some(binding.fields[entry]).filter(|&field| field != UNBOUND)?);
            // SAFETY: promised by the caller.
            unsafe {
                let (first, stride) = self.place(depth).field(&shape.fields[index], index);
                let field = first.add(self.row * stride);
                if binding.is_stand_in(entry) {
                    shape.fields[index].payload_in(field)
                } else {
                    Some(field)
                }
            }
        })
    }

    #[inline(always)]
    fn place(&self, depth: usize) -> Place {
        let frame = &self.frames[depth];
        match &self.shapes[frame.shape] {
            shape if shape.is_row() => Place::Columns(self.columns),
            shape => Place::owned(shape, frame.at, 0),
        }
    }

    #[inline(always)]
    unsafe fn next_child(
        &mut self,
        depth: usize,
        guide: &(impl ShapeFilter + ?Sized),
    ) -> Option<(usize, *mut u8)> {
        let frame = &mut self.frames[depth];
        let shape = &self.shapes[frame.shape];
        frame.lost = false;
        // Even if a lender has since switched it to a later variant.
        if frame.next > 0 && matches!(shape.kind, Kind::Enum(_)) {
            return None;
        }
        loop {
            let frame = &mut self.frames[depth];
            let to = match shape.kind {
                Kind::Container { .. } if frame.next >= frame.elements.len => return None,
                Kind::Container { .. } => shape.edges[0].to,
                _ => shape.edges.get(frame.next)?.to,
            };
            frame.next += 1;
            if (guide.matches(to.into()) || guide.descends(to.into()))
                // SAFETY: the caller's frames are fresh.
                && let Some(at) = unsafe { self.child(depth) }
            {
                return Some((to.into(), at));
            }
        }
    }

    /// The value that a fresh frame last stepped to, if it is there.
    #[inline(always)]
    unsafe fn child(&self, depth: usize) -> Option<*mut u8> {
        let frame = &self.frames[depth];
        let (shape, index) = (&self.shapes[frame.shape], frame.next - 1);
        // SAFETY: the frame points at a value of its shape.
        unsafe {
            match &shape.kind {
                Kind::Container { access, .. } => (index < frame.elements.len)
                    .then(|| frame.elements.first.add(index * access.stride)),
                Kind::Enum(access) => {
                    access.find(frame.at, shape.edges[index].through.into()).map(|_| frame.at)
                }
                _ => {
                    let through = usize::from(shape.edges[index].through);
                    let (first, stride) = self.place(depth).field(&shape.fields[through], through);
                    Some(first.add(self.row * stride))
                }
            }
        }
    }

    /// Enters a value of this shape.
    #[inline(always)]
    unsafe fn push(&mut self, shape: usize, at: *mut u8) {
        // SAFETY: promised by the caller.
        let elements = unsafe { self.open(shape, at) };
        self.frames.push(Frame { shape, at, elements, next: 0, lost: false });
    }

    #[inline(always)]
    unsafe fn open(&self, shape: usize, at: *mut u8) -> Elements {
        match &self.shapes[shape].kind {
            // SAFETY: the caller's pointer is of this shape.
            Kind::Container { access, .. } => unsafe { (access.open)(at, self.mode.writes) },
            _ => Elements { first: ptr::null_mut(), len: 0 },
        }
    }

    /// Leaves the top frame, which is fresh, and removes what was detached from it.
    #[inline(always)]
    unsafe fn pop(&mut self, others: &CursorPool) {
        if !self.detached.is_empty() {
            // SAFETY: the caller's promise is passed on.
            unsafe { self.remove_detached(others) };
        }
        self.frames.pop();
    }

    unsafe fn remove_detached(&mut self, others: &CursorPool) {
        let depth = self.frames.len() - 1;
        let first = self.detached.partition_point(|&(marked, _)| marked < depth);
        let Frame { shape, at, elements, .. } = self.frames[depth];
        if first < self.detached.len()
            && let Kind::Container { access, .. } = &self.shapes[shape].kind
            && let Some(remove) = access.remove
        {
            let marks = &self.detached[first..];
            let marks = &marks[..marks.partition_point(|&(_, index)| index < elements.len)];
            others.each_interrupted(|other| other.follow_removal(self, marks));
            // SAFETY: only a walk that writes can detach, and it has finished this container.
            unsafe { remove(at, &|index| marks.binary_search(&(depth, index)).is_ok()) };
        }
        self.detached.truncate(first);
    }

    /// Keeps this interrupted walk on its own element while another removes some around it.
    fn follow_removal(&mut self, remover: &Self, removed: &[(usize, usize)]) {
        let depth = remover.frames.len() - 1;
        let same_way = |(a, b): (&Frame, &Frame)| a.shape == b.shape && a.next == b.next && !a.lost;
        let same_container = self.frames.len() > depth
            && self.row == remover.row
            && self.frames.iter().zip(&remover.frames[..depth]).all(same_way);
        if !same_container {
            return;
        }
        let shifted = |index: usize| {
            removed.binary_search(&(depth, index)).err().map(|before| index - before)
        };
        let frame = &mut self.frames[depth];
        frame.lost |= frame.next > 0 && shifted(frame.next - 1).is_none();
        frame.next -= removed.partition_point(|&(_, index)| index < frame.next);
        self.detached.retain(|(marked, index)| {
            *marked != depth || shifted(*index).map(|moved| *index = moved).is_some()
        });
    }

    /// Follows the frames down again from the row. Returns how many are still there.
    unsafe fn refresh(&mut self) -> usize {
        for depth in 1..self.frames.len() {
            // SAFETY: a row never moves, and each step makes the next frame fresh.
            unsafe {
                let found = if self.frames[depth - 1].lost { None } else { self.child(depth - 1) };
                let Some(at) = found else {
                    self.frames[depth - 1].lost = true;
                    return depth;
                };
                let elements = self.open(self.frames[depth].shape, at);
                (self.frames[depth].at, self.frames[depth].elements) = (at, elements);
            }
        }
        self.frames.len()
    }

    #[inline]
    unsafe fn forget_lost(&mut self) {
        if self.mode.lends {
            // SAFETY: the caller's promise is passed on.
            let kept = unsafe { self.refresh() };
            self.frames.truncate(kept);
            self.detached.truncate(self.detached.partition_point(|&(depth, _)| depth < kept));
        }
    }
}
