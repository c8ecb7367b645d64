//! What one call to a registry leaves for the next call to deal with.

use std::cell::Cell;

use crate::error::Error;

#[derive(Default)]
pub(crate) struct Leftovers {
    /// Whether there may be scratch memory to free, queued work or an error. A frame in which no
    /// system has a context leaves this unset, and so skips all that work.
    may_exist: Cell<bool>,
    /// From a call that returns no `Result`, such as `add`.
    error: Option<Error>,
}

impl Leftovers {
    #[inline(always)]
    pub(crate) fn may_exist(&self) -> bool {
        self.may_exist.get()
    }

    /// Must come before any code runs that can queue work, post or use the arena.
    #[inline(always)]
    pub(crate) fn mark(&self) {
        self.may_exist.set(true);
    }

    pub(crate) fn clear(&self) {
        self.may_exist.set(false);
    }

    /// Keeps the first error for the next call that can return one.
    pub(crate) fn defer_error(&mut self, outcome: Result<(), Error>) {
        self.mark();
        self.error = self.error.take().or(outcome.err());
    }

    pub(crate) fn take_error(&mut self) -> Result<(), Error> {
        self.error.take().map_or(Ok(()), Err)
    }
}
