//! The column of labels, which ends in one place however deep a line is indented.

use egui::{Align, Id, Label, Layout, Sense, Ui};

/// Of the form's width.
const SHARE: f32 = 0.35;

fn end_id() -> Id {
    Id::unique("end of the labels")
}

pub(super) fn begin_form(ui: &Ui) {
    let end = ui.max_rect().left() + ui.max_rect().width() * SHARE;
    ui.data_mut(|data| data.insert_temp(end_id(), end));
}

/// A line with a label, whose widgets start where those of the other lines do.
pub(super) fn labeled<R>(ui: &mut Ui, label: &str, widgets: impl FnOnce(&mut Ui) -> R) -> R {
    let line = ui.horizontal(|ui| {
        ui.add_space(ui.spacing().indent);
        caption(ui, label, Sense::hover());
        widgets(ui)
    });
    line.inner
}

pub(super) fn caption(ui: &mut Ui, label: &str, sense: Sense) -> egui::Response {
    let end: f32 = ui.data(|data| data.get_temp(end_id())).unwrap_or_default();
    let width = (end - ui.cursor().left()).max(48.0);
    let size = egui::vec2(width, ui.spacing().interact_size.y);
    let cell = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(width);
        ui.add(Label::new(label).truncate().sense(sense))
    });
    cell.inner
}
