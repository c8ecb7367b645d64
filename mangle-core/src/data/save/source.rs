//! Parses a save's RON text, and finds the line and column of an error in it.

use std::borrow::Cow;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::{fmt, iter};

use serde::Deserialize;

use super::encoding::{FormatError, MAX_DEPTH, Unchecked, check_format, literal};
use super::sections::shorten_path;
use crate::data::scanner::Scanner;
use crate::data::scanner::token::Head;
use crate::file::error::FileError;
use crate::host::with_deep_stack;
use crate::value::{Step, ValueError};

/// ron's limit on nesting. ron counts two for each level, so the decoder's `MAX_DEPTH` is reached
/// first, except in a value that serde skips.
const RECURSION_LIMIT: usize = 2 * MAX_DEPTH + 8;

pub(super) fn options() -> ron::Options {
    ron::Options::default().with_recursion_limit(RECURSION_LIMIT)
}

pub(super) fn parse(text: &str) -> Result<Unchecked, FileError> {
    options().from_str(text).map_err(|error| match format_error(text) {
        Some(cause) => FileError::new(cause),
        None if text.trim().is_empty() => FileError::new("this file is empty").at(text, 0),
        None => FileError::new(error.code).at(text, offset_of(error.span.start, text)),
    })
}

/// Fails if the start of a long file already shows that the file isn't a save.
pub(super) fn check_start(start: &str) -> Result<(), FileError> {
    use ron::Error::{Eof, ExpectedStringEnd, UnclosedBlockComment, UnclosedLineComment};
    /// Errors this near the end are ignored, since `start` may end inside a number or a keyword.
    const MARGIN: usize = 1024;

    let Err(error) = options().from_str::<Unchecked>(start) else { return Ok(()) };
    if matches!(error.code, Eof | ExpectedStringEnd | UnclosedBlockComment | UnclosedLineComment)
        || offset_of(error.span.end, start) + MARGIN > start.len()
    {
        return Ok(());
    }
    Err(FileError::new(error.code).at(start, offset_of(error.span.start, start)))
}

fn offset_of(ron::error::Position { line, col }: ron::error::Position, text: &str) -> usize {
    let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    start + text[start..].chars().take(col - 1).map(char::len_utf8).sum::<usize>()
}

/// Looks for an unsupported `format` in the whole text, since a newer format may not put it first.
fn format_error(text: &str) -> Option<FormatError> {
    #[derive(Deserialize)]
    struct Save {
        format: u32,
    }
    let save = with_deep_stack(|| options().from_str::<Save>(text).ok())?;
    check_format(save.format).err()
}

/// Returns a file's text, or `None` if the text wasn't kept and the file has changed.
pub(super) type GetText = Arc<dyn Fn() -> Option<Arc<String>> + Send + Sync + RefUnwindSafe>;

/// Where a save was read from, for error messages.
#[derive(Clone, Default)]
pub(super) struct Source {
    /// The file's name and text, or `None` if the save didn't come from a file.
    pub(super) file: Option<(String, GetText)>,
    /// The old and the new name of each type that a migration renamed, in order.
    pub(super) renamed: Vec<(String, String)>,
}

impl Source {
    /// Adds the file, line and column to an error whose path starts at the save's contents.
    pub(super) fn error(&self, error: ValueError) -> FileError {
        let Some(text) = self.file.as_ref().and_then(|(_, get_text)| get_text()) else {
            return self.error_in_file(shorten_path(error));
        };
        let mut path = Vec::new();
        for (depth, step) in error.0.path.iter().enumerate() {
            match step {
                Step::Field(name) => {
                    let name = if depth == 1 { self.name_in_file(name) } else { name };
                    path.push(Selector::Key(literal::escape(name)));
                }
                Step::Variant(name) => {
                    path.push(Selector::Key(format!("{}{name}", literal::VARIANT).into()));
                }
                Step::Item(index) | Step::Element(index) => path.push(Selector::Item(*index)),
                Step::Some => path.push(Selector::Key(literal::SOME.into())),
                Step::Key(index) | Step::Entry(index, _) => {
                    let half = Selector::Item(matches!(step, Step::Entry(..)).into());
                    path.extend([Selector::Key(literal::MAP.into()), Selector::Item(*index), half]);
                }
            }
        }
        let offset = locate(&text, &path).unwrap_or(0);
        self.error_in_file(shorten_path(error)).at(&text, offset)
    }

    pub(super) fn error_in_file(&self, cause: impl fmt::Display) -> FileError {
        match &self.file {
            Some((name, _)) => FileError::new(cause).in_file(name),
            None => FileError::new(cause),
        }
    }

    /// The name that a type had before any migration.
    fn name_in_file<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed.iter().rfold(name, |name, (from, to)| if to == name { from } else { name })
    }
}

/// Picks one value in a RON map or list.
enum Selector<'a> {
    Key(Cow<'a, str>),
    Item(usize),
}

/// The offset of the value at `path` in the save's contents. A defaulted or migrated field isn't in
/// the text, so the result is then the offset of the innermost container that is.
fn locate(text: &str, path: &[Selector]) -> Option<usize> {
    let next = |head: &Head| Some(Head::after(text, head.end)).filter(|next| next.end > head.end);
    let key = iter::successors(Some(Head::after(text, 0)), next)
        .find(|head| head.is_key && head.name() == "contents")?;
    let mut offset = next(&key)?.start;
    for selector in path {
        let Some(inner) = select(text, offset, selector) else { break };
        offset = inner;
    }
    Some(offset)
}

/// The offset of the selected value in the map or list that starts at `offset`.
fn select(text: &str, offset: usize, selector: &Selector) -> Option<usize> {
    let mut scanner = Scanner { text, offset, max_depth: RECURSION_LIMIT };
    let (head, mut index) = (scanner.head(), 0);
    while scanner.has_item(&head).ok()? {
        let is_selected = match (selector, head.bracket?) {
            (Selector::Item(wanted), b'[' | b'(') => index == *wanted,
            (Selector::Key(wanted), b'(') => scanner.field().ok()?.name() == wanted,
            (Selector::Key(wanted), b'{') => {
                let (key, _) = scanner.string().ok()?;
                scanner.colon().is_ok() && key == *wanted
            }
            _ => return None,
        };
        if is_selected {
            return Some(scanner.head().start);
        }
        scanner.value().ok()?;
        index += 1;
    }
    None
}
