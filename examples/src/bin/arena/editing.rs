//! All that the game does for the editor.

use mangle_editor::{EditorPlugin, PlayStarted};

use crate::prelude::*;

#[derive(Schema)]
#[mangle(plugins(EditorPlugin), systems(skip_the_title))]
pub struct Editing;

#[system]
fn skip_the_title(#[event] _: &PlayStarted, mut cx: Context<Editing>) {
    cx.post(NewGame);
}
