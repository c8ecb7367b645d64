//! The events by which the app talks to the editor, as across a restart of `cargo mangle watch`.

use std::sync::{Arc, OnceLock};

/// Sent after the game has been saved, and just before the program ends. A receiver may set the
/// cell to one line of text.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Restarting(pub Arc<OnceLock<String>>);

impl Restarting {
    /// False in a shipped game. A receiver tests this, so that its code is left out there.
    pub const IS_POSSIBLE: bool = cfg!(debug_assertions);
}

/// Sent before the first frame of the next build, if a receiver of [`Restarting`] left a text.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Restarted {
    pub text: String,
    /// Whether the game's own state has been carried over.
    pub has_loaded: bool,
}

/// Sent before the player's settings file is opened. An open editor sets the cell, and the file is
/// then left alone.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct OpeningSettings(pub Arc<OnceLock<()>>);
