//! Editing scripts, with their mistakes shown where they are.

mod document;
mod highlight;

use std::collections::BTreeMap;

use egui::{Align2, Color32, Key, Rect, ScrollArea, TextEdit, TextStyle, Ui};
use mangle_script::{Script, ScriptFailed};
use serde::{Deserialize, Serialize};

use self::document::{Document, DocumentHandover};
use super::selected;
use crate::Editor;
use crate::assets::{FileKind, choose_file};

#[derive(Default)]
pub(crate) struct ScriptEditor {
    open: BTreeMap<String, Document>,
    shown: Option<String>,
    new_name: String,
}

/// The open scripts, for the next build.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ScriptsHandover {
    open: Vec<(String, DocumentHandover)>,
    shown: Option<String>,
}

impl ScriptEditor {
    pub(crate) fn hand_over(&self) -> ScriptsHandover {
        let open = self.open.iter().map(|(path, document)| (path.clone(), document.hand_over()));
        ScriptsHandover { open: open.collect(), shown: self.shown.clone() }
    }

    pub(crate) fn take_over(&mut self, handover: ScriptsHandover, editor: &Editor) {
        for (path, document) in handover.open {
            self.open.insert(path.clone(), Document::take_over(document, &path, editor));
        }
        self.shown = handover.shown;
    }

    pub(crate) fn open(&mut self, path: &str, editor: &mut Editor) {
        if !self.open.get(path).is_some_and(Document::is_modified) {
            let Some(document) = editor.report(Document::read(path, editor)) else { return };
            self.open.insert(path.to_owned(), document);
            editor.mention_rescue(path);
        }
        self.shown = Some(path.to_owned());
    }

    pub(crate) fn abandon(&mut self) {
        self.open.values_mut().for_each(Document::abandon);
    }

    pub(crate) fn is_modified(&self) -> bool {
        self.open.values().any(Document::is_modified)
    }

    pub(crate) fn save(&mut self, editor: &mut Editor) -> bool {
        let mut modified = self.open.iter_mut().filter(|(_, document)| document.is_modified());
        let saved = modified.try_for_each(|(path, document)| document.save(path, editor));
        editor.report(saved).is_some()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.horizontal(|ui| self.bar(ui, editor));
        let Some((path, document)) =
            self.shown.as_ref().and_then(|path| Some((path, self.open.get_mut(path)?)))
        else {
            return;
        };
        if editor.is_looking_at_files() {
            document.follow_file(path, editor);
        }
        let mistake = document.mistake(path, editor);
        if let Some(mistake) = &mistake {
            let text = egui::RichText::new(mistake.to_string()).color(ui.visuals().error_fg_color);
            let bar = egui::Panel::bottom("mistake").frame(egui::Frame::NONE.inner_margin(2));
            bar.show(ui, |ui| ui.add(egui::Label::new(text).truncate()));
        }
        ScrollArea::both().id_salt(path).auto_shrink(false).show(ui, |ui| {
            ui.horizontal_top(|ui| code(ui, path, &mut document.text, mistake.as_ref()));
        });
    }

    fn bar(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let mut chosen = ui
            .menu_button("Open a script", |ui| choose_file(ui, editor, FileKind::Script))
            .inner
            .flatten();
        let field = ui.add(
            TextEdit::singleline(&mut self.new_name)
                .hint_text("or name a new one")
                .desired_width(150.0),
        );
        if field.lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && !self.new_name.trim().is_empty()
        {
            let path =
                chosen.insert(FileKind::Script.complete(&std::mem::take(&mut self.new_name)));
            if editor.assets().read(path).is_err() {
                self.open.entry(path.clone()).or_insert_with(|| Document::new(path, editor));
            }
        }
        for (path, document) in &self.open {
            let label = format!("{path}{}", if document.is_modified() { "*" } else { "" });
            if ui.selectable_label(self.shown.as_ref() == Some(path), label).clicked() {
                chosen = Some(path.clone());
            }
        }
        if let Some((_, path)) = selected(editor, |script: &Script| script.file().path().to_owned())
            && !self.open.contains_key(&path)
            && ui.button(format!("Open {path}")).clicked()
        {
            chosen = Some(path);
        }
        chosen.into_iter().for_each(|path| self.open(&path, editor));
    }
}

/// The text, with the numbers of its lines, and a mistake on its own line.
fn code(ui: &mut Ui, path: &str, text: &mut String, mistake: Option<&ScriptFailed>) {
    let (font, wrong) = (TextStyle::Monospace.resolve(ui.style()), ui.visuals().error_fg_color);
    ui.add_space(34.0);
    let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| {
        ui.painter().layout_job(highlight::job(text.as_str(), &font))
    };
    let field = TextEdit::multiline(text)
        .code_editor()
        .desired_width(f32::INFINITY)
        .min_size(ui.available_size());
    // With an id of its own, it keeps the focus as the line about a mistake comes and goes.
    let shown = field.id(egui::Id::unique(("script", path))).layouter(&mut layouter).show(ui);
    let last = shown.galley.rows.len();
    for (number, row) in (1..).zip(&shown.galley.rows) {
        let rect = row.rect().translate(shown.galley_pos.to_vec2());
        let mistake = mistake.filter(|it| it.line.is_some_and(|line| line.min(last) == number));
        if !ui.clip_rect().y_range().intersects(rect.y_range()) {
            continue;
        }
        let color = if mistake.is_some() { wrong } else { Color32::from_gray(110) };
        ui.painter().text(
            rect.left_top() - egui::vec2(10.0, 0.0),
            Align2::RIGHT_TOP,
            number,
            font.clone(),
            color,
        );
        if let Some(mistake) = mistake {
            let line = Rect::from_x_y_ranges(rect.left()..=ui.clip_rect().right(), rect.y_range());
            ui.painter().rect_filled(line, 0.0, wrong.gamma_multiply(0.12));
            let left =
                rect.left() + row.x_offset(mistake.column.unwrap_or(1).saturating_sub(1).into());
            ui.painter().hline(left..=rect.right().max(left + 8.0), rect.bottom(), (1.5, wrong));
            let message = mistake.message.lines().next().unwrap_or_default();
            ui.painter().text(
                rect.right_top() + egui::vec2(20.0, 0.0),
                Align2::LEFT_TOP,
                message,
                font.clone(),
                wrong,
            );
        }
    }
}
