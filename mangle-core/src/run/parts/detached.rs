//! Records the elements detached during a compiled walk, until the walk leaves their container.

use std::cell::RefCell;

/// Indices of detached elements: an ascending run for each container that the walk is inside,
/// innermost last.
#[derive(Default)]
pub(crate) struct DetachStack(RefCell<Vec<usize>>);

/// One container's run in the stack. If a panic drops the scope, no element is removed.
pub(super) struct DetachScope<'a> {
    stack: &'a DetachStack,
    pub(super) start: usize,
}

impl DetachStack {
    #[inline(always)]
    pub(super) fn scope(&self) -> DetachScope<'_> {
        DetachScope { stack: self, start: self.0.borrow().len() }
    }

    /// Marks an element of the container whose run begins at `start`.
    pub(crate) fn mark(&self, start: usize, index: usize) {
        let mut marks = self.0.borrow_mut();
        if marks[start..].last() != Some(&index) {
            marks.push(index);
        }
    }
}

impl DetachScope<'_> {
    /// If any element is marked, calls `remove` with a predicate that is true for marked indices.
    #[inline(always)]
    pub(super) fn finish(self, remove: impl FnOnce(&dyn Fn(usize) -> bool)) {
        let marks = self.stack.0.borrow();
        if marks.len() > self.start {
            remove(&|index| marks[self.start..].binary_search(&index).is_ok());
        }
    }
}

impl Drop for DetachScope<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.stack.0.borrow_mut().truncate(self.start);
    }
}
