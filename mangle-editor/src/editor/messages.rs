//! What panels tell the user, and ask of each other.

use std::collections::VecDeque;
use std::fmt::Display;

use super::{Editor, Error};

#[derive(Default)]
pub(super) struct Messages {
    notices: Vec<Notice>,
    requests: VecDeque<Request>,
    wants_focus: bool,
}

/// A line for the status bar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Notice {
    pub(crate) text: String,
    pub(crate) is_error: bool,
}

/// What the shell has to confirm, or pass to another panel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Open(String),
    /// Opens a script or a shader.
    EditCode(String),
    /// The scene has unsaved edits, and its file has changed: keep them, or open it again?
    ResolveConflict,
}

impl Editor<'_> {
    pub(crate) fn notice(&mut self, text: impl Display) {
        self.state.messages.notices.push(Notice { text: text.to_string(), is_error: false });
    }

    /// Shows the error, if it is one.
    pub(crate) fn report<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        let notice = |error: _| Notice { text: format!("{error}"), is_error: true };
        result.map_err(|error| self.state.messages.notices.push(notice(error))).ok()
    }

    /// Does something for the user, who is told if it fails.
    pub(crate) fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Error>) {
        let outcome = work(self);
        self.report(outcome);
    }

    pub(crate) fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.state.messages.notices)
    }

    pub(crate) fn request(&mut self, request: Request) {
        self.state.messages.requests.push_back(request);
    }

    pub(crate) fn take_request(&mut self) -> Option<Request> {
        self.state.messages.requests.pop_front()
    }

    /// Asks the viewport to frame the selection, or with none the whole scene.
    pub(crate) fn request_focus(&mut self) {
        self.state.messages.wants_focus = true;
    }

    pub(crate) fn take_focus_request(&mut self) -> bool {
        std::mem::take(&mut self.state.messages.wants_focus)
    }
}
