//! What goes in and what comes out, in either form.

use std::fmt::Display;
use std::path::PathBuf;

use mangle_core::{AnyHandle, Value, ValueError};

use super::failure::{Place, shortened};
use super::path::Path;

pub(super) enum Command {
    Hello,
    Help(Option<String>),
    Status,
    Types,
    Rows { type_name: String, from: usize, count: usize, paths: Vec<Path> },
    ShowRow(AnyHandle),
    ShowExtra(String),
    Get(Target),
    Set(Target, Value),
    Add { type_name: String, value: Value },
    Drop(AnyHandle),
    Emit { event: String, value: Value, to: Option<AnyHandle> },
    Eval { code: String, row: Option<AnyHandle> },
    Pause,
    Resume,
    Step(usize),
    Save(PathBuf),
    Load(PathBuf),
    Quit,
}

/// A place in a row, or with none in the extra data.
pub(super) struct Target {
    pub(super) row: Option<AnyHandle>,
    pub(super) path: Path,
}

pub(super) enum Answer {
    Done,
    Hello,
    Text(String),
    Status { is_paused: bool, time: f64 },
    Types { rows: Vec<(Type, usize)>, extras: Vec<Type>, events: Vec<String> },
    Rows { total: usize, from: usize, paths: Vec<String>, rows: Vec<(AnyHandle, Vec<Value>)> },
    Shown { relatives: Option<Relatives>, of: Type, values: Vec<Result<Value, ValueError>> },
    Value(Value),
    Row(AnyHandle),
}

pub(super) struct Type {
    pub(super) name: String,
    /// Each with the name of its type.
    pub(super) fields: Vec<(String, &'static str)>,
}

pub(super) struct Relatives {
    pub(super) row: AnyHandle,
    pub(super) parent: Option<AnyHandle>,
    pub(super) children: Vec<AnyHandle>,
}

/// What is said unasked. Its row is an id.
pub(super) enum Notice {
    Print { text: String, row: Option<String> },
    ScriptError { message: String, place: Place, row: Option<String> },
    Missed(usize),
    Exit,
}

impl Notice {
    pub(super) fn print(text: impl Display, row: Option<String>) -> Self {
        Self::Print { text: shortened(text.to_string(), 64 << 10), row }
    }
}
