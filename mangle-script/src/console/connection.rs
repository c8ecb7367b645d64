//! One reader and writer, and how far the talk over them has come.

use std::io::{self, Read, Write};
use std::mem;
use std::time::Duration;

use super::input::{Input, Line};
use super::json::{self, Asker};
use super::message::Notice;
use super::output::Output;
use super::text;

/// With more bytes than this unwritten, notices are left out.
const NOTICE_BACKLOG: usize = 1 << 20;
/// With more than this, commands wait. It is the higher, so that notices can't hold them up.
const REPLY_BACKLOG: usize = 4 << 20;
/// How many notices are kept until the first line tells their form.
const EARLY_NOTICES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Text,
    Json,
}

pub(super) struct Connection {
    input: Input,
    pub(super) output: Output,
    /// That of the first line.
    form: Option<Form>,
    early: Vec<Notice>,
    missed: usize,
    /// Someone is known to be watching, so notices needn't wait for the first line.
    is_terminal: bool,
    pub(super) ends_game: bool,
    /// Whether it was a command that froze the game.
    pub(super) holds_game: bool,
    /// Who asked for the frames that are being stepped.
    pub(super) stepping: Option<Asker>,
    pub(super) has_quit: bool,
}

impl Connection {
    pub(super) fn open(
        reader: impl Read + Send + 'static,
        writer: impl Write + Send + 'static,
    ) -> io::Result<Self> {
        Ok(Self {
            input: Input::start(reader)?,
            output: Output::start(writer)?,
            form: None,
            early: Vec::new(),
            missed: 0,
            is_terminal: false,
            ends_game: false,
            holds_game: false,
            stepping: None,
            has_quit: false,
        })
    }

    pub(super) fn greet_terminal(&mut self) {
        self.is_terminal = true;
        self.output.send(text::GREETING.to_owned());
    }

    pub(super) fn shows_stderr(&self) -> bool {
        self.is_terminal && self.form() == Form::Text
    }

    pub(super) fn form(&self) -> Form {
        self.form.unwrap_or(Form::Text)
    }

    /// Whether there is nothing more to do, or nobody to tell.
    pub(super) fn is_over(&self) -> bool {
        self.input.has_ended() || self.output.is_finished()
    }

    /// Returns whether the next frame has anything to do for it.
    pub(super) fn wait(&mut self, longest: Duration) -> bool {
        let is_jammed = self.output.backlog() > REPLY_BACKLOG;
        if self.stepping.is_some() || self.is_over() {
            return true;
        } else if is_jammed {
            std::thread::sleep(longest.min(Duration::from_millis(10)));
        }
        !is_jammed && self.input.wait(longest)
    }

    pub(super) fn next_line(&mut self) -> Option<Line> {
        if self.has_quit || self.is_over() || self.output.backlog() > REPLY_BACKLOG {
            return None;
        }
        let line = self.input.next()?;
        if self.form.is_none() {
            self.form = Some(if line.opens_with_brace { Form::Json } else { Form::Text });
            mem::take(&mut self.early).iter().for_each(|notice| self.send(notice));
        }
        Some(line)
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        if self.can_notify() {
            self.own_up();
            self.send(&notice);
        } else if self.form.is_none() && self.early.len() < EARLY_NOTICES {
            self.early.push(notice);
        } else {
            self.missed += 1;
        }
    }

    /// Tells of the notices that were left out, once there is room.
    pub(super) fn own_up(&mut self) {
        if self.missed > 0 && self.can_notify() {
            self.send(&Notice::Missed(self.missed));
            self.missed = 0;
        }
    }

    pub(super) fn say_farewell(&mut self) {
        if self.form.is_some() && self.missed > 0 {
            self.send(&Notice::Missed(self.missed));
        }
        // A person who has quit needs no telling.
        if self.form == Some(Form::Json) || (self.is_terminal && !self.has_quit) {
            self.send(&Notice::Exit);
        }
    }

    fn can_notify(&self) -> bool {
        (self.form.is_some() || self.is_terminal) && self.output.backlog() <= NOTICE_BACKLOG
    }

    fn send(&self, notice: &Notice) {
        self.output.send(match self.form() {
            Form::Text => text::notice(notice),
            Form::Json => json::notice(notice),
        });
    }
}
