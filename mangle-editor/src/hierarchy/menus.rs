//! The menus that add and change objects, in the tree and elsewhere.

use egui::{Align, Layout, Ui};
use mangle_core::prelude::AnyHandle;

use crate::Editor;
use crate::assets::{FileKind, choose_file};

const MOST_LINES: usize = 16;
const COLUMN_WIDTH: f32 = 120.0;

pub(crate) fn add_menu(ui: &mut Ui, editor: &mut Editor, parent: Option<AnyHandle>) {
    ui.set_min_width(COLUMN_WIDTH);
    ui.menu_button("Prefab", |ui| {
        if let Some(path) = choose_file(ui, editor, FileKind::Scene) {
            editor.attempt(|editor| editor.add_prefab(&path, parent));
        }
    });
    ui.separator();
    let types = editor.creatable_types();
    if types.is_empty() {
        ui.weak("Derive Deserialize for a type, and it is listed here.");
    }
    let lines = types.len().div_ceil(types.len().div_ceil(MOST_LINES).max(1)).max(1);
    ui.horizontal_top(|ui| {
        for column in types.chunks(lines) {
            let size = egui::vec2(COLUMN_WIDTH, 0.0);
            ui.allocate_ui_with_layout(size, Layout::top_down_justified(Align::LEFT), |ui| {
                for name in column {
                    if ui.button(name).clicked() {
                        editor.attempt(|editor| editor.create(name, parent).map(drop));
                    }
                }
            });
        }
    });
}

/// For the selection.
pub(crate) fn row_menu(ui: &mut Ui, editor: &mut Editor) {
    let rows = editor.selection().to_vec();
    if ui.button("Duplicate").clicked() {
        editor.attempt(|editor| editor.duplicate(&rows));
    }
    if ui.button("Delete").clicked() {
        editor.attempt(|editor| editor.delete(&rows));
    }
    if ui.button("Take from its parent").clicked() {
        editor.attempt(|editor| editor.reparent(&rows, None));
    }
}
