//! What a game hears from its scripts.

use std::fmt;

use mangle_core::prelude::*;

use crate::sandbox::{Fault, harmless};

/// A script has been stopped, or its file has a mistake. It is posted to the row, or for a file to
/// everyone, and has been logged too.
///
/// It is shown as `bat.rhai:3:10: the cause (in Bat:0v1)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptFailed {
    /// The path of the asset.
    pub file: String,
    /// Counted from 1.
    pub line: Option<usize>,
    /// Counted from 1.
    pub column: Option<usize>,
    /// The row whose script has been stopped.
    pub row: Option<AnyHandle>,
    /// The cause.
    pub message: String,
    pub(crate) row_id: Option<String>,
}

impl ScriptFailed {
    pub(crate) fn new(file: &str, Fault { position, message }: Fault) -> Self {
        let (line, column) = (position.line(), position.position());
        // Each stopped row keeps one, and a script can throw any text.
        let message = harmless(&message[..message.floor_char_boundary(2048)]);
        Self { file: file.to_owned(), line, column, row: None, message, row_id: None }
    }
}

impl fmt::Display for ScriptFailed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.file)?;
        for number in self.line.iter().chain(&self.column) {
            write!(out, ":{number}")?;
        }
        write!(out, ": {}", self.message)?;
        self.row_id.iter().try_for_each(|id| write!(out, " (in {id})"))
    }
}

impl std::error::Error for ScriptFailed {}

/// A script has called `print` or `debug`. It is posted to the row, and has been written to
/// standard error too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptPrinted {
    /// The path of the asset.
    pub file: String,
    /// The script's row.
    pub row: AnyHandle,
    /// What it printed.
    pub text: String,
}
