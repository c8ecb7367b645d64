//! Counts the events that are being delivered one inside another, and stops runaway ones.

use std::cell::Cell;

use super::posts::AnyEvent;
use crate::error::{Error, MAX_EVENT_DEPTH, Overrun};

/// This bit of the depth is set while events are logged, so that delivering an event takes one
/// comparison to learn that it is neither too deep nor logged.
const LOGGING: usize = 1 << (usize::BITS - 1);

#[derive(Default)]
pub(crate) struct Nesting {
    depth: Cell<usize>,
    /// The type of the event that went past a limit. It stays until the registry's next call.
    overrun: Cell<Option<(&'static str, Overrun)>>,
}

impl Nesting {
    /// How many receivers are running, one inside another.
    pub(crate) fn depth(&self) -> usize {
        self.depth.get() & !LOGGING
    }

    /// Counts one more running receiver until the guard is dropped.
    #[inline(always)]
    pub(crate) fn deepen(&self) -> impl Drop {
        struct Guard<'a>(&'a Cell<usize>);
        impl Drop for Guard<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.set(self.0.get() - 1);
            }
        }
        self.depth.set(self.depth.get() + 1);
        Guard(&self.depth)
    }

    /// Refuses an event that is one level too deep. Calls `log` first, if events are logged.
    #[inline(always)]
    pub(crate) fn admit(&self, event: &AnyEvent, log: impl FnOnce()) -> Result<(), Error> {
        if self.depth.get() >= MAX_EVENT_DEPTH {
            if self.depth() == MAX_EVENT_DEPTH && self.overrun.get().is_none() {
                self.set_overrun(event, Overrun::Depth);
            }
            if self.is_logging() {
                log();
            }
        }
        self.check_overrun()
    }

    /// Once events have passed a limit the whole call fails, even if a receiver ignores its error:
    /// going on could take exponential time.
    #[inline(always)]
    pub(crate) fn check_overrun(&self) -> Result<(), Error> {
        match self.overrun.get() {
            None => Ok(()),
            Some((event, overrun)) => Err(Error::of_overrun(event, overrun)),
        }
    }

    #[inline(always)]
    pub(crate) fn set_overrun(&self, event: &AnyEvent, overrun: Overrun) {
        self.overrun.set(Some((event.type_name(), overrun)));
    }

    pub(crate) fn clear_overrun(&self) {
        self.overrun.set(None);
    }

    #[inline(always)]
    pub(crate) fn is_logging(&self) -> bool {
        self.depth.get() & LOGGING != 0
    }

    #[cfg(feature = "scene")]
    pub(crate) fn set_logging(&self, logging: bool) {
        self.depth.set(self.depth() | if logging { LOGGING } else { 0 });
    }
}
