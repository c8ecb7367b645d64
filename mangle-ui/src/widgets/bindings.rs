//! The widget that rebinds a game's actions.
