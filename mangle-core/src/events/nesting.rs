//! Tracks how deeply event deliveries nest, and stops runaway events.

use std::cell::Cell;

use super::posts::AnyEvent;
use crate::error::{Error, MAX_EVENT_DEPTH, Overrun};
use crate::storage::panics::on_drop;

/// This bit of `depth` is set while logging is on, so that a single comparison shows that an event
/// needs neither logging nor a depth error.
const LOGGING: usize = 1 << (usize::BITS - 1);

#[derive(Default)]
pub(crate) struct Nesting {
    depth: Cell<usize>,
    /// The type name of the event that exceeded a limit. Cleared by the next outside call.
    overrun: Cell<Option<(&'static str, Overrun)>>,
}

impl Nesting {
    /// How many receivers are running, one inside another.
    pub(super) fn depth(&self) -> usize {
        self.depth.get() & !LOGGING
    }

    /// Counts one more running receiver until the guard is dropped.
    #[inline(always)]
    pub(super) fn enter_receiver(&self) -> impl Drop {
        self.depth.set(self.depth.get() + 1);
        on_drop(|| self.depth.set(self.depth.get() - 1))
    }

    /// Fails if the event nests too deeply. Calls `log` first, if logging is on.
    #[inline(always)]
    pub(super) fn admit(&self, event: &AnyEvent, log: impl FnOnce()) -> Result<(), Error> {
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

    /// Fails if a limit has been exceeded in this outside call. So the whole call fails even if a
    /// receiver ignores the error, since continuing could take exponential time.
    #[inline(always)]
    pub(crate) fn check_overrun(&self) -> Result<(), Error> {
        match self.overrun.get() {
            None => Ok(()),
            Some((event, overrun)) => Err(Error::of_overrun(event, overrun)),
        }
    }

    #[inline(always)]
    pub(super) fn set_overrun(&self, event: &AnyEvent, overrun: Overrun) {
        self.overrun.set(Some((event.type_name(), overrun)));
    }

    pub(crate) fn clear_overrun(&self) {
        self.overrun.set(None);
    }

    #[inline(always)]
    pub(super) fn is_logging(&self) -> bool {
        self.depth.get() & LOGGING != 0
    }

    #[cfg(feature = "scene")]
    pub(super) fn set_logging(&self, logging: bool) {
        self.depth.set(self.depth() | if logging { LOGGING } else { 0 });
    }
}
