//! Which systems match what, and what they cost.

use crate::Editor;

#[derive(Default)]
pub(crate) struct Matches;

impl Matches {
    pub(crate) fn show(&mut self, _ui: &mut egui::Ui, _editor: &mut Editor) {}
}

#[derive(Default)]
pub(crate) struct Systems;

impl Systems {
    pub(crate) fn show(&mut self, _ui: &mut egui::Ui, _editor: &mut Editor) {}
}
