//! Tracks the work and errors that one outside call leaves for the next.

use std::cell::Cell;

use crate::error::Error;

#[derive(Default)]
pub(crate) struct Leftovers {
    /// Whether there may be scratch memory to free, queued work or an error. A frame in which no
    /// system has a context leaves this unset, and so skips the clean-up.
    may_exist: Cell<bool>,
    /// A receiver's error, deferred from a call that returns no `Result`, such as `add`.
    error: Option<Error>,
}

impl Leftovers {
    #[inline(always)]
    pub(crate) fn may_exist(&self) -> bool {
        self.may_exist.get()
    }

    /// Must be called before running any code that can queue work, post or use the arena.
    #[inline(always)]
    pub(crate) fn mark(&self) {
        self.may_exist.set(true);
    }

    pub(super) fn clear(&self) {
        self.may_exist.set(false);
    }

    /// Stores the error for the next call that returns a `Result`, unless one is already stored.
    pub(crate) fn defer_error(&mut self, outcome: Result<(), Error>) {
        self.mark();
        self.error = self.error.take().or(outcome.err());
    }

    pub(super) fn take_error(&mut self) -> Result<(), Error> {
        self.error.take().map_or(Ok(()), Err)
    }
}
