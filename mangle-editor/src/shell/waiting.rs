//! Commands wait for the field that has the focus to give up what has been typed into it.

use egui::Ui;

use super::Shell;
use super::commands::Command;
use crate::Editor;

pub(super) struct Waiting {
    command: Command,
    focus: Option<egui::Id>,
    frames: u8,
}

impl Shell {
    pub(super) fn order(&mut self, command: Command, context: &egui::Context) {
        let focus =
            context.memory(|memory| memory.focused()).filter(|_| context.text_edit_focused());
        focus.into_iter().for_each(|id| context.memory_mut(|memory| memory.surrender_focus(id)));
        self.notice = self.notice.take().filter(|_| focus.is_none());
        self.waiting.push_back(Waiting {
            command,
            focus,
            frames: if focus.is_some() { 2 } else { 0 },
        });
    }

    /// If what was typed is refused, the user sees why, and the command is dropped.
    pub(super) fn obey(&mut self, ui: &Ui, editor: &mut Editor) {
        while let Some(Waiting { command, focus, .. }) =
            self.waiting.pop_front_if(|it| it.frames == 0)
        {
            if focus.is_none() || self.notice.as_ref().is_none_or(|notice| !notice.is_error) {
                self.run(command, editor);
            }
            let focus = focus.filter(|_| command == Command::Save);
            focus.into_iter().for_each(|id| ui.memory_mut(|memory| memory.request_focus(id)));
        }
        self.waiting.front_mut().into_iter().for_each(|first| first.frames -= 1);
    }
}
