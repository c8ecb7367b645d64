//! Runs egui on the game's window.

use crate::Editor;

#[derive(Default)]
pub(crate) struct Host;

impl Host {
    pub(crate) fn frame(&mut self, _editor: &mut Editor) {}
}
