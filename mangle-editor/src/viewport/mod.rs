//! The view of the world.

use crate::Editor;
use crate::tools::Tools;

#[derive(Default)]
pub(crate) struct Viewport;

impl Viewport {
    pub(crate) fn show(&mut self, _ui: &mut egui::Ui, _editor: &mut Editor, _tools: &mut Tools) {}
}
