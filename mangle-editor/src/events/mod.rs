//! The log of events.

use crate::Editor;

#[derive(Default)]
pub(crate) struct Events;

impl Events {
    pub(crate) fn show(&mut self, _ui: &mut egui::Ui, _editor: &mut Editor) {}
}
