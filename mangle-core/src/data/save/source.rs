//! The text that a save came from. Once it is parsed, it is walked again only to place an error.

use std::borrow::Cow;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, Error, IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer};

use super::encoding::{Unchecked, literal};
use super::{encoding, sections};
use crate::file::error::FileError;
use crate::value::{Step, ValueError};

/// ron counts two for each level. Its limit stops what is skipped; the rest meets ours first.
pub(super) fn options() -> ron::Options {
    ron::Options::default().with_recursion_limit(2 * encoding::MAX_DEPTH + 8)
}

pub(super) fn parse(text: &str) -> Result<Unchecked, FileError> {
    options().from_str(text).map_err(|error| match newer_format(text) {
        Some(cause) => FileError::new(cause),
        None if text.trim().is_empty() => FileError::new("this file is empty").at(text, 0),
        None => FileError::new(error.code).at(text, offset_of(error.span.start, text)),
    })
}

/// Refuses a long text whose start already shows that it is no save.
pub(super) fn check_start(start: &str) -> Result<(), FileError> {
    use ron::Error::{Eof, ExpectedStringEnd, UnclosedBlockComment, UnclosedLineComment};
    /// More than any number or keyword that the cut may have gone through.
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

/// A later format may not put its number first.
fn newer_format(text: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Save {
        format: u32,
    }
    encoding::refusal_of(options().from_str::<Save>(text).ok()?.format)
}

/// Gives the text, unless it is no longer to be had.
trait Text: Fn() -> Option<Arc<String>> + Send + Sync + RefUnwindSafe {}

impl<F: Fn() -> Option<Arc<String>> + Send + Sync + RefUnwindSafe> Text for F {}

#[derive(Clone)]
pub(super) struct Source {
    file: String,
    text: Arc<dyn Text>,
    /// Each name that a migration changed, and what to.
    pub(super) renamed: Vec<(String, String)>,
}

impl Source {
    pub(super) fn new(
        file: String,
        text: impl Fn() -> Option<Arc<String>> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self { file, text: Arc::new(text), renamed: Vec::new() }
    }

    /// Places an error whose path starts at the save's contents.
    pub(super) fn error(&self, error: ValueError) -> FileError {
        let Some(text) = (self.text)() else {
            return self.error_in_file(sections::describe(error));
        };
        let mut turns = vec![Turn::Key("contents".into())];
        for (index, step) in error.0.path.iter().enumerate() {
            match step {
                Step::Field(name) if index == 1 => turns.push(Turn::key(self.name_in_file(name))),
                Step::Field(name) => turns.push(Turn::key(name)),
                Step::Variant(name) => {
                    turns.push(Turn::Key(format!("{}{name}", literal::VARIANT).into()));
                }
                Step::Item(index) | Step::Element(index) => turns.push(Turn::Item(*index)),
                Step::Some => turns.push(Turn::Key(literal::SOME.into())),
                Step::Key(index) | Step::Entry(index, _) => {
                    let half = Turn::Item(matches!(step, Step::Entry(..)).into());
                    turns.extend([Turn::Key(literal::MAP.into()), Turn::Item(*index), half]);
                }
            }
        }
        // A field that was filled in or migrated isn't in the text. Then what holds it will do.
        let mut reached = 0;
        let offset =
            find(&text, &turns, &mut reached).or_else(|| find(&text, &turns[..reached], &mut 0));
        self.error_in_file(sections::describe(error)).at(&text, offset.unwrap_or(0))
    }

    pub(super) fn error_in_file(&self, cause: impl fmt::Display) -> FileError {
        FileError::new(cause).in_file(&self.file)
    }

    fn name_in_file<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed.iter().rfold(name, |name, (from, to)| if to == name { from } else { name })
    }
}

/// Where the value at the end of the turns starts. `reached` counts those that could be taken.
fn find(text: &str, turns: &[Turn<'_>], reached: &mut usize) -> Option<usize> {
    let mut parser = ron::Deserializer::from_str_with_options(text, &options()).ok()?;
    _ = Walk { turns, reached }.deserialize(&mut parser);
    (*reached == turns.len()).then(|| text.len() - parser.remainder().len())
}

enum Turn<'a> {
    Key(Cow<'a, str>),
    Item(usize),
}

impl<'a> Turn<'a> {
    fn key(name: &'a str) -> Self {
        Self::Key(literal::text(name))
    }
}

/// Always ends in an error, which leaves the parser where the walk stopped.
struct Walk<'a> {
    turns: &'a [Turn<'a>],
    reached: &'a mut usize,
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        if self.turns.is_empty() {
            Err(D::Error::custom("here"))
        } else {
            from.deserialize_any(self)
        }
    }
}

/// One turn of a walk, which counts only if there is a value to turn to.
struct Take<'a>(Walk<'a>);

impl<'de> DeserializeSeed<'de> for Take<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        *self.0.reached += 1;
        Walk { turns: &self.0.turns[1..], ..self.0 }.deserialize(from)
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let Turn::Item(index) = self.turns[0] {
            for _ in 0..index {
                items.next_element::<IgnoredAny>()?;
            }
            items.next_element_seed(Take(self))?;
        }
        Err(A::Error::custom("not here"))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            if matches!(&self.turns[0], Turn::Key(wanted) if *wanted == key) {
                return fields.next_value_seed(Take(self));
            }
            fields.next_value::<IgnoredAny>()?;
        }
        Err(A::Error::custom("not here"))
    }
}
