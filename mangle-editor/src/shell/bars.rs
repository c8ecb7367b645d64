//! The menus along the top, and the status line along the bottom.

use egui::{Align, Button, Layout, MenuBar, Ui};
use mangle_core::log;

use super::Shell;
use super::commands::Command::{self, *};
use crate::hierarchy::add_menu;
use crate::{Editor, Mode};

impl Shell {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui, editor: &mut Editor) {
        MenuBar::new().ui(ui, |ui| {
            ui.menu_button("File", |ui| self.items(ui, editor, &[New, Open, Save, SaveAs, Quit]));
            ui.menu_button("Edit", |ui| {
                self.items(ui, editor, &[Undo, Redo, Duplicate, Delete, SelectAll])
            });
            ui.menu_button("Add", |ui| add_menu(ui, editor, None));
            ui.menu_button("View", |ui| {
                self.items(ui, editor, &[Focus]);
                self.viewport.options(ui);
            });
            ui.add_space((ui.max_rect().center().x - ui.cursor().left() - 130.0).max(0.0));
            for command in [PlayOrStop, Pause, Step] {
                let is_lit = command == PlayOrStop && editor.mode() != Mode::Editing;
                let button = Button::selectable(is_lit, command.label(editor.mode()))
                    .min_size(egui::vec2(64.0, 0.0));
                let button = ui.add_enabled(command.is_possible(editor), button);
                if button.on_hover_text(command.shortcut(ui)).clicked() {
                    self.run(command, editor);
                }
            }
        });
    }

    fn items(&mut self, ui: &mut Ui, editor: &mut Editor, commands: &[Command]) {
        for &command in commands {
            let button =
                Button::new(command.label(editor.mode())).shortcut_text(command.shortcut(ui));
            if ui.add_enabled(command.is_possible(editor), button).clicked() {
                self.run(command, editor);
            }
        }
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui, editor: &mut Editor) {
        if ui.input(|input| input.pointer.any_pressed()) {
            self.notice = None;
        }
        for notice in editor.take_notices() {
            if notice.is_error && self.notice.as_ref() != Some(&notice) {
                log::warn!("{}", notice.text);
            }
            self.notice = Some(notice);
        }
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let rows: usize = editor.registry().row_counts().map(|(_, count)| count).sum();
                ui.weak(format!("objects: {}, rows: {rows}", editor.objects().len()));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let (text, color) = match &self.notice {
                        Some(notice) if notice.is_error => {
                            (&*notice.text, ui.visuals().error_fg_color)
                        }
                        Some(notice) => (&*notice.text, ui.visuals().text_color()),
                        None => (self.viewport.hint(editor), ui.visuals().weak_text_color()),
                    };
                    ui.add(egui::Label::new(egui::RichText::new(text).color(color)).truncate());
                });
            });
        });
    }
}
