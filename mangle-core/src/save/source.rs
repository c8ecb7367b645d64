//! The text that a save came from. It is walked again only to place an error.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Error, IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer};

use super::encoding::{self, word};
use super::layout;
use crate::value::Step;
use crate::{FileError, ValueError};

/// ron counts two for each level. Its limit stops what is skipped; the rest meets ours first.
pub(super) fn options() -> ron::Options {
    ron::Options::default().with_recursion_limit(2 * encoding::MAX_DEPTH + 8)
}

#[derive(Clone)]
pub(super) struct Source {
    file: String,
    text: Arc<String>,
    /// Each name that a migration changed, and what to.
    pub(super) renamed: Vec<(String, String)>,
}

impl Source {
    pub(super) fn new(path: &Path, text: String) -> Self {
        Self { file: path.display().to_string(), text: Arc::new(text), renamed: Vec::new() }
    }

    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        options().from_str(&self.text).map_err(|error| {
            if self.text.trim().is_empty() {
                return self.error_at("this file is empty", 0);
            } else if let Some(cause) = self.newer_format() {
                return FileError::new(cause).in_file(&self.file);
            }
            let ron::error::Position { line, col } = error.span.start;
            let start: usize = self.text.split_inclusive('\n').take(line - 1).map(str::len).sum();
            let before = self.text[start..].chars().take(col - 1).map(char::len_utf8);
            self.error_at(error.code, start + before.sum::<usize>())
        })
    }

    /// A later format may not put its number first.
    fn newer_format(&self) -> Option<String> {
        #[derive(Deserialize)]
        struct Save {
            format: u32,
        }
        encoding::refusal_of(options().from_str::<Save>(&self.text).ok()?.format)
    }

    /// Places an error whose path starts at the save's contents.
    pub(super) fn error(&self, error: ValueError) -> FileError {
        let mut turns = vec![Turn::Key("contents".into())];
        for (index, step) in error.0.path.iter().enumerate() {
            match step {
                Step::Field(name) if index == 1 => turns.push(Turn::key(self.name_in_file(name))),
                Step::Field(name) => turns.push(Turn::key(name)),
                Step::Variant(name) => {
                    turns.push(Turn::Key(format!("{}{name}", word::VARIANT).into()));
                }
                Step::Item(index) => turns.push(Turn::Item(*index)),
                Step::Some => turns.push(Turn::Key(word::SOME.into())),
                Step::Key(index) | Step::Entry(index, _) => {
                    let half = Turn::Item(matches!(step, Step::Entry(..)).into());
                    turns.extend([Turn::Key(word::MAP.into()), Turn::Item(*index), half]);
                }
            }
        }
        // A field that was filled in or migrated isn't in the text. Then what holds it will do.
        let mut reached = 0;
        let offset =
            self.find(&turns, &mut reached).or_else(|| self.find(&turns[..reached], &mut 0));
        self.error_at(layout::describe(error), offset.unwrap_or(0))
    }

    fn error_at(&self, cause: impl fmt::Display, offset: usize) -> FileError {
        FileError::new(cause).in_file(&self.file).at(&self.text, offset)
    }

    fn name_in_file<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed.iter().rfold(name, |name, (from, to)| if to == name { from } else { name })
    }

    /// Where the value at the end of the turns starts. `reached` counts those that could be taken.
    fn find(&self, turns: &[Turn<'_>], reached: &mut usize) -> Option<usize> {
        let mut parser = ron::Deserializer::from_str_with_options(&self.text, &options()).ok()?;
        _ = Walk { turns, reached }.deserialize(&mut parser);
        (*reached == turns.len()).then(|| self.text.len() - parser.remainder().len())
    }
}

enum Turn<'a> {
    Key(Cow<'a, str>),
    Item(usize),
}

impl<'a> Turn<'a> {
    fn key(name: &'a str) -> Self {
        Self::Key(word::text(name))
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
