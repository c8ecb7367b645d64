//! Keeps a window and a headless app from using OpenGL on one thread at the same time.
//!
//! GLFW doesn't restore the context that was current before its own. If a painter or a logger opened
//! a window in the middle of a headless frame, the rest of the frame would use the wrong context.

use std::cell::Cell;

// OpenGL's current context is per thread, so the record of its owner must be too.
thread_local! {
    #[allow(clippy::missing_const_for_thread_local, reason = "clippy 1.96 overlooks `const` for MinGW")]
    static OWNER: Cell<Option<Owner>> = const { Cell::new(None) };
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    /// Owns the thread's context only while drawing. Headless apps may nest.
    Headless,
    /// Owns the thread's context for as long as the window is open.
    #[cfg(feature = "window")]
    Window,
}

/// Restores the previous owner when dropped.
pub(super) struct ContextGuard(Option<Owner>);

impl ContextGuard {
    /// Returns `None` if the other kind of owner has the thread's context.
    pub(super) fn acquire(owner: Owner) -> Option<Self> {
        let is_free = OWNER.get().is_none_or(|current| current == owner);
        is_free.then(|| Self(OWNER.replace(Some(owner))))
    }
}

impl Drop for ContextGuard {
    fn drop(&mut self) {
        OWNER.set(self.0);
    }
}
