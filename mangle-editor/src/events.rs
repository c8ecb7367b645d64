//! The log of events.

use std::collections::HashSet;

use egui::{Label, Panel, RichText, ScrollArea, Ui};
use mangle_core::inspect::{EventLog, LoggedEvent};

use crate::{Editor, Mode};

/// After this many frames in a row, a kind of event is muted.
const CONSTANT: u64 = 10;

/// The engine sends these in every frame, so they are muted at once.
const ROUTINE: [&str; 2] = ["InputArriving", "InputOffered"];

#[derive(Default)]
pub(crate) struct Events {
    is_for_selection: bool,
    was_editing: bool,
    /// The kinds that have been muted unasked, which happens only once to each.
    hushed: HashSet<usize>,
}

impl Events {
    /// The log is kept whether or not it is shown, and each play starts it afresh.
    pub(crate) fn follow(&mut self, editor: &mut Editor) {
        let is_editing = editor.mode() == Mode::Editing;
        let registry = editor.registry_mut();
        if std::mem::replace(&mut self.was_editing, is_editing) && !is_editing {
            registry.event_log_mut().clear();
        }
        registry.set_logging_events(!is_editing);
        self.hush(registry.event_log_mut());
    }

    /// An event that comes in every frame would bury all others.
    fn hush(&mut self, log: &mut EventLog) {
        let Some(now) = log.events().next_back().map(|event| event.frame) else { return };
        let recent = log.events().rev().take_while(|event| event.frame + CONSTANT > now);
        let mut frames = vec![HashSet::new(); log.kinds().len()];
        recent.for_each(|event| _ = frames[event.kind].insert(event.frame));
        for (kind, frames) in frames.iter().enumerate() {
            let is_routine = ROUTINE.contains(&&*log.kinds()[kind].name);
            if (is_routine || frames.len() as u64 == CONSTANT) && self.hushed.insert(kind) {
                log.set_muted(kind, true);
            }
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        Panel::left("kinds").default_size(190.0).frame(egui::Frame::NONE).show(ui, |ui| {
            let log = editor.registry_mut().event_log_mut();
            ui.horizontal(|ui| {
                ui.checkbox(&mut self.is_for_selection, "To the selection");
                if ui.button("Clear").clicked() {
                    log.clear();
                }
            });
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| kinds(ui, log));
        });
        let selection: HashSet<_> = editor.selection().iter().copied().collect();
        let log = editor.registry_mut().event_log_mut();
        let is_shown = |event: &LoggedEvent| {
            let is_theirs = || event.target.is_some_and(|row| selection.contains(&row));
            !log.kinds()[event.kind].is_muted && (!self.is_for_selection || is_theirs())
        };
        let shown: Vec<_> =
            log.events().zip(0..).filter(|(event, _)| is_shown(event)).map(|it| it.1).collect();
        if shown.is_empty() {
            ui.weak(" Events are logged while the game plays.");
        }
        let area = ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true);
        area.show_rows(ui, ui.spacing().interact_size.y, shown.len(), |ui, range| {
            shown[range].iter().for_each(|&at| _ = ui.horizontal(|ui| line(ui, editor, at)));
        });
    }
}

fn kinds(ui: &mut Ui, log: &mut EventLog) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    for index in 0..log.kinds().len() {
        let kind = &log.kinds()[index];
        let mut is_heard = !kind.is_muted;
        if ui.checkbox(&mut is_heard, format!("{} × {}", kind.name, kind.count)).changed() {
            log.set_muted(index, !is_heard);
        }
    }
}

fn line(ui: &mut Ui, editor: &mut Editor, at: usize) {
    let log = editor.registry_mut().event_log_mut();
    let Some(LoggedEvent { frame, kind, target, value, .. }) = log.events().nth(at).cloned() else {
        return;
    };
    ui.label(RichText::new(format!("{frame:6}")).monospace().weak());
    ui.label(&log.kinds()[kind].name);
    if let Some(row) = target {
        let text = editor.name(row).unwrap_or_else(|| editor.reflect(|reflect| reflect.id(row)));
        if ui
            .add_enabled(editor.registry().contains(row), egui::Link::new(format!("→ {text}")))
            .clicked()
        {
            editor.select([row]);
        }
    }
    ui.add(
        Label::new(RichText::new(value.map(|it| it.to_string()).unwrap_or_default()).weak())
            .truncate(),
    );
}
