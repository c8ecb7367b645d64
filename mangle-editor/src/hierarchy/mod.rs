//! The tree of rows and their parts.

use crate::Editor;

#[derive(Default)]
pub(crate) struct Hierarchy;

impl Hierarchy {
    pub(crate) fn show(&mut self, _ui: &mut egui::Ui, _editor: &mut Editor) {}
}
