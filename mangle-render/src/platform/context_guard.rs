//! Keeps a window and a headless app from sharing a thread's current context.
//!
//! GLFW doesn't put back the context that it finds. A painter or a logger that opened a window in
//! the middle of a headless frame would leave the rest of that frame in the wrong one.

use std::cell::Cell;

// OpenGL's current context belongs to the thread, so the record of who has it must too.
thread_local!(static CLAIMED_BY: Cell<Option<User>> = const { Cell::new(None) });

#[derive(Clone, Copy, PartialEq)]
pub(super) enum User {
    /// For one job. These may nest.
    Headless,
    /// For as long as it is open.
    #[cfg(feature = "window")]
    Window,
}

/// Holds who had it before.
pub(super) struct Claim(Option<User>);

impl Claim {
    pub(super) fn new(user: User) -> Option<Self> {
        let is_free = CLAIMED_BY.get().is_none_or(|it| it == user);
        is_free.then(|| Self(CLAIMED_BY.replace(Some(user))))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        CLAIMED_BY.set(self.0);
    }
}
