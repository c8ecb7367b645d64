//! From a value to serde data.

use std::borrow::Cow;

use serde::ser::{Error, SerializeMap};
use serde::{Serialize, Serializer};

use super::{MAX_DEPTH, TAGS, Tag, word};
use crate::{Value, ValueError};

#[derive(Clone, Copy)]
enum Node<'a> {
    Value(&'a Value),
    Pairs(&'a [(Value, Value)]),
    Pair(&'a (Value, Value)),
}

#[derive(Clone, Copy)]
pub(super) struct Encoded<'a> {
    node: Node<'a>,
    types: &'a [Option<String>],
    depth: usize,
}

impl<'a> Encoded<'a> {
    pub(super) fn new(value: &'a Value, types: &'a [Option<String>]) -> Self {
        Self { node: Node::Value(value), types, depth: 0 }
    }

    fn inner(self, node: Node<'a>) -> Self {
        Self { node, depth: self.depth + 1, ..self }
    }

    fn list<S: Serializer>(
        self,
        serializer: S,
        items: impl Iterator<Item = Node<'a>> + Clone,
    ) -> Result<S::Ok, S::Error> {
        self.check_depth()?;
        tagged(serializer, Tag::List, &List(items.map(|item| self.inner(item))))
    }

    fn fields<S: Serializer>(
        self,
        serializer: S,
        fields: impl ExactSizeIterator<Item = (Cow<'a, str>, Node<'a>)> + Clone,
    ) -> Result<S::Ok, S::Error> {
        self.check_depth()?;
        tagged(serializer, Tag::Fields, &Fields(fields.map(|(key, node)| (key, self.inner(node)))))
    }

    fn check_depth<E: Error>(self) -> Result<(), E> {
        if self.depth < MAX_DEPTH { Ok(()) } else { Err(E::custom(ValueError::too_deep())) }
    }

    fn leaf<S: Serializer>(self, serializer: S, value: &Value) -> Result<S::Ok, S::Error> {
        let binary = !serializer.is_human_readable();
        match *value {
            Value::Bool(value) => tagged(serializer, Tag::Bool, &value),
            Value::Int(value) if word::is_plain_integer(value) => {
                tagged(serializer, Tag::Int, &(value as i64))
            }
            Value::F32(value) if binary => tagged(serializer, Tag::F32, &value.to_bits()),
            Value::F64(value) if binary => tagged(serializer, Tag::F64, &value.to_bits()),
            Value::Bytes(ref bytes) if binary => tagged(serializer, Tag::Bytes, bytes),
            Value::F32(value) if word::is_plain_float(value) => serializer.serialize_f32(value),
            _ => tagged(serializer, Tag::Word, &word::spell(value, self.types)),
        }
    }
}

impl Serialize for Encoded<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (key, node) = match self.node {
            Node::Pairs(pairs) => return self.list(serializer, pairs.iter().map(Node::Pair)),
            Node::Pair((key, value)) => {
                return self.list(serializer, [key, value].into_iter().map(Node::Value));
            }
            Node::Value(Value::List(items)) => {
                return self.list(serializer, items.iter().map(Node::Value));
            }
            Node::Value(Value::Struct(fields)) => {
                let fields = fields.iter().map(|(name, it)| (word::text(name), Node::Value(it)));
                return self.fields(serializer, fields);
            }
            Node::Value(Value::Option(Some(inner))) => (word::SOME.into(), Node::Value(inner)),
            Node::Value(Value::Map(pairs)) => (word::MAP.into(), Node::Pairs(pairs)),
            Node::Value(variant @ Value::Variant(_, Some(inner))) => {
                (word::spell(variant, &[]), Node::Value(inner))
            }
            Node::Value(value) => return self.leaf(serializer, value),
        };
        self.fields(serializer, std::iter::once((key, node)))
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
