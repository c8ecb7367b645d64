//! One system: the types that it matches, the fields that it binds, how it runs, and its near misses.

use egui::{RichText, Ui};
use mangle_core::AnyRegistry;
use mangle_core::inspect::{Binding, MatchReport, Source, SystemReport};

use crate::Editor;

pub(super) fn when(system: &SystemReport) -> String {
    match system.stage() {
        Some(stage) => format!("{stage:?}"),
        None => format!("on {}", system.event().as_deref().unwrap_or("an event")),
    }
}

pub(super) fn bindings(ui: &mut Ui, bindings: &[Binding]) {
    let text = |bound: &Binding| format!("{}{bound}", if bound.writes { "mut " } else { "" });
    let is_bound = |bound: &&Binding| {
        bound.field.is_some() || !matches!(bound.source, Source::Match | Source::Owner)
    };
    let texts: Vec<_> = bindings.iter().filter(is_bound).map(text).collect();
    if !texts.is_empty() {
        note(ui, &texts.join(", "));
    }
}

/// The numbers of the systems, with the game's own before its plugins'.
pub(super) fn own_first(registry: &AnyRegistry) -> Vec<usize> {
    let schemas: Vec<_> = registry.systems().map(|system| system.schema()).zip(0..).collect();
    schemas.chunk_by(|a, b| a.0 == b.0).rev().flatten().map(|&(_, number)| number).collect()
}

pub(super) fn reasons(ui: &mut Ui, fit: &MatchReport) {
    note(ui, &Vec::from_iter(fit.mismatches.iter().map(ToString::to_string)).join(", and "));
}

fn note(ui: &mut Ui, text: &str) {
    ui.horizontal(|ui| {
        ui.add_space(12.0);
        ui.add(egui::Label::new(RichText::new(text).weak()).wrap());
    });
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, index: usize) {
    let Some(system) = editor.registry().systems().nth(index) else { return };
    let mut selection = None;
    ui.horizontal_wrapped(|ui| {
        ui.strong(system.name());
        ui.weak(format!("{}, from {}", when(&system), system.schema()));
        if !system.runs_once() && ui.small_button("Select its matches").clicked() {
            selection = Some(Vec::from_iter(system.matches().map(|found| found.row())));
        }
    });
    if system.is_held_back() {
        ui.label("A when condition holds it back at present.");
    }
    for (title, bound) in
        [("Extra data", Vec::from_iter(system.extras())), ("Owners", system.owners().collect())]
    {
        if !bound.is_empty() {
            ui.label(title);
            bindings(ui, &bound);
        }
    }
    let name = |fit: &MatchReport| {
        format!("{}{}", fit.shape, if fit.shape.is_row() { "" } else { " (owned)" })
    };
    let (matches, mut misses): (Vec<_>, Vec<_>) =
        system.match_reports().partition(MatchReport::matches);
    for fit in matches {
        ui.label(format!("Matches {}", name(&fit)));
        bindings(ui, &fit.bindings);
    }
    for (query, fits) in system.queries() {
        if fits.is_empty() {
            ui.label(format!("Query {query} matches nothing"));
        }
        for fit in fits {
            ui.label(format!("Query {query} matches {}", name(&fit)));
            bindings(ui, &fit.bindings);
        }
    }
    for (shape, ways) in system.ways() {
        ui.label(format!("Runs on {shape}"));
        note(ui, &ways.to_string().replace('`', ""));
    }
    misses.retain(|fit| fit.mismatches.len() == 1);
    if !misses.is_empty() {
        ui.collapsing(format!("Misses by one field ({})", misses.len()), |ui| {
            for fit in misses {
                ui.label(name(&fit));
                reasons(ui, &fit);
            }
        });
    }
    selection.into_iter().for_each(|rows| editor.select(rows));
}
