//! How far a game is through its init and shutdown stages.

use std::cell::Cell;

use super::stage::Stage;

pub(crate) struct Lifecycle {
    /// The init stages that haven't begun. Loading a save or restoring a snapshot resets this list.
    pub(crate) init_left: &'static [Stage],
    /// The shutdown stages that haven't begun. None runs twice, even after an error.
    pub(crate) shutdown_left: &'static [Stage],
    pub(crate) exit_requested: Cell<bool>,
}

impl Lifecycle {
    pub(crate) fn new() -> Self {
        Self {
            init_left: Stage::INIT,
            shutdown_left: Stage::SHUTDOWN,
            exit_requested: false.into(),
        }
    }
}
