//! Serializes a save in a way that every serde format preserves exactly.
//!
//! The encoding uses only booleans, small integers, ordinary `f32`s, strings, lists, and maps with
//! string keys. Any other value is written as a string: see [`literal`]. A binary format may not be
//! self-describing, so there each value also has a [`Tag`].

mod decode;
mod encode;
pub(super) mod literal;

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use self::decode::Decoded;
use self::encode::Encoded;
pub(super) use self::encode::List;
use super::{Save, sections};
use crate::value::{Value, ValueError};

/// The deepest nesting in a save's contents. A row starts five levels down: inside the contents,
/// `types`, its type, `rows` and a pair with its handle.
pub(super) const MAX_DEPTH: usize = Value::MAX_DEPTH + 5;

/// The type of a value in a binary format. The names and their order are part of the save format.
#[derive(Clone, Copy, Deserialize)]
#[serde(variant_identifier)]
enum Tag {
    Bool,
    Int,
    F32,
    F64,
    /// A string, which may be a [`literal`].
    Word,
    Bytes,
    List,
    Fields,
}

const TAGS: &[&str] = &["Bool", "Int", "F32", "F64", "Word", "Bytes", "List", "Fields"];

#[derive(Serialize, Deserialize)]
#[serde(rename = "Save", deny_unknown_fields)]
struct Envelope<T> {
    /// First, so that a newer save is refused before any of the rest is read.
    #[serde(deserialize_with = "known_format")]
    format: u32,
    game_version: u32,
    contents: T,
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    check_format(u32::deserialize(deserializer)?).map_err(de::Error::custom)
}

#[derive(Debug, thiserror::Error)]
pub(super) enum FormatError {
    #[error("there is no format 0")]
    Zero,
    #[error(
        "this save is in format {0}, from a newer version; this one reads up to format {newest}",
        newest = Save::FORMAT
    )]
    Newer(u32),
}

pub(super) fn check_format(format: u32) -> Result<u32, FormatError> {
    match format {
        0 => Err(FormatError::Zero),
        1..=Save::FORMAT => Ok(format),
        _ => Err(FormatError::Newer(format)),
    }
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let contents = Encoded::new(self);
        Envelope { format: self.format, game_version: self.game_version, contents }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let save = Unchecked::deserialize(deserializer)?;
        save.check().map_err(de::Error::custom)
    }
}

/// A decoded save whose sections and handles haven't been checked yet.
pub(super) struct Unchecked(Envelope<Decoded>);

impl<'de> Deserialize<'de> for Unchecked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::host::with_deep_stack(|| Envelope::deserialize(deserializer).map(Self))
    }
}

impl Unchecked {
    pub(super) fn check(self) -> Result<Save, ValueError> {
        let Envelope { format, game_version, contents: Decoded { mut packer, types } } = self.0;
        let (mut contents, store) = (packer.take(), packer.into_store());
        sections::check(contents.node(&store), &types)?;
        sections::split(&mut contents, &store);
        let tables = types.into_iter().map(Some).collect();
        Ok(Save::new(format, game_version, contents, Arc::new(store), tables))
    }
}
