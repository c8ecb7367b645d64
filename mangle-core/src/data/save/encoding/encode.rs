//! From a value to serde data.

use std::borrow::Cow;

use serde::ser::{Error, SerializeMap};
use serde::{Serialize, Serializer};

use super::{MAX_DEPTH, TAGS, Tag, literal};
use crate::data::save::Save;
use crate::value::{Entries, Items, Node, ValueError, View};

/// A list of bytes this long is written compactly. A shorter one stays easy to edit.
const LONG_BYTE_LIST: usize = 256;

/// It is written in pieces of this length, so that neither a writer nor a reader holds it twice.
const PIECE_BYTES: usize = 4096;

#[derive(Clone)]
enum Part<'a> {
    Value(Node<'a>),
    Pairs(Entries<'a>),
    Pair(Node<'a>, Node<'a>),
    /// A list of bytes, in pieces.
    Pieces(Items<'a>),
    /// The piece that these items start with.
    Piece(Items<'a>),
}

#[derive(Clone)]
pub(super) struct Encoded<'a> {
    part: Part<'a>,
    save: &'a Save,
    depth: usize,
}

impl<'a> Encoded<'a> {
    pub(super) fn new(save: &'a Save) -> Self {
        Self { part: Part::Value(save.node()), save, depth: 0 }
    }

    fn inner(&self, part: Part<'a>) -> Self {
        Self { part, save: self.save, depth: self.depth + 1 }
    }

    fn list<S: Serializer>(
        &self,
        serializer: S,
        items: impl Iterator<Item = Part<'a>> + Clone,
    ) -> Result<S::Ok, S::Error> {
        self.check_depth()?;
        tagged(serializer, Tag::List, &List(items.map(|item| self.inner(item))))
    }

    fn fields<S: Serializer>(
        &self,
        serializer: S,
        fields: impl ExactSizeIterator<Item = (Cow<'a, str>, Part<'a>)> + Clone,
    ) -> Result<S::Ok, S::Error> {
        self.check_depth()?;
        tagged(serializer, Tag::Fields, &Fields(fields.map(|(key, part)| (key, self.inner(part)))))
    }

    fn check_depth<E: Error>(&self) -> Result<(), E> {
        if self.depth < MAX_DEPTH { Ok(()) } else { Err(E::custom(ValueError::too_deep())) }
    }

    fn is_byte_list(&self, items: &Items<'_>) -> bool {
        self.save.format >= 2
            && items.len() >= LONG_BYTE_LIST
            && items.clone().all(|item| item.as_byte().is_some())
    }

    /// The depth was checked for the list that the pieces stand for.
    fn pieces<S: Serializer>(
        &self,
        serializer: S,
        mut items: Items<'a>,
    ) -> Result<S::Ok, S::Error> {
        let pieces = (0..items.len().div_ceil(PIECE_BYTES)).map(move |_| {
            let piece = self.inner(Part::Piece(items.clone()));
            items.nth(PIECE_BYTES - 1);
            piece
        });
        tagged(serializer, Tag::List, &List(pieces))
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
            _ => tagged(serializer, Tag::Word, &literal::spell(value, &self.save.tables)),
        }
    }
}

impl Serialize for Encoded<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = match self.part.clone() {
            Part::Value(value) => value,
            Part::Pairs(pairs) => {
                return self.list(serializer, pairs.map(|(key, value)| Part::Pair(key, value)));
            }
            Part::Pair(key, value) => {
                return self.list(serializer, [key, value].into_iter().map(Part::Value));
            }
            Part::Pieces(items) => return self.pieces(serializer, items),
            Part::Piece(items) => {
                let bytes = Vec::from_iter(items.take(PIECE_BYTES).filter_map(Node::as_byte));
                return self.leaf(serializer, View::Bytes(&bytes));
            }
        };
        let entry = match value.view() {
            View::List(items) if self.is_byte_list(&items) => {
                (literal::BYTE_LIST.into(), Part::Pieces(items))
            }
            View::List(items) => return self.list(serializer, items.map(Part::Value)),
            View::Struct(fields) => {
                let fields = fields.map(|(name, it)| (literal::text(name), Part::Value(it)));
                return self.fields(serializer, fields);
            }
            View::Option(Some(inner)) => (literal::SOME.into(), Part::Value(inner)),
            View::Map(pairs) => (literal::MAP.into(), Part::Pairs(pairs)),
            variant @ View::Variant(_, Some(inner)) => {
                (literal::spell(variant, &[]), Part::Value(inner))
            }
            value => return self.leaf(serializer, value),
        };
        self.fields(serializer, std::iter::once(entry))
    }
}

fn tagged<S: Serializer>(to: S, tag: Tag, payload: &impl Serialize) -> Result<S::Ok, S::Error> {
    if to.is_human_readable() {
        return payload.serialize(to);
    }
    to.serialize_newtype_variant("Value", tag as u32, TAGS[tag as usize], payload)
}

struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

struct Fields<I>(I);

impl<'a, I> Serialize for Fields<I>
where
    I: ExactSizeIterator<Item = (Cow<'a, str>, Encoded<'a>)> + Clone,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        for (key, value) in self.0.clone() {
            map.serialize_entry(&key, &value)?;
        }
        map.end()
    }
}
