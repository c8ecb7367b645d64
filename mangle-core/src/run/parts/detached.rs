//! The elements that a compiled descent has been asked to detach.

use std::cell::RefCell;

/// A stack of indices. Each container that is being visited has its own, ascending, at the top.
#[derive(Default)]
pub(crate) struct DetachStack(RefCell<Vec<usize>>);

/// The marks in one container. If it is dropped by a panic, they are forgotten.
pub(crate) struct Marks<'a> {
    all: &'a DetachStack,
    first: usize,
}

impl DetachStack {
    #[inline(always)]
    pub(crate) fn begin(&self) -> Marks<'_> {
        Marks { all: self, first: self.0.borrow().len() }
    }

    /// Marks an element of the container whose marks begin at `first`.
    pub(crate) fn mark(&self, first: usize, index: usize) {
        let mut all = self.0.borrow_mut();
        if all[first..].last() != Some(&index) {
            all.push(index);
        }
    }
}

impl Marks<'_> {
    #[inline(always)]
    pub(crate) fn first(&self) -> usize {
        self.first
    }

    /// If any element is marked, calls `remove` with the test for that.
    #[inline(always)]
    pub(crate) fn end(self, remove: impl FnOnce(&dyn Fn(usize) -> bool)) {
        let all = self.all.0.borrow();
        if all.len() > self.first {
            remove(&|index| all[self.first..].binary_search(&index).is_ok());
        }
    }
}

impl Drop for Marks<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.all.0.borrow_mut().truncate(self.first);
    }
}
