//! Keeps cursors between walks.

use std::cell::{Cell, OnceCell, RefCell};

use super::cursor::Cursor;

/// A cursor for each walk that is under way. They are kept, so that deep walks allocate only once.
#[derive(Default)]
pub(crate) struct CursorPool(OnceCell<Box<Level>>);

struct Level {
    cursor: RefCell<Cursor>,
    in_use: Cell<bool>,
    deeper: CursorPool,
}

/// A cursor, until this is dropped.
pub(crate) struct PooledCursor<'a>(&'a Level);

impl CursorPool {
    pub(crate) fn acquire(&self) -> PooledCursor<'_> {
        let level = self.0.get_or_init(|| {
            Box::new(Level {
                cursor: RefCell::new(Cursor::new()),
                in_use: Cell::new(false),
                deeper: Self::default(),
            })
        });
        if level.in_use.replace(true) { level.deeper.acquire() } else { PooledCursor(level) }
    }

    /// Whether no walk over parts is under way.
    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.0.get().is_none_or(|level| !level.in_use.get() && level.deeper.is_idle())
    }

    /// The cursor that is advancing is borrowed, and so is left out.
    pub(crate) fn each_interrupted(&self, mut visit: impl FnMut(&mut Cursor)) {
        for level in std::iter::successors(self.0.get(), |level| level.deeper.0.get()) {
            if let Ok(mut cursor) = level.cursor.try_borrow_mut() {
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
