//! Why a command was refused.

use std::fmt::Display;

use mangle_core::{Error, FileError, ValueError};

/// A message may quote its line, which may be huge.
const LONGEST_MESSAGE: usize = 2000;

pub(super) struct Failure {
    pub(super) kind: Kind,
    pub(super) message: String,
    pub(super) place: Place,
}

#[derive(Clone, Default)]
pub(super) struct Place {
    pub(super) file: Option<String>,
    pub(super) line: Option<usize>,
    pub(super) column: Option<usize>,
}

/// The manual says what each means.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Syntax,
    Limit,
    Request,
    Protocol,
    Name,
    Gone,
    Value,
    Script,
    Game,
    File,
    Ended,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Limit => "limit",
            Self::Request => "request",
            Self::Protocol => "protocol",
            Self::Name => "name",
            Self::Gone => "gone",
            Self::Value => "value",
            Self::Script => "script",
            Self::Game => "game",
            Self::File => "file",
            Self::Ended => "ended",
        }
    }
}

impl Failure {
    pub(super) fn new(kind: Kind, message: impl Display) -> Self {
        let message = shortened(message.to_string(), LONGEST_MESSAGE);
        Self { kind, message, place: Place::default() }
    }

    pub(super) fn of_name(error: ValueError) -> Self {
        Self::new(Kind::Name, error)
    }

    pub(super) fn of_value(error: ValueError) -> Self {
        Self::new(Kind::Value, error)
    }

    pub(super) fn at_column(mut self, column: usize) -> Self {
        self.place.column = Some(column);
        self
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(if matches!(error, Error::Value(_)) { Kind::Value } else { Kind::Game }, error)
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        let file = error.file().map(|file| shortened(file.to_owned(), LONGEST_MESSAGE));
        let place = Place { file, line: error.line(), column: error.column() };
        Self { place, ..Self::new(Kind::File, error.message()) }
    }
}

/// Cuts the middle out of text that has more than `bytes`.
pub(super) fn shortened(text: String, bytes: usize) -> String {
    if text.len() <= bytes {
        return text;
    }
    let head = text.floor_char_boundary(bytes / 2);
    format!("{} … {}", &text[..head], &text[text.ceil_char_boundary(text.len() - bytes / 2)..])
}
