//! Editing scripts and shaders, with their mistakes shown where they are.

mod document;
mod highlight;
mod language;
pub(super) mod mistakes;

use std::collections::BTreeMap;

use egui::{Align2, Color32, Key, Rect, ScrollArea, TextEdit, TextStyle, Ui};
use serde::{Deserialize, Serialize};

use self::document::{Document, DocumentHandover};
pub(crate) use self::language::Language;
use self::mistakes::Mistake;
use crate::Editor;
use crate::assets::choose_file;

#[derive(Default)]
pub(crate) struct CodeEditor {
    open: BTreeMap<String, Document>,
    /// At most one path for each language, the latest last.
    shown: Vec<String>,
    new_name: String,
}

/// The open files, for the next build.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct CodeHandover {
    open: Vec<(String, DocumentHandover)>,
    shown: Option<String>,
}

impl CodeEditor {
    pub(crate) fn hand_over(&self) -> CodeHandover {
        let open = self.open.iter().map(|(path, document)| (path.clone(), document.hand_over()));
        CodeHandover { open: open.collect(), shown: self.shown.last().cloned() }
    }

    pub(crate) fn take_over(&mut self, handover: CodeHandover, editor: &Editor) {
        for (path, document) in handover.open {
            self.open.insert(path.clone(), Document::take_over(document, &path, editor));
        }
        self.shown = Vec::from_iter(handover.shown);
    }

    pub(crate) fn open(&mut self, path: &str, editor: &mut Editor) {
        if !self.open.get(path).is_some_and(Document::is_modified) {
            let Some(document) = editor.report(Document::read(path, editor)) else { return };
            self.open.insert(path.to_owned(), document);
            editor.mention_rescue(path);
        }
        self.shown.retain(|shown| Language::of(shown) != Language::of(path));
        self.shown.push(path.to_owned());
    }

    pub(crate) fn abandon(&mut self) {
        self.open.values_mut().for_each(Document::abandon);
    }

    /// The path of a file that has unsaved edits.
    pub(crate) fn first_modified(&self) -> Option<&str> {
        self.open.iter().find(|(_, document)| document.is_modified()).map(|(path, _)| &**path)
    }

    /// Saves the modified files. Shows the error and returns `false` if one can't be saved.
    pub(crate) fn save(&mut self, editor: &mut Editor) -> bool {
        let mut modified = self.open.iter_mut().filter(|(_, document)| document.is_modified());
        let saved = modified.try_for_each(|(path, document)| document.save(path, editor));
        editor.report(saved).is_some()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor, language: Language) {
        ui.horizontal(|ui| self.bar(ui, editor, language));
        let shown = self.shown.iter().find(|path| Language::of(path) == Some(language));
        let Some((path, document)) = shown.and_then(|path| Some((path, self.open.get_mut(path)?)))
        else {
            return;
        };
        if editor.is_looking_at_files() {
            document.follow_file(path, editor);
        }
        let mistakes = document.mistakes(path, editor);
        if let Some(mistake) = mistakes.first() {
            let text = egui::RichText::new(&mistake.report).color(ui.visuals().error_fg_color);
            let bar = egui::Panel::bottom("mistake").frame(egui::Frame::NONE.inner_margin(2));
            bar.show(ui, |ui| ui.add(egui::Label::new(text).truncate()));
        }
        ScrollArea::both().id_salt(path).auto_shrink(false).show(ui, |ui| {
            ui.horizontal_top(|ui| code(ui, path, language, &mut document.text, &mistakes));
        });
    }

    fn bar(&mut self, ui: &mut Ui, editor: &mut Editor, language: Language) {
        let kind = language.file_kind();
        let mut chosen = ui
            .menu_button(format!("Open a {}", format!("{kind:?}").to_lowercase()), |ui| {
                choose_file(ui, editor, kind)
            })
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
            let mut path = kind.complete(&std::mem::take(&mut self.new_name));
            // The extension decides the language, so a name such as `water.v2` still needs one.
            if Language::of(&path) != Some(language) {
                path = format!("{path}.{}", kind.extension());
            }
            let path = chosen.insert(path);
            if editor.assets().read(path).is_err() {
                self.open
                    .entry(path.clone())
                    .or_insert_with(|| Document::new(path, language, editor));
            }
        }
        for (path, document) in self.open.iter().filter(|it| Language::of(it.0) == Some(language)) {
            let label = format!("{path}{}", if document.is_modified() { "*" } else { "" });
            if ui.selectable_label(self.shown.contains(path), label).clicked() {
                chosen = Some(path.clone());
            }
        }
        #[cfg(feature = "script")]
        if language == Language::Rhai
            && let Some((_, path)) =
                super::selected(editor, |it: &mangle_script::Script| it.file().path().to_owned())
            && !self.open.contains_key(&path)
            && ui.button(format!("Open {path}")).clicked()
        {
            chosen = Some(path);
        }
        chosen.into_iter().for_each(|path| self.open(&path, editor));
    }
}

/// The text, with the numbers of its lines, and each mistake on its own line.
fn code(ui: &mut Ui, path: &str, language: Language, text: &mut String, mistakes: &[Mistake]) {
    let (font, wrong) = (TextStyle::Monospace.resolve(ui.style()), ui.visuals().error_fg_color);
    ui.add_space(34.0);
    let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| {
        ui.painter().layout_job(highlight::job(text.as_str(), language, &font))
    };
    let field = TextEdit::multiline(text)
        .code_editor()
        .desired_width(f32::INFINITY)
        .min_size(ui.available_size());
    // With an id of its own, it keeps the focus as the line about a mistake comes and goes.
    let shown = field.id(egui::Id::unique(("code", path))).layouter(&mut layouter).show(ui);
    let last = shown.galley.rows.len();
    for (number, row) in (1..).zip(&shown.galley.rows) {
        let rect = row.rect().translate(shown.galley_pos.to_vec2());
        let mistake =
            mistakes.iter().find(|it| it.line.is_some_and(|line| line.min(last) == number));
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
            let message = mistake.cause.lines().next().unwrap_or_default();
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
