//! Handles and assets: fields that point at something else.

use egui::{ComboBox, PopupCloseBehavior, TextEdit, Ui};
use mangle_core::prelude::AnyHandle;

use super::scalars::line;
use super::values::Form;
use crate::assets::{DraggedAsset, FileKind, choose_file};
use crate::hierarchy::{DraggedRows, dropped};

/// More than this are found by typing.
const MOST_CHOICES: usize = 100;

impl Form<'_, '_> {
    pub(super) fn handle(
        &mut self,
        ui: &mut Ui,
        handle: &mut AnyHandle,
        wanted: Option<&str>,
    ) -> bool {
        let (old, editor) = (*handle, &mut *self.editor);
        let is_live = editor.registry().contains(old);
        let text = if is_live { editor.label(old) } else { "none".to_owned() };
        let width = (ui.available_width() - 34.0).max(40.0);
        let menu = ComboBox::from_id_salt("handle").selected_text(text).width(width).truncate();
        let menu = menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
            let id = ui.make_persistent_id("search");
            let mut search: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
            ui.add(TextEdit::singleline(&mut search).hint_text("Search"));
            let fits =
                |&row: &AnyHandle| wanted.is_none_or(|wanted| editor.type_name(row) == wanted);
            let labeled =
                editor.objects().iter().copied().filter(fits).map(|row| (row, editor.label(row)));
            let found =
                labeled.filter(|(_, label)| label.to_lowercase().contains(&search.to_lowercase()));
            for (row, label) in [(AnyHandle::default(), "none".to_owned())]
                .into_iter()
                .chain(found.take(MOST_CHOICES))
            {
                if ui.selectable_value(handle, row, label).clicked() {
                    ui.close();
                }
            }
            ui.data_mut(|data| data.insert_temp(id, search));
        });
        if let Some(dragged) = dropped::<DraggedRows>(&menu.response, |it| it.0.len() == 1) {
            *handle = dragged.0[0];
        }
        if is_live && ui.small_button("→").on_hover_text("Select it").clicked() {
            editor.select([old]);
        }
        *handle != old
    }

    pub(super) fn asset(&mut self, ui: &mut Ui, path: &mut String, kind: FileKind) -> bool {
        let old = path.clone();
        ui.menu_button("…", |ui| {
            if let Some(chosen) = choose_file(ui, self.editor, kind) {
                *path = chosen;
            }
        });
        if crate::tools::Language::of(path).is_some() && ui.small_button("Edit").clicked() {
            self.editor.request(crate::editor::Request::EditCode(old.clone()));
        }
        let field = line(ui, ui.make_persistent_id("path"), path, |field| field);
        let fits = |file: &DraggedAsset| kind.accepts(&file.0);
        if let Some(file) = dropped(&field, fits) {
            path.clone_from(&file.0);
        }
        *path != old
    }
}
