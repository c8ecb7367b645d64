//! The menus that add and change objects, in the tree and elsewhere.

use egui::{ScrollArea, Ui};
use mangle_core::prelude::AnyHandle;

use crate::Editor;
use crate::assets::{FileKind, choose_file};

pub(crate) fn add_menu(ui: &mut Ui, editor: &mut Editor, parent: Option<AnyHandle>) {
    ui.set_min_width(140.0);
    ui.menu_button("Prefab", |ui| {
        if let Some(path) = choose_file(ui, editor, FileKind::Scene) {
            editor.attempt(|editor| editor.add_prefab(&path, parent));
        }
    });
    ui.separator();
    let types = editor.creatable_types();
    if types.is_empty() {
        ui.weak("Derive `Deserialize` for a type, and it is listed here.");
    }
    ScrollArea::vertical().max_height(480.0).show(ui, |ui| {
        for name in types.iter() {
            if ui.button(name).clicked() {
                editor.attempt(|editor| editor.create(name, parent).map(drop));
            }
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
