//! All that the game does for the editor.

use mangle_editor::{EditorPlugin, PlayStarted};

use crate::prelude::*;
use crate::session::Sweep;

#[derive(Schema)]
#[mangle(plugins(EditorPlugin), systems(clear_the_field, skip_the_title))]
pub struct Editing;

/// The ships of the title would hide the level.
#[system(stage = PostInit)]
fn clear_the_field(mut cx: Context<Editing>) {
    if cx.is_frozen() {
        cx.post(Sweep);
    }
}

#[system]
fn skip_the_title(#[event] _: &PlayStarted, mut cx: Context<Editing>) {
    cx.post(NewGame);
}
