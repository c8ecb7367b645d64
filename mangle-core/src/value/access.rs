//! serde's access traits, through which a visitor reads the children of a [`Reader`]'s value.

use std::iter::Enumerate;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use super::reader::{Reader, Result};
use super::{Node, Step, StepRef, ValueError, node};

fn value_before_key() -> ValueError {
    ValueError::new("a value was asked for before its key")
}

pub(super) struct Items<'a> {
    reader: &'a Reader<'a>,
    items: node::Items<'a>,
    step: fn(usize) -> StepRef<'a>,
    next: usize,
}

impl<'a> Items<'a> {
    pub(super) fn visit<'de, V: Visitor<'de>>(
        reader: &'a Reader<'a>,
        items: node::Items<'a>,
        step: fn(usize) -> StepRef<'a>,
        visitor: V,
    ) -> Result<V::Value> {
        let mut access = Self { reader, items, step, next: 0 };
        let value = visitor.visit_seq(&mut access)?;
        match (access.next, access.next + access.items.len()) {
            (read, found) if read == found => Ok(value),
            (read, found) => Err(ValueError::new(format!("expected {read} items, found {found}"))),
        }
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(item) = self.items.next() else { return Ok(None) };
        self.next += 1;
        self.reader.seed((self.step)(self.next - 1), item, seed).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len())
    }
}

pub(super) struct Entries<'a> {
    pub(super) reader: &'a Reader<'a>,
    pub(super) entries: Enumerate<node::Entries<'a>>,
    /// The entry whose key was read last, and its index.
    pub(super) current: Option<(usize, (Node<'a>, Node<'a>))>,
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.current = self.entries.next();
        self.current.map(|(at, (key, _))| self.reader.seed(Step::Key(at), key, seed)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (at, (key, value)) = self.current.take().ok_or_else(value_before_key)?;
        self.reader.seed(Step::Entry(at, key), value, seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.entries.len())
    }
}

pub(super) struct Fields<'a> {
    pub(super) reader: &'a Reader<'a>,
    pub(super) fields: node::Fields<'a>,
    /// Required fields that the value lacks. They are visited last, with default values.
    pub(super) missing: Vec<&'static str>,
    /// The field whose name was read last, and its value unless it is missing.
    pub(super) current: Option<(&'a str, Option<Node<'a>>)>,
}

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.current = match self.fields.next() {
            Some((name, value)) => Some((name, Some(value))),
            None => self.missing.pop().map(|name| (name, None)),
        };
        let Some((name, _)) = self.current else { return Ok(None) };
        let read = |_: Reader<'_>| seed.deserialize(Name(name)).map(Some);
        Reader { default: None, ..*self.reader }.enter(Step::Field(name), Node::UNIT, read)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (name, value) = self.current.take().ok_or_else(value_before_key)?;
        self.reader.enter(Step::Field(name), value.unwrap_or(Node::UNIT), |inner| {
            let found;
            let value = match (value, inner.default) {
                (Some(value), _) => value,
                (None, Some(default)) => default.into(),
                (None, None) => {
                    found = inner.context.default_for(&inner, name)?;
                    Node::Tree(&found)
                }
            };
            seed.deserialize(Reader { value, ..inner })
        })
    }
}

/// Deserializes a field's name as a string, or as a newtype of a string if it is read as a map key.
struct Name<'a>(&'a str);

impl<'de> Deserializer<'de> for Name<'_> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.0)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

pub(super) struct Variant<'a> {
    pub(super) reader: &'a Reader<'a>,
    pub(super) enum_name: &'static str,
    pub(super) name: &'a str,
    pub(super) inner: Option<Node<'a>>,
}

impl Variant<'_> {
    fn enter<T>(&self, read: impl FnOnce(Reader<'_>) -> Result<T>) -> Result<T> {
        self.reader.enter(Step::Variant(self.name), self.inner.unwrap_or(Node::UNIT), read)
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = ValueError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::<ValueError>::new(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = ValueError;

    fn unit_variant(self) -> Result<()> {
        self.enter(|inner| de::Deserialize::deserialize(inner))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.enter(|inner| seed.deserialize(inner))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.enter(|inner| inner.deserialize_tuple(length, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &[&str], visitor: V) -> Result<V::Value> {
        self.enter(|inner| inner.visit_struct((self.enum_name, self.name, fields), visitor))
    }
}

/// Under `deserialize_any`, a variant is a map with one entry, as in JSON.
impl<'de> de::MapAccess<'de> for Variant<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.inner.map(|_| seed.deserialize(Name(self.name))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let value = self.enter(|inner| seed.deserialize(inner));
        self.inner = None;
        value
    }
}
