//! What the menus and the shortcuts do.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::Shell;
use super::dialogs::{Dialog, Leaving};
use crate::{Editor, Error, Mode};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Command {
    New,
    Open,
    Save,
    SaveAs,
    Quit,
    Undo,
    Redo,
    Duplicate,
    Delete,
    SelectAll,
    Focus,
    PlayOrStop,
    Pause,
    Step,
}

const CONTROL: Modifiers = Modifiers::COMMAND;
const SHIFTED: Modifiers = CONTROL.plus(Modifiers::SHIFT);

/// egui overlooks a Shift or an Alt that isn't asked for, so those that have one come first.
const SHORTCUTS: [(Command, Modifiers, Key); 15] = [
    (Command::SaveAs, SHIFTED, Key::S),
    (Command::Redo, SHIFTED, Key::Z),
    (Command::Pause, SHIFTED, Key::P),
    (Command::Step, CONTROL.plus(Modifiers::ALT), Key::P),
    (Command::New, CONTROL, Key::N),
    (Command::Open, CONTROL, Key::O),
    (Command::Save, CONTROL, Key::S),
    (Command::Quit, CONTROL, Key::Q),
    (Command::Undo, CONTROL, Key::Z),
    (Command::Redo, CONTROL, Key::Y),
    (Command::Duplicate, CONTROL, Key::D),
    (Command::SelectAll, CONTROL, Key::A),
    (Command::PlayOrStop, CONTROL, Key::P),
    (Command::Delete, Modifiers::NONE, Key::Delete),
    (Command::Focus, Modifiers::NONE, Key::F),
];

impl Command {
    pub(super) fn pressed(ui: &Ui, editor: &Editor) -> Vec<Self> {
        // A text field has its own undo, a game its own keys, and a drag must end first.
        let (is_typing, is_playing) =
            (ui.ctx().text_edit_focused(), editor.mode() == Mode::Playing);
        let is_dragging = editor.is_in_gesture() && ui.input(|input| input.pointer.any_down());
        let is_heard = |command| match command {
            Self::PlayOrStop | Self::Pause | Self::Step => !is_dragging,
            Self::Save | Self::SaveAs | Self::Quit => !is_dragging && (is_typing || !is_playing),
            _ => !is_typing && !is_playing && !is_dragging,
        };
        let is_pressed = |&(command, modifiers, key): &(Self, _, _)| {
            is_heard(command) && ui.input_mut(|input| input.consume_key(modifiers, key))
        };
        let pressed = SHORTCUTS.into_iter().filter(is_pressed).map(|(command, ..)| command);
        pressed.filter(|command| command.is_possible(editor)).collect()
    }

    pub(super) fn shortcut(self, ui: &Ui) -> String {
        let found = SHORTCUTS.into_iter().find(|&(command, ..)| command == self);
        let text =
            |(_, modifiers, key)| ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key));
        found.map(text).unwrap_or_default()
    }

    pub(super) fn label(self, mode: Mode) -> &'static str {
        match self {
            Self::New => "New",
            Self::Open => "Open…",
            Self::Save => "Save",
            Self::SaveAs => "Save as…",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::Duplicate => "Duplicate",
            Self::Delete => "Delete",
            Self::SelectAll => "Select all",
            Self::Focus => "Frame the selection",
            Self::PlayOrStop if mode == Mode::Editing => "▶ Play",
            Self::PlayOrStop => "■ Stop",
            Self::Pause if mode == Mode::Paused => "Resume",
            Self::Pause => "Pause",
            Self::Step => "Step",
        }
    }

    pub(super) fn is_possible(self, editor: &Editor) -> bool {
        match self {
            Self::Undo => editor.can_undo(),
            Self::Redo => editor.can_redo(),
            Self::Duplicate | Self::Delete => editor.selected().is_some(),
            Self::Pause => editor.mode() != Mode::Editing,
            _ => true,
        }
    }
}

impl Shell {
    pub(super) fn run(&mut self, command: Command, editor: &mut Editor) {
        self.notice = None;
        let committed = editor.commit_edit();
        if editor.report(committed).is_none() {
            return;
        }
        let selection = editor.selection().to_vec();
        match command {
            Command::New => self.leave(Leaving::New, editor),
            Command::Open => self.dialog = Some(Dialog::Open(String::new())),
            Command::Save => self.save(None, editor),
            Command::SaveAs => self.ask_for_path(None, editor),
            Command::Quit => self.leave(Leaving::Quit, editor),
            Command::Undo => editor.attempt(Editor::undo),
            Command::Redo => editor.attempt(Editor::redo),
            Command::Duplicate => editor.attempt(|it| it.duplicate(&selection)),
            Command::Delete => editor.attempt(|it| it.delete(&selection)),
            Command::SelectAll => editor.select(editor.objects().to_vec()),
            Command::Focus => editor.request_focus(),
            Command::PlayOrStop if editor.mode() != Mode::Editing => editor.attempt(Editor::stop),
            Command::Pause if editor.mode() == Mode::Playing => editor.pause(),
            Command::PlayOrStop | Command::Pause => editor.attempt(Editor::play),
            Command::Step => editor.attempt(Editor::step),
        }
    }

    /// Saves the scene, the scripts and the shaders, and if that goes well does what was waiting for it.
    pub(super) fn save(&mut self, then: Option<Leaving>, editor: &mut Editor) {
        let code = self.tools.code.first_modified().map(str::to_owned);
        if !self.tools.code.save(editor) {
            return;
        }
        if !editor.has_unsaved_work() {
            let saved = code.map(|path| format!("Saved {path}"));
            editor.notice(saved.as_deref().unwrap_or("There is nothing to save"));
            return then.into_iter().for_each(|then| self.go(then, editor));
        }
        match editor.save() {
            Err(Error::Untitled) => self.ask_for_path(then, editor),
            Err(Error::ChangedOnDisk(_)) => self.dialog = Some(Dialog::Conflict),
            outcome => self.after_saving(outcome, then, editor),
        }
    }

    pub(super) fn after_saving(
        &mut self,
        outcome: Result<(), Error>,
        then: Option<Leaving>,
        editor: &mut Editor,
    ) {
        if editor.report(outcome).is_some() {
            editor.notice(format!("Saved {}", editor.path().unwrap_or("all")));
            then.into_iter().for_each(|then| self.go(then, editor));
        }
    }
}
