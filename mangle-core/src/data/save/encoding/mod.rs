//! A save as serde data that every format carries exactly.
//!
//! It uses only booleans, small integers, ordinary `f32`s, strings, lists, and maps with string
//! keys. Anything else is spelt out in a string: see [`literal`]. A format that isn't for people may
//! not describe itself, so there each value also has a [`Tag`].

mod decode;
mod encode;
pub(super) mod literal;

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use self::decode::Decoded;
use self::encode::Encoded;
use super::Save;
use crate::value::Value;

/// A row is this far inside the contents: types, its type, rows, and its pair with its handle.
pub(super) const MAX_DEPTH: usize = Value::MAX_DEPTH + 5;

/// The order of these is part of the format.
#[derive(Clone, Copy, Deserialize)]
#[serde(variant_identifier)]
enum Tag {
    Bool,
    Int,
    F32,
    F64,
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
    let format = u32::deserialize(deserializer)?;
    refusal_of(format).map_or(Ok(format), |cause| Err(de::Error::custom(cause)))
}

pub(super) fn refusal_of(format: u32) -> Option<String> {
    match format {
        0 => Some("there is no format 0".into()),
        1..=Save::FORMAT => None,
        _ => Some(format!(
            "this save is in format {format}, from a newer version; this one reads up to format {}",
            Save::FORMAT
        )),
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

/// A save whose layout and handles are yet to be checked.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Unchecked(Envelope<Decoded>);

impl Unchecked {
    pub(super) fn check(self) -> Result<Save, crate::value::ValueError> {
        let Envelope { format, game_version, contents: Decoded { mut packer, types } } = self.0;
        let (mut contents, store) = (packer.take(), packer.into_store());
        super::sections::check(contents.node(&store), &types)?;
        super::sections::split(&mut contents, &store);
        let tables = types.into_iter().map(Some).collect();
        Ok(Save::new(format, game_version, contents, Arc::new(store), tables))
    }
}
