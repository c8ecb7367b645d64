//! How far a game is through its init and shutdown stages.

use std::cell::Cell;

use super::stage::Stage;

pub(crate) struct Lifecycle {
    /// The init stages that haven't begun. Loading a save or restoring a snapshot resets this list.
    pub(crate) init_left: &'static [Stage],
    shutdown_left: &'static [Stage],
    exit_requested: Cell<bool>,
}

impl Lifecycle {
    pub(crate) fn new() -> Self {
        Self {
            init_left: Stage::INIT,
            shutdown_left: Stage::SHUTDOWN,
            exit_requested: false.into(),
        }
    }

    /// Whether the shutdown has yet to begin.
    #[inline]
    pub(crate) fn is_running(&self) -> bool {
        self.shutdown_left.len() == Stage::SHUTDOWN.len()
    }

    #[inline]
    pub(crate) fn request_exit(&self) {
        self.exit_requested.set(true);
    }

    #[inline]
    pub(crate) fn is_exit_requested(&self) -> bool {
        self.exit_requested.get()
    }

    /// Returns whether an exit was requested and the shutdown hadn't begun.
    pub(crate) fn cancel_exit(&self) -> bool {
        self.is_running() && self.exit_requested.take()
    }

    /// Counts the stage as begun, so that it never runs twice, even after an error.
    pub(crate) fn next_shutdown_stage(&mut self) -> Option<Stage> {
        self.shutdown_left.split_off_first().copied()
    }
}
