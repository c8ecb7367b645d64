//! Serializes a save's contents.

use std::borrow::Cow;

use serde::ser::Error;
use serde::{Serialize, Serializer};

use super::{MAX_DEPTH, TAGS, Tag, literal};
use crate::data::save::Save;
use crate::value::{Entries, Items, Node, ValueError, View};

/// A list of at least this many bytes is written in hexadecimal. A shorter list stays easy to edit.
const LONG_BYTE_LIST: usize = 256;

/// Such a list is split into chunks of this length, so that it is never in memory twice.
const CHUNK_BYTES: usize = 4096;

/// What an [`Encoded`] writes: a value, or one of the lists that encode a map or long bytes.
#[derive(Clone)]
enum Target<'a> {
    Value(Node<'a>),
    Pairs(Entries<'a>),
    Pair(Node<'a>, Node<'a>),
    /// A long list of bytes, to be written as a list of chunks.
    Chunks(Items<'a>),
    /// One chunk: the first `CHUNK_BYTES` of these items.
    Chunk(Items<'a>),
}

#[derive(Clone)]
pub(super) struct Encoded<'a> {
    target: Target<'a>,
    save: &'a Save,
    depth: usize,
}

impl<'a> Encoded<'a> {
    pub(super) fn new(save: &'a Save) -> Self {
        Self { target: Target::Value(save.node()), save, depth: 0 }
    }

    fn inner(&self, target: Target<'a>) -> Self {
        Self { target, save: self.save, depth: self.depth + 1 }
    }

    fn list<S: Serializer>(
        &self,
        serializer: S,
        items: impl Iterator<Item = Target<'a>> + Clone,
    ) -> Result<S::Ok, S::Error> {
        self.check_depth()?;
        tagged(serializer, Tag::List, &List(items.map(|item| self.inner(item))))
    }

    fn fields<S: Serializer>(
        &self,
        serializer: S,
        fields: impl ExactSizeIterator<Item = (Cow<'a, str>, Target<'a>)> + Clone,
    ) -> Result<S::Ok, S::Error> {
        self.check_depth()?;
        tagged(
            serializer,
            Tag::Fields,
            &Fields(fields.map(|(key, target)| (key, self.inner(target)))),
        )
    }

    fn check_depth<E: Error>(&self) -> Result<(), E> {
        if self.depth < MAX_DEPTH { Ok(()) } else { Err(E::custom(ValueError::too_deep())) }
    }

    fn is_byte_list(&self, items: &Items<'_>) -> bool {
        self.save.format >= 2
            && items.len() >= LONG_BYTE_LIST
            && items.clone().all(|item| item.as_byte().is_some())
    }

    /// Writes a long list of bytes as chunks. They decode to one flat list, so depth isn't checked.
    fn chunks<S: Serializer>(
        &self,
        serializer: S,
        mut items: Items<'a>,
    ) -> Result<S::Ok, S::Error> {
        let chunks = (0..items.len().div_ceil(CHUNK_BYTES)).map(move |_| {
            let chunk = self.inner(Target::Chunk(items.clone()));
            items.nth(CHUNK_BYTES - 1);
            chunk
        });
        tagged(serializer, Tag::List, &List(chunks))
    }

    fn leaf<S: Serializer>(&self, serializer: S, value: View<'_>) -> Result<S::Ok, S::Error> {
        let binary = !serializer.is_human_readable();
        match value {
            View::Bool(value) => tagged(serializer, Tag::Bool, &value),
            View::Int(value) if literal::is_plain_integer(value) => {
                tagged(serializer, Tag::Int, &(value as i64))
            }
            View::F32(value) if binary => tagged(serializer, Tag::F32, &value.to_bits()),
            View::F64(value) if binary => tagged(serializer, Tag::F64, &value.to_bits()),
            View::Bytes(bytes) if binary => tagged(serializer, Tag::Bytes, &bytes),
            View::F32(value) if literal::is_plain_float(value) => serializer.serialize_f32(value),
            _ => tagged(serializer, Tag::Word, &literal::to_text(value, &self.save.tables)),
        }
    }
}

impl Serialize for Encoded<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = match self.target.clone() {
            Target::Value(value) => value,
            Target::Pairs(pairs) => {
                return self.list(serializer, pairs.map(|(key, value)| Target::Pair(key, value)));
            }
            Target::Pair(key, value) => {
                return self.list(serializer, [key, value].into_iter().map(Target::Value));
            }
            Target::Chunks(items) => return self.chunks(serializer, items),
            Target::Chunk(items) => {
                let bytes = Vec::from_iter(items.take(CHUNK_BYTES).filter_map(Node::as_byte));
                return self.leaf(serializer, View::Bytes(&bytes));
            }
        };
        let entry = match value.view() {
            View::List(items) if self.is_byte_list(&items) => {
                (literal::BYTE_LIST.into(), Target::Chunks(items))
            }
            View::List(items) => return self.list(serializer, items.map(Target::Value)),
            View::Struct(fields) => {
                let fields = fields.map(|(name, it)| (literal::escape(name), Target::Value(it)));
                return self.fields(serializer, fields);
            }
            View::Option(Some(inner)) => (literal::SOME.into(), Target::Value(inner)),
            View::Map(pairs) => (literal::MAP.into(), Target::Pairs(pairs)),
            variant @ View::Variant(_, Some(inner)) => {
                (literal::to_text(variant, &[]), Target::Value(inner))
            }
            value => return self.leaf(serializer, value),
        };
        self.fields(serializer, std::iter::once(entry))
    }
}

/// Writes `payload`, with its tag if the format is binary.
fn tagged<S: Serializer>(to: S, tag: Tag, payload: &impl Serialize) -> Result<S::Ok, S::Error> {
    if to.is_human_readable() {
        return payload.serialize(to);
    }
    to.serialize_newtype_variant("Value", tag as u32, TAGS[tag as usize], payload)
}

/// Serializes an iterator's items as a list, without collecting them.
pub(in crate::data::save) struct List<I>(pub(in crate::data::save) I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

struct Fields<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Fields<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}
