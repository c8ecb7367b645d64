//! The selected row or part as systems see it: its flags, what matches it, and what doesn't.

use egui::{CollapsingHeader, Grid, Label, Ui};
use mangle_core::inspect::{FieldReport, Flag, MatchReport, SystemReport};

use super::details::{bindings, own_first, reasons, when};
use crate::Editor;

/// Gives the number of a system that was clicked.
pub(crate) fn show_matches(ui: &mut Ui, editor: &Editor) -> Option<usize> {
    let (registry, path) = (editor.registry(), editor.part().unwrap_or_default());
    let Some(structure) = editor.selected().and_then(|row| registry.inspect_part(row, path)) else {
        ui.weak("Select a row or a part, to see which systems match it.");
        return None;
    };
    ui.horizontal_wrapped(|ui| {
        ui.heading(structure.shape().to_string());
        ui.weak(path);
        ui.weak(if structure.is_transient() { "transient" } else { "" });
    });
    CollapsingHeader::new("Fields and flags").default_open(true).show(ui, |ui| {
        let width = (ui.available_width() - 20.0) / 3.0;
        Grid::new("flags").min_col_width(width).max_col_width(width).show(ui, |ui| {
            structure.fields().for_each(|field| flags(ui, &field));
        });
    });
    let numbers =
        registry.systems().enumerate().filter(|(_, system)| !system.runs_once()).map(|it| it.0);
    let mut fits: Vec<_> = numbers.zip(structure.match_reports()).collect();
    let order = own_first(registry);
    fits.sort_by_cached_key(|(number, _)| order.iter().position(|it| it == number));
    let mut clicked = None;
    for (title, distances) in
        [("Matched by", 0..=0), ("Missed by one field", 1..=1), ("Missed by more", 2..=usize::MAX)]
    {
        let these: Vec<_> =
            fits.iter().filter(|(_, (_, fit))| distances.contains(&fit.mismatches.len())).collect();
        let header = CollapsingHeader::new(format!("{title} ({})", these.len())).id_salt(title);
        header.default_open(distances.contains(&0)).show(ui, |ui| {
            for (number, (system, fit)) in these {
                clicked = clicked.or(system_fit(ui, system, fit).then_some(*number));
            }
        });
    }
    clicked
}

fn flags(ui: &mut Ui, report: &FieldReport) {
    let flag = match report.flag {
        Flag::Own => "own",
        Flag::Alias => "alias",
        _ => "leaf",
    };
    let composed = report.composed_in.map(|owner| format!(", from {owner}")).unwrap_or_default();
    let state = report.is_some.map_or("", |is_some| if is_some { ", Some" } else { ", None" });
    ui.add(Label::new(report.field.name()).truncate());
    ui.add(Label::new(report.matches_as.as_deref().unwrap_or("—")).truncate());
    ui.add(Label::new(egui::RichText::new(format!("{flag}{composed}{state}")).weak()).truncate());
    ui.end_row();
}

/// Gives whether its name was clicked.
fn system_fit(ui: &mut Ui, system: &SystemReport, fit: &MatchReport) -> bool {
    let line = ui.horizontal_wrapped(|ui| {
        let is_clicked = ui.link(system.name()).clicked();
        ui.weak(when(system) + if system.is_held_back() { ", held back" } else { "" });
        is_clicked
    });
    if fit.matches() {
        bindings(ui, &fit.bindings)
    } else {
        reasons(ui, fit)
    }
    line.inner
}
