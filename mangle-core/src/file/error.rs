//! The error type for files, which has a file name, a line and a column.

use std::fmt;

/// A scene, a save or another file could not be read, loaded or written. Nothing was changed.
///
/// It is shown as `level.ron:12:9: the cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    file: Option<String>,
    place: Option<(usize, usize)>,
    cause: String,
    is_not_found: bool,
}

impl FileError {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, place: None, cause: cause.to_string(), is_not_found: false }
    }

    /// Converts an error from opening a file to read it.
    #[cfg(feature = "scene")]
    pub(crate) fn of_io(error: std::io::Error) -> Self {
        Self { is_not_found: error.kind() == std::io::ErrorKind::NotFound, ..Self::new(error) }
    }

    #[cfg(feature = "scene")]
    pub(crate) fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: Some(file.to_string()), ..self }
    }

    /// Sets the line and column from a byte offset in the file's text.
    pub(crate) fn at(self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let column = before.rsplit('\n').next().map_or(0, |line| line.chars().count()) + 1;
        Self { place: Some((before.split('\n').count(), column)), ..self }
    }

    /// Adds a line to the cause.
    #[cfg(feature = "scene")]
    pub(crate) fn with_note(self, note: impl fmt::Display) -> Self {
        Self { cause: format!("{}\n  {note}", self.cause), ..self }
    }

    /// The file's name, or `None` if the input had none, such as a save that was read from memory.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line, counted from 1, or `None` if the error is about the whole file.
    pub fn line(&self) -> Option<usize> {
        self.place.map(|(line, _)| line)
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.place.map(|(_, column)| column)
    }

    /// Whether the save or scene file doesn't exist, as before a game's first save.
    pub fn is_not_found(&self) -> bool {
        self.is_not_found
    }

    /// The cause alone, without the file, line and column.
    pub fn message(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.place) {
            (Some(file), Some((line, column))) => write!(formatter, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(formatter, "{file}: ")?,
            (None, Some((line, column))) => write!(formatter, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        formatter.write_str(&self.cause)
    }
}

impl std::error::Error for FileError {}
