//! The questions that are asked before a file is opened or written, or work is lost.

use egui::{Key, Modal, ScrollArea, TextEdit, Ui};

use super::Shell;
use crate::Editor;
use crate::assets::FileKind;

/// What would lose unsaved work.
#[derive(Clone)]
pub(super) enum Leaving {
    New,
    Open(String),
    Quit,
}

pub(super) enum Dialog {
    /// It holds what has been typed.
    Open(String),
    SaveAs(String, Option<Leaving>),
    Overwrite(String, Option<Leaving>),
    Unsaved(Leaving),
    Conflict,
}

impl Shell {
    pub(super) fn leave(&mut self, leaving: Leaving, editor: &mut Editor) {
        if editor.has_unsaved_work()
            || matches!(leaving, Leaving::Quit) && self.tools.code.first_modified().is_some()
        {
            self.dialog = Some(Dialog::Unsaved(leaving));
        } else {
            self.go(leaving, editor);
        }
    }

    pub(super) fn go(&mut self, leaving: Leaving, editor: &mut Editor) {
        match leaving {
            Leaving::New => editor.attempt(Editor::new_scene),
            Leaving::Open(path) => editor.attempt(|editor| editor.open(&path)),
            Leaving::Quit => {
                self.tools.code.abandon();
                editor.quit();
            }
        }
    }

    pub(super) fn ask_for_path(&mut self, then: Option<Leaving>, editor: &Editor) {
        self.dialog = Some(Dialog::SaveAs(editor.path().unwrap_or_default().to_owned(), then));
    }

    pub(super) fn show_dialog(&mut self, ui: &Ui, editor: &mut Editor) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let modal =
            Modal::new(egui::Id::unique(std::mem::discriminant(&dialog))).show(ui.ctx(), |ui| {
                ui.set_width(380.0);
                self.ask(&mut dialog, ui, editor).is_some()
            });
        if !modal.inner && !modal.should_close() {
            self.dialog = Some(dialog);
        }
    }

    /// Gives `None` until it has been answered.
    fn ask(&mut self, dialog: &mut Dialog, ui: &mut Ui, editor: &mut Editor) -> Option<()> {
        match dialog {
            Dialog::Open(typed) => {
                if let Some(path) = choose_scene(ui, editor, "Open", typed)? {
                    self.leave(Leaving::Open(path), editor);
                }
            }
            Dialog::SaveAs(typed, then) => {
                let Some(path) = choose_scene(ui, editor, "Save", typed)? else { return Some(()) };
                if editor.path() == Some(&path) {
                    self.save(then.take(), editor);
                } else if editor.assets().read(&path).is_ok() {
                    self.dialog = Some(Dialog::Overwrite(path, then.take()));
                } else {
                    self.after_saving(editor.save_as(&path), then.take(), editor);
                }
            }
            Dialog::Overwrite(path, then) => {
                if question(ui, &format!("{path} is there already."), &["Replace it", "Cancel"])?
                    == 0
                {
                    self.after_saving(editor.save_as(path), then.take(), editor);
                }
            }
            Dialog::Unsaved(leaving) => {
                let what = self.tools.code.first_modified().filter(|_| !editor.has_unsaved_work());
                let what = what.unwrap_or(editor.file_name());
                match question(
                    ui,
                    &format!("{what} has unsaved edits."),
                    &["Save", "Discard", "Cancel"],
                )? {
                    0 => self.save(Some(leaving.clone()), editor),
                    1 => self.go(leaving.clone(), editor),
                    _ => {}
                }
            }
            Dialog::Conflict => {
                let path = editor.file_name().to_owned();
                let text = format!(
                    "{path} has been changed by another program, and has unsaved edits here."
                );
                match question(ui, &text, &["Load theirs", "Save mine over it", "Decide later"])? {
                    0 => editor.attempt(|editor| editor.open(&path)),
                    1 => self.after_saving(editor.save_as(&path), None, editor),
                    _ => {}
                }
            }
        }
        Some(())
    }
}

fn question(ui: &mut Ui, text: &str, answers: &[&str]) -> Option<usize> {
    ui.label(text);
    ui.add_space(8.0);
    buttons(ui, answers)
}

fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    let clicks =
        ui.horizontal(|ui| Vec::from_iter(labels.iter().map(|&label| ui.button(label).clicked())));
    clicks.inner.iter().position(|&is_clicked| is_clicked)
}

/// Gives `None` until it has been answered, and then a path unless it was cancelled.
fn choose_scene(
    ui: &mut Ui,
    editor: &mut Editor,
    verb: &str,
    typed: &mut String,
) -> Option<Option<String>> {
    ui.heading(format!("{verb} a scene"));
    let field = TextEdit::singleline(typed)
        .hint_text("a path among the assets")
        .desired_width(f32::INFINITY);
    let field = ui.add(field);
    let mut is_chosen = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    ScrollArea::vertical().max_height(200.0).min_scrolled_height(200.0).auto_shrink(false).show(
        ui,
        |ui| {
            for path in editor.files().iter().filter(|path| FileKind::of(path) == FileKind::Scene) {
                let line = ui.selectable_label(path == typed, path);
                if line.clicked() {
                    typed.clone_from(path);
                }
                is_chosen |= line.double_clicked();
            }
        },
    );
    match buttons(ui, &[verb, "Cancel"]).or(is_chosen.then_some(0))? {
        0 if typed.trim().is_empty() => None,
        0 => Some(Some(FileKind::Scene.complete(typed))),
        _ => Some(None),
    }
}
