//! Reuses cursors between walks, so that a deep walk allocates its stack only once.

use std::cell::{Cell, OnceCell, RefCell};

use super::cursor::Cursor;

/// A linked list with one cursor for each level of nested walks.
#[derive(Default)]
pub(crate) struct CursorPool(OnceCell<Box<Slot>>);

#[derive(Default)]
struct Slot {
    cursor: RefCell<Cursor>,
    in_use: Cell<bool>,
    rest: CursorPool,
}

/// A cursor that returns to its pool when dropped.
pub(crate) struct PooledCursor<'a>(&'a Slot);

impl CursorPool {
    pub(crate) fn acquire(&self) -> PooledCursor<'_> {
        let slot = self.0.get_or_init(Box::default);
        if slot.in_use.replace(true) { slot.rest.acquire() } else { PooledCursor(slot) }
    }

    /// Whether no cursor is in use.
    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.0.get().is_none_or(|slot| !slot.in_use.get() && slot.rest.is_idle())
    }

    /// Visits every cursor but the one that is advancing, which is already borrowed.
    pub(super) fn for_each_paused(&self, mut visit: impl FnMut(&mut Cursor)) {
        for slot in std::iter::successors(self.0.get(), |slot| slot.rest.0.get()) {
            if let Ok(mut cursor) = slot.cursor.try_borrow_mut() {
                visit(&mut cursor);
            }
        }
    }
}

impl PooledCursor<'_> {
    pub(crate) fn cursor(&self) -> &RefCell<Cursor> {
        &self.0.cursor
    }
}

impl Drop for PooledCursor<'_> {
    fn drop(&mut self) {
        let mut cursor = self.0.cursor.borrow_mut();
        cursor.frames.clear();
        cursor.detached.clear();
        self.0.in_use.set(false);
    }
}
