//! The tree of rows, their children and their parts.

mod lines;
mod menus;

use std::collections::HashSet;

use egui::{
    Align2, Color32, Rect, Response, ScrollArea, Sense, StrokeKind, TextEdit, TextStyle, Ui,
};
use mangle_core::prelude::AnyHandle;

use self::lines::{Item, Line, Lines};
pub(crate) use self::menus::{add_menu, row_menu};
use crate::assets::{DraggedAsset, FileKind};
use crate::{Editor, Origin};

/// The rows that are being dragged out of the tree.
pub(crate) struct DraggedRows(pub(crate) Vec<AnyHandle>);

const LINE_HEIGHT: f32 = 19.0;
const INDENT: f32 = 13.0;
const PREFAB: Color32 = Color32::from_rgb(0x7c, 0xb8, 0xff);

#[derive(Default)]
pub(crate) struct Hierarchy {
    search: String,
    lines: Lines,
    /// The key of the selected row, when it was last brought into view.
    revealed: Option<u64>,
    /// The lines that are in view.
    shown: std::ops::Range<usize>,
}

impl Hierarchy {
    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.add_space(4.0);
        let search = ui.add(
            TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY),
        );
        let selected = editor.selected();
        let key = selected.map(|row| editor.key(row));
        let to_reveal = selected.filter(|_| self.revealed != key);
        self.revealed = key;
        to_reveal.into_iter().for_each(|row| self.lines.open_above(row, editor));
        self.lines.refresh(editor, &self.search);

        let mut area = ScrollArea::vertical().auto_shrink(false);
        if let Some(index) = to_reveal.and_then(|row| self.lines.position(row))
            && !self.shown.contains(&index)
        {
            area = area.vertical_scroll_offset(index.saturating_sub(4) as f32 * LINE_HEIGHT);
        } else if search.changed() {
            area = area.vertical_scroll_offset(0.0);
        }
        let selection: HashSet<_> = editor.selection().iter().copied().collect();
        let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
        area.show_rows(ui, LINE_HEIGHT, self.lines.all.len(), |ui, range| {
            self.shown = range.start..range.end.saturating_sub(1);
            for index in range {
                self.line(ui, editor, index, &selection);
            }
        });
        ui.spacing_mut().item_spacing.y = spacing;
    }

    fn line(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        index: usize,
        selection: &HashSet<AnyHandle>,
    ) {
        let line = self.lines.all[index].clone();
        let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), LINE_HEIGHT));
        let response =
            ui.interact(rect, egui::Id::unique(("line", line.key)), Sense::CLICK | Sense::DRAG);
        let is_selected = match &line.item {
            Item::Row(row) => selection.contains(row) && editor.part().is_none(),
            Item::Part { row, path, .. } => {
                editor.selected() == Some(*row) && editor.part() == Some(path)
            }
            Item::Kind { .. } => false,
        };
        let is_branch = line.is_branch(editor) && self.search.is_empty();
        let arrow_end = paint(ui, editor, &line, &response, is_selected, is_branch);
        let is_on_arrow =
            is_branch && response.interact_pointer_pos().is_some_and(|at| at.x < arrow_end);
        match &line.item {
            _ if response.clicked() && is_on_arrow => self.lines.toggle(line.key),
            Item::Kind { .. } if response.clicked() => self.lines.toggle(line.key),
            Item::Part { row, path, .. } if response.clicked() => editor.select_part(*row, path),
            Item::Row(row) => self.respond(&response, editor, *row, is_selected),
            _ => {}
        }
    }

    fn respond(
        &mut self,
        response: &Response,
        editor: &mut Editor,
        row: AnyHandle,
        is_selected: bool,
    ) {
        let modifiers = response.ctx.input(|input| input.modifiers);
        if response.clicked() && modifiers.command {
            editor.toggle_selected(row);
        } else if response.clicked() && modifiers.shift {
            editor.select(
                self.lines.between(editor.selection().first().copied().unwrap_or(row), row),
            );
        } else if response.clicked() || response.secondary_clicked() && !is_selected {
            editor.select([row]);
        }
        if response.double_clicked() {
            editor.request_focus();
        }
        if response.drag_started() {
            let rows = if is_selected { editor.selection().to_vec() } else { vec![row] };
            response.dnd_set_drag_payload(DraggedRows(rows));
        }
        if let Some(dragged) = dropped::<DraggedRows>(response, |it| !it.0.contains(&row)) {
            editor.attempt(|editor| editor.reparent(&dragged.0, Some(row)));
            self.revealed = None;
        } else if let Some(file) =
            dropped::<DraggedAsset>(response, |it| FileKind::of(&it.0) == FileKind::Scene)
        {
            editor.attempt(|editor| editor.add_prefab(&file.0, Some(row)));
        }
        response.context_menu(|ui| {
            ui.menu_button("Add a child", |ui| add_menu(ui, editor, Some(row)));
            row_menu(ui, editor);
        });
    }
}

/// Marks a widget while something that it takes is dragged over it, and gives that when it is let go.
pub(crate) fn dropped<T: Send + Sync + 'static>(
    response: &Response,
    is_taken: impl FnOnce(&T) -> bool,
) -> Option<std::sync::Arc<T>> {
    response.dnd_hover_payload::<T>().filter(|payload| is_taken(payload))?;
    let painter = response.ctx.layer_painter(response.layer_id);
    painter.rect_stroke(response.rect, 2.0, (1.5, PREFAB), StrokeKind::Inside);
    response.dnd_release_payload()
}

/// Gives where its arrow ends.
fn paint(
    ui: &Ui,
    editor: &mut Editor,
    line: &Line,
    response: &Response,
    is_selected: bool,
    is_branch: bool,
) -> f32 {
    let (painter, visuals, rect) = (ui.painter_at(response.rect), ui.visuals(), response.rect);
    if is_selected || response.hovered() {
        let fill = if is_selected {
            visuals.selection.bg_fill
        } else {
            visuals.widgets.inactive.weak_bg_fill
        };
        painter.rect_filled(rect, 2.0, fill);
    }
    let (plain, weak) = (visuals.widgets.inactive.text_color(), visuals.weak_text_color());
    let (label, note, color) = match &line.item {
        Item::Row(row) if editor.holder() == Some(*row) => {
            (editor.file_name().to_owned(), String::new(), plain)
        }
        Item::Row(row) => {
            let note = editor.name(*row).map(|_| editor.type_name(*row)).unwrap_or_default();
            let color = match editor.origin(*row) {
                Origin::Scene => plain,
                Origin::Prefab(_) => PREFAB,
                Origin::Game => weak,
            };
            (editor.label(*row), note, color)
        }
        Item::Part { label, shape, .. } => (format!(".{label}"), shape.to_string(), weak),
        Item::Kind { shape, count } => (shape.to_string(), format!("× {count}"), weak),
    };
    let write = |left: f32, text: &str, color| -> Rect {
        let font = TextStyle::Body.resolve(ui.style());
        painter.text(egui::pos2(left, rect.center().y), Align2::LEFT_CENTER, text, font, color)
    };
    let left = rect.left() + 3.0 + INDENT * line.depth as f32;
    if is_branch {
        write(left, if line.is_open { "▾" } else { "▸" }, plain);
    }
    write(write(left + INDENT, &label, color).right() + 6.0, &note, weak);
    left + INDENT
}
