//! Tracks the work and errors that one outside call leaves for the next.

use std::cell::Cell;

use super::state::State;
use super::time::Delta;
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

    /// Sets `may_exist`. Call it before running code that can queue work, post or use the arena.
    #[inline(always)]
    pub(crate) fn mark(&self) {
        self.may_exist.set(true);
    }

    /// Stores the error for the next call that returns a `Result`, unless one is already stored.
    pub(crate) fn defer_error(&mut self, outcome: Result<(), Error>) {
        self.mark();
        self.error = self.error.take().or(outcome.err());
    }
}

impl State {
    /// Starts an outside call that returns a `Result`, by handling what the last call left behind.
    #[inline(always)]
    pub(crate) fn begin_call(&mut self) -> Result<(), Error> {
        self.time.delta = Delta::default();
        self.revision.touch();
        if self.leftovers.may_exist() { self.handle_leftovers() } else { Ok(()) }
    }

    /// Returns the error that an earlier call deferred, or else flushes the work it left queued.
    #[inline(never)]
    fn handle_leftovers(&mut self) -> Result<(), Error> {
        // A panic may have ended a paused frame.
        self.time.pause.set_in_frame(false);
        self.leftovers.error.take().map_or(Ok(()), Err)?;
        self.reset_scratch();
        let kept_arenas = !self.events.posts.held.get_mut().is_empty();
        self.flush()?;
        if kept_arenas {
            self.reset_scratch();
        }
        self.leftovers.may_exist.set(false);
        Ok(())
    }
}
