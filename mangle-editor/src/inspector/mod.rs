//! The fields of the selection.

use crate::Editor;

#[derive(Default)]
pub(crate) struct Inspector;

impl Inspector {
    pub(crate) fn show(&mut self, _ui: &mut egui::Ui, _editor: &mut Editor) {}
}
