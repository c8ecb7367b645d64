//! A depth-first walk over parts that can pause, and resume after containers have changed.
//!
//! A frame is *valid* if its pointers match the row's current contents. A lender may reallocate any
//! container, so a lender's walk recomputes its frames from the row before each step.
#![expect(unsafe_code, reason = "keeps raw pointers into rows between steps")]

use std::ops::Range;

use smallvec::SmallVec;

use super::node::Node;
use super::place::Place;
use super::pool::CursorPool;
use crate::model::access::Elements;
use crate::model::shape::{Kind, Shape, UNBOUND};
use crate::plan::bind::Binding;
use crate::plan::planner::owner_fields;
use crate::plan::query::Request;
use crate::run::bound_system::BoundSystem;
use crate::run::state::State;

/// One value in the stack that leads from a row down to the current match.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) shape: usize,
    /// Points at the value or, for a row, at the table's array of column pointers.
    value: *mut u8,
    /// Empty unless the value is a container.
    elements: Elements,
    /// The index of the next child: a container's element, or else one of `Shape::edges`. Child
    /// `next - 1` is the next frame in the stack.
    pub(super) next: usize,
    /// Whether child `next - 1` has been removed since the cursor entered it.
    child_removed: bool,
}

/// Consecutive matching parts, of which the first is the cursor's top frame.
pub(crate) struct PartRun {
    pub(crate) shape: usize,
    pub(crate) place: Place,
    pub(crate) row: usize,
    pub(crate) len: usize,
}

/// What the caller of a walk does with the matches.
#[derive(Clone, Copy, Default)]
pub(crate) struct WalkMode {
    /// Yield runs of one match, so that the frames tell `detach` which element is meant.
    pub(crate) one_by_one: bool,
    /// Recompute the frames before each step, because any container may change between matches.
    pub(crate) revalidates: bool,
}

impl WalkMode {
    #[inline(always)]
    pub(crate) fn of(system: &BoundSystem) -> Self {
        let mode = &system.mode;
        Self { one_by_one: mode.has_context, revalidates: mode.has_lender }
    }
}

/// Selects, by shape index, the shapes that a walk yields and the shapes that it searches inside.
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

/// The position of a walk in a range of rows of one table.
///
/// The unsafe methods require that the rows exist. They read each container and enum that they
/// enter, so it must not be mutably borrowed, and write a container only to remove what was
/// detached. The helpers that read or push a frame also require *valid* frames, as defined above.
#[derive(Clone, Default)]
pub(crate) struct Cursor {
    shapes: &'static [Shape],
    mode: WalkMode,
    pub(super) table: usize,
    columns: *const *mut u8,
    pub(super) row: usize,
    rows_left: Range<usize>,
    /// The path from the row to the current value. A level of a tree takes two frames: a container
    /// and an element. 24 are inline, because `Iter`'s cursor isn't pooled and would allocate.
    pub(super) frames: SmallVec<[Frame; 24]>,
    /// The `(container depth, element index)` of each detached element, in ascending order.
    pub(super) detached: SmallVec<[(usize, usize); 4]>,
}

impl Cursor {
    /// Starts a walk over the parts of `rows`.
    pub(crate) fn start(
        &mut self,
        state: &State,
        mode: WalkMode,
        table: usize,
        rows: Range<usize>,
    ) {
        (self.shapes, self.mode, self.rows_left) = (state.model.shapes, mode, rows);
        (self.table, self.columns) = (table, state.tables[table].columns());
    }

    /// Starts a walk over the contents of `container`, which must point at a value of `shape`.
    pub(crate) unsafe fn start_inside(
        &mut self,
        shapes: &'static [Shape],
        mode: WalkMode,
        row: usize,
        shape: usize,
        container: *mut u8,
    ) {
        (self.shapes, self.mode, self.row, self.rows_left) = (shapes, mode, row, 0..0);
        // SAFETY: guaranteed by the caller.
        unsafe { self.push(shape, container) };
    }

    /// Starts a walk at the current match of `other`. The walk stays in that match's row.
    pub(crate) fn start_at(&mut self, other: &Self) {
        (self.shapes, self.mode, self.rows_left) = (other.shapes, other.mode, 0..0);
        (self.table, self.columns, self.row) = (other.table, other.columns, other.row);
        self.frames.clone_from(&other.frames);
        if let Some(top) = self.frames.last_mut() {
            (top.next, top.child_removed) = (0, false);
        }
    }

    /// The number of frames: 1 on a row, and more on a part.
    pub(crate) fn depth(&self) -> usize {
        self.frames.len()
    }

    /// The shape index of the current value, or `None` if the cursor is on the row.
    pub(crate) fn part(&self) -> Option<usize> {
        Some(self.frames.get(1..)?.last()?.shape)
    }

    /// Moves from the current part out to the nearest enclosing value that still exists.
    pub(crate) unsafe fn leave(&mut self, pool: &CursorPool) {
        let depth = self.depth();
        // SAFETY: guaranteed by the caller, and the frames are valid after `revalidate`.
        unsafe {
            self.revalidate();
            if self.depth() == depth {
                self.pop(pool);
            }
        }
    }

    /// Moves to the next run of matching parts. An owner comes before its own parts.
    pub(crate) unsafe fn advance(
        &mut self,
        bindings: &[Binding],
        pool: &CursorPool,
    ) -> Option<PartRun> {
        // SAFETY: guaranteed by the caller.
        unsafe { self.advance_within(0, bindings, pool) }
    }

    /// Like [`advance`](Self::advance), but ends once fewer than `min_depth` frames are left.
    #[inline(always)]
    pub(crate) unsafe fn advance_within(
        &mut self,
        min_depth: usize,
        filter: &(impl ShapeFilter + ?Sized),
        pool: &CursorPool,
    ) -> Option<PartRun> {
        // SAFETY: guaranteed by the caller. In a lender's walk, `revalidate` makes the frames valid.
        // Otherwise only the last match has been written to, and its parts aren't in the stack yet.
        unsafe {
            self.revalidate();
            loop {
                if self.depth() < min_depth {
                    return None;
                }
                let Some(depth) = self.frames.len().checked_sub(1) else {
                    self.push_next_row()?;
                    continue;
                };
                let Some((shape, value)) = self.next_child(depth, filter) else {
                    self.pop(pool);
                    continue;
                };
                self.push(shape, value);
                if filter.matches(shape) {
                    let (parent, mut len, mut stride) = (&mut self.frames[depth], 1, 0);
                    if let Kind::Container { access, .. } = &self.shapes[parent.shape].kind
                        && !(self.mode.one_by_one || filter.descends(shape))
                    {
                        (len, stride) = (parent.elements.len + 1 - parent.next, access.stride);
                        parent.next = parent.elements.len;
                    }
                    let place = Place::owned(&self.shapes[shape], value, stride);
                    return Some(PartRun { shape, place, row: self.row, len });
                }
            }
        }
    }

    /// Ends the walk early, and removes the elements that have been detached.
    pub(crate) unsafe fn finish(&mut self, pool: &CursorPool) {
        // SAFETY: guaranteed by the caller, and the frames are valid after `revalidate`.
        unsafe {
            self.revalidate();
            while !self.frames.is_empty() {
                self.pop(pool);
            }
        }
    }

    /// Locates the current match after containers may have changed, or gives `None` if it is gone.
    pub(crate) unsafe fn find_again(&mut self) -> Option<Place> {
        // SAFETY: guaranteed by the caller.
        let exists = unsafe { self.recompute_frames() } == self.frames.len();
        exists.then(|| self.node(self.frames.len() - 1).place())
    }

    /// Marks for removal the element that holds the match, in the nearest container that can
    /// shrink. Returns `false` if there is no such container.
    pub(crate) fn detach(&mut self) -> bool {
        let shrinks = |frame: &Frame| match &self.shapes[frame.shape].kind {
            Kind::Container { access, .. } => access.remove.is_some(),
            _ => false,
        };
        let Some(depth) = self.frames.iter().rposition(shrinks) else { return false };
        if self.frames.iter().all(|frame| !frame.child_removed) {
            let mark = (depth, self.frames[depth].next - 1);
            if self.detached.last() != Some(&mark) {
                self.detached.push(mark);
            }
        }
        true
    }

    /// The value for an `#[owner]` entry. The frames must be valid.
    pub(crate) unsafe fn owner(&self, system: &BoundSystem, entry: usize) -> Option<*mut u8> {
        // SAFETY: guaranteed by the caller.
        unsafe { self.find_owner(system, entry) }.map(|(value, ..)| value)
    }

    /// The nearest owner with a value for an `#[owner]` entry: the value, and the owner's shape and
    /// binding. The field that contains the match is skipped, so the two never alias.
    #[inline(always)]
    pub(super) unsafe fn find_owner(
        &self,
        system: &BoundSystem,
        entry: usize,
    ) -> Option<(*mut u8, &'static Shape, Binding)> {
        self.frames.iter().enumerate().rev().skip(1).find_map(|(depth, frame)| {
            let (shape, mut binding) =
                (&self.shapes[frame.shape], system.plan.bindings[frame.shape]);
            if binding.owner_varies {
                let through = shape.edges[frame.next - 1].through.into();
                binding = owner_fields(shape, &Request::new(system.info.parameters), Some(through))
                    .binding;
            }
            let index = usize::from(Some(binding.fields[entry]).filter(|&field| field != UNBOUND)?);
            let field = &shape.fields[index];
            // SAFETY: guaranteed by the caller, and the field is of the frame's shape.
            let value = unsafe {
                let value = self.node(depth).field(field, index);
                if binding.is_in_option(entry) { field.payload_in(value)? } else { value }
            };
            Some((value, shape, binding))
        })
    }

    #[inline(always)]
    pub(super) fn node(&self, depth: usize) -> Node {
        let frame = &self.frames[depth];
        Node { shape: &self.shapes[frame.shape], value: frame.value, row: self.row }
    }

    /// The shape and address of the frame's next child that `filter` accepts.
    #[inline(always)]
    unsafe fn next_child(
        &mut self,
        depth: usize,
        filter: &(impl ShapeFilter + ?Sized),
    ) -> Option<(usize, *mut u8)> {
        let frame = &mut self.frames[depth];
        let shape = &self.shapes[frame.shape];
        frame.child_removed = false;
        // Enter at most one variant, even if a lender has since switched the enum to a later one.
        if frame.next > 0 && matches!(shape.kind, Kind::Enum(_)) {
            return None;
        }
        loop {
            let to = self.select_next_child(depth, shape)?;
            if (filter.matches(to) || filter.descends(to))
                // SAFETY: guaranteed by the caller.
                && let Some(value) = unsafe { self.selected_child(depth) }
            {
                return Some((to, value));
            }
        }
    }

    /// Increments `next` in a frame of this `shape`, and returns the selected child's shape index.
    #[inline(always)]
    pub(super) fn select_next_child(&mut self, depth: usize, shape: &Shape) -> Option<usize> {
        let frame = &mut self.frames[depth];
        let edge = match shape.kind {
            Kind::Container { .. } if frame.next >= frame.elements.len => return None,
            Kind::Container { .. } => shape.edges[0],
            _ => *shape.edges.get(frame.next)?,
        };
        frame.next += 1;
        Some(edge.to.into())
    }

    /// The address of the frame's child `next - 1`, if that element or variant exists.
    #[inline(always)]
    pub(super) unsafe fn selected_child(&self, depth: usize) -> Option<*mut u8> {
        let (frame, node) = (&self.frames[depth], self.node(depth));
        let index = frame.next - 1;
        // SAFETY: the frame is valid, and the element's index or the edge's field is in bounds.
        unsafe {
            if let Kind::Container { access, .. } = &node.shape.kind {
                let Elements { first, len } = frame.elements;
                return (index < len).then(|| first.add(index * access.stride));
            }
            let through = usize::from(node.shape.edges[index].through);
            node.child(node.shape.fields.get(through), through)
        }
    }

    #[inline(always)]
    pub(super) unsafe fn push_next_row(&mut self) -> Option<()> {
        self.row = self.rows_left.next()?;
        // SAFETY: a table's index is the index of its row shape, whose value is the column array.
        unsafe { self.push(self.table, self.columns.cast_mut().cast()) };
        Some(())
    }

    /// Enters `value`, which must point at a value of `shape`.
    #[inline(always)]
    pub(super) unsafe fn push(&mut self, shape: usize, value: *mut u8) {
        // SAFETY: guaranteed by the caller.
        let elements = unsafe { self.elements(shape, value) };
        self.frames.push(Frame { shape, value, elements, next: 0, child_removed: false });
    }

    #[inline(always)]
    unsafe fn elements(&self, shape: usize, value: *mut u8) -> Elements {
        match &self.shapes[shape].kind {
            // SAFETY: the caller passes a value of this shape.
            Kind::Container { access, .. } => unsafe { (access.open)(value) },
            _ => Elements::default(),
        }
    }

    /// Leaves the top frame, and removes the elements that were detached from it.
    #[inline(always)]
    unsafe fn pop(&mut self, pool: &CursorPool) {
        if !self.detached.is_empty() {
            // SAFETY: guaranteed by the caller.
            unsafe { self.remove_detached(pool) };
        }
        self.frames.pop();
    }

    unsafe fn remove_detached(&mut self, pool: &CursorPool) {
        let depth = self.frames.len() - 1;
        let first = self.detached.partition_point(|&(marked, _)| marked < depth);
        let Frame { shape, value, elements, .. } = self.frames[depth];
        if first < self.detached.len()
            && let Kind::Container { access, .. } = &self.shapes[shape].kind
            && let Some(remove) = access.remove
        {
            let marks = &self.detached[first..];
            let marks = &marks[..marks.partition_point(|&(_, index)| index < elements.len)];
            pool.for_each_paused(|other| other.adjust_for_removal(self, marks));
            // SAFETY: only a walk that writes can detach, and it has finished with this container.
            unsafe { remove(value, &|index| marks.binary_search(&(depth, index)).is_ok()) };
        }
        self.detached.truncate(first);
    }

    /// Shifts this paused cursor's indices if it is inside the container that `remover` shrinks.
    fn adjust_for_removal(&mut self, remover: &Self, removed: &[(usize, usize)]) {
        let depth = remover.frames.len() - 1;
        let same_step =
            |(a, b): (&Frame, &Frame)| a.shape == b.shape && a.next == b.next && !a.child_removed;
        let same_container = self.frames.len() > depth
            && self.row == remover.row
            && self.frames.iter().zip(&remover.frames[..depth]).all(same_step);
        if !same_container {
            return;
        }
        let shifted = |index: usize| {
            removed.binary_search(&(depth, index)).err().map(|before| index - before)
        };
        let frame = &mut self.frames[depth];
        frame.child_removed |= frame.next > 0 && shifted(frame.next - 1).is_none();
        frame.next -= removed.partition_point(|&(_, index)| index < frame.next);
        self.detached.retain(|(marked, index)| {
            *marked != depth || shifted(*index).map(|moved| *index = moved).is_some()
        });
    }

    /// Makes the frames valid, starting from the row. Returns how many of their values still exist.
    unsafe fn recompute_frames(&mut self) -> usize {
        for depth in 1..self.frames.len() {
            // SAFETY: a row doesn't move during a walk, and each pass makes the next frame valid.
            unsafe {
                let is_removed = self.frames[depth - 1].child_removed;
                let child = if is_removed { None } else { self.selected_child(depth - 1) };
                let Some(value) = child else {
                    self.frames[depth - 1].child_removed = true;
                    return depth;
                };
                let elements = self.elements(self.frames[depth].shape, value);
                (self.frames[depth].value, self.frames[depth].elements) = (value, elements);
            }
        }
        self.frames.len()
    }

    /// In a lender's walk, makes the frames valid and drops the frames and marks of removed values.
    #[inline]
    unsafe fn revalidate(&mut self) {
        if self.mode.revalidates {
            // SAFETY: guaranteed by the caller.
            let kept = unsafe { self.recompute_frames() };
            self.frames.truncate(kept);
            self.detached.truncate(self.detached.partition_point(|&(depth, _)| depth < kept));
        }
    }
}
