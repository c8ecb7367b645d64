//! The panels around the viewport, and what they share.

mod bars;
mod commands;
mod dialogs;
mod handover;
mod tabs;
mod waiting;

use std::collections::VecDeque;

use egui::{CentralPanel, Panel, Ui};
use mangle_render::Window;

use self::commands::Command;
use self::dialogs::Dialog;
pub(crate) use self::handover::ShellHandover;
use self::tabs::{Drawer, Side};
use self::waiting::Waiting;
use crate::editor::{Notice, Request};
use crate::events::Events;
use crate::hierarchy::Hierarchy;
use crate::host::Routing;
use crate::inspector::Inspector;
use crate::systems::Systems;
use crate::tools::{Language, Tools};
use crate::viewport::Viewport;
use crate::{Editor, Mode};

#[derive(Default)]
pub(crate) struct Shell {
    hierarchy: Hierarchy,
    inspector: Inspector,
    viewport: Viewport,
    systems: Systems,
    events: Events,
    tools: Tools,
    side: Side,
    drawer: Option<Drawer>,
    dialog: Option<Dialog>,
    waiting: VecDeque<Waiting>,
    notice: Option<Notice>,
    /// The game's own, for the window.
    title: String,
    focus: Option<egui::Id>,
    routing: Routing,
}

impl Shell {
    pub(crate) fn new(editor: &mut Editor) -> Self {
        let title = editor.extra_mut::<Window>().title().to_owned();
        Self { title, drawer: Some(Drawer::Assets), ..Self::default() }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        if self.dialog.is_none() {
            Command::pressed(ui, editor)
                .into_iter()
                .for_each(|command| self.order(command, ui.ctx()));
        }
        self.obey(ui, editor);
        Panel::top("menus").show(ui, |ui| self.menu_bar(ui, editor));
        Panel::bottom("status").show(ui, |ui| self.status_bar(ui, editor));
        // First, so that what has been typed takes effect before a click selects another row.
        let right = Panel::right("side").default_size(330.0).size_range(220.0..=800.0);
        right.show(ui, |ui| self.side_panel(ui, editor));
        let left = Panel::left("hierarchy").default_size(220.0).size_range(120.0..=600.0);
        left.show(ui, |ui| self.hierarchy.show(ui, editor));
        self.drawer_panel(ui, editor);
        let brush = self.drawer.and_then(Drawer::tool).map(|tool| self.tools.brush(tool));
        let view = CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, editor, brush));
        self.answer_requests(editor);
        self.show_dialog(ui, editor);
        self.end_gesture(ui, editor);

        let is_playing = editor.mode() == Mode::Playing && self.dialog.is_none();
        self.routing = Routing {
            mouse_to_game: is_playing && view.inner.contains_pointer(),
            keys_to_game: is_playing && !ui.ctx().text_edit_focused(),
        };
        self.name_window(editor);
    }

    pub(crate) fn routing(&self) -> Routing {
        self.routing
    }

    pub(crate) fn ask_to_quit(&mut self, context: &egui::Context) {
        self.order(Command::Quit, context);
    }

    pub(crate) fn close(&mut self, editor: &mut Editor) {
        self.viewport.close(editor);
        self.systems.rest(editor);
        editor.registry_mut().set_logging_events(false);
        editor.extra_mut::<Window>().set_title(&self.title);
    }

    fn answer_requests(&mut self, editor: &mut Editor) {
        while let Some(request) = editor.take_request() {
            match request {
                Request::Open(path) => self.leave(dialogs::Leaving::Open(path), editor),
                Request::ResolveConflict => self.dialog = Some(Dialog::Conflict),
                Request::EditCode(path) => {
                    self.tools.code.open(&path, editor);
                    self.drawer = Language::of(&path).map(Drawer::for_language);
                }
            }
        }
    }

    /// A drag is one edit, and so is what is typed into one field.
    fn end_gesture(&mut self, ui: &Ui, editor: &mut Editor) {
        let focus = ui.memory(|memory| memory.focused()).filter(|_| ui.ctx().text_edit_focused());
        let is_typing = std::mem::replace(&mut self.focus, focus) == focus && focus.is_some();
        if editor.is_in_gesture() && !is_typing && !ui.input(|input| input.pointer.any_down()) {
            editor.attempt(Editor::commit_edit);
        }
    }

    fn name_window(&self, editor: &mut Editor) {
        let mode = match editor.mode() {
            Mode::Editing => "",
            Mode::Playing => " (playing)",
            Mode::Paused => " (paused)",
        };
        let mark = if editor.is_modified() { "*" } else { "" };
        let title = format!("{}{mark}{mode} - {}", editor.file_name(), self.title);
        editor.extra_mut::<Window>().set_title(title);
    }
}
