//! The settings that a player turns on and off, and that no save holds.

use mangle_core::prelude::*;

use crate::overlay::Overlay;
use crate::window::Window;

const FROZEN: &str = "frozen";

/// Calls `visit` with the name of each switch and its value, which `visit` may change.
fn each(game: &mut AnyRegistry, mut visit: impl FnMut(&str, &mut bool)) {
    if let Some(Window { settings, .. }) = game.extra_of_mut() {
        visit("fullscreen", &mut settings.fullscreen);
        visit("cursor-visible", &mut settings.cursor_visible);
        visit("cursor-captured", &mut settings.cursor_captured);
    }
    if let Some(Overlay { visible, .. }) = game.extra_of_mut() {
        visit("overlay", visible);
    }
}

/// The names of the switches that are on. A tool that freezes the game carries that itself.
pub(super) fn read(game: &mut AnyRegistry, has_tool: bool) -> Vec<String> {
    let mut names = Vec::from_iter((game.is_frozen() && !has_tool).then(|| FROZEN.to_owned()));
    each(game, |name, is_on| names.extend(is_on.then(|| name.to_owned())));
    names
}

/// A game that starts afresh keeps its own cursor and isn't frozen, since its state decides those.
pub(super) fn write(game: &mut AnyRegistry, names: &[String], has_loaded: bool, has_tool: bool) {
    let is_listed = |name: &str| names.iter().any(|listed| listed == name);
    each(game, |name, is_on| {
        if has_loaded || !name.starts_with("cursor") {
            *is_on = is_listed(name);
        }
    });
    if has_loaded && !has_tool {
        game.set_frozen(is_listed(FROZEN));
    }
}
