//! How a visitor goes through a list, a map, a struct or a variant.

use std::borrow::Cow;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use super::reader::{Reader, Result};
use super::zero::Zero;
use super::{Step, Value, ValueError};

fn out_of_turn() -> ValueError {
    ValueError::new("a value was asked for before its key")
}

pub(super) struct Items<'a> {
    reader: Reader<'a>,
    items: &'a [Value],
    next: usize,
}

impl<'a> Items<'a> {
    pub(super) fn show<'de, V: Visitor<'de>>(
        reader: Reader<'a>,
        items: &'a [Value],
        visitor: V,
    ) -> Result<V::Value> {
        let mut access = Self { reader, items, next: 0 };
        let value = visitor.visit_seq(&mut access)?;
        match (access.next, items.len()) {
            (read, found) if read == found => Ok(value),
            (read, found) => Err(ValueError::new(format!("expected {read} items, found {found}"))),
        }
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(item) = self.items.get(self.next) else { return Ok(None) };
        self.next += 1;
        self.reader.seed(Step::Item(self.next - 1), item, seed).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len() - self.next)
    }
}

pub(super) struct Entries<'a> {
    reader: Reader<'a>,
    entries: &'a [(Value, Value)],
    next: usize,
}

impl<'a> Entries<'a> {
    pub(super) fn new(reader: Reader<'a>, entries: &'a [(Value, Value)]) -> Self {
        Self { reader, entries, next: 0 }
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((key, _)) = self.entries.get(self.next) else { return Ok(None) };
        self.reader.seed(Step::Key(self.next), key, seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (key, value) = self.entries.get(self.next).ok_or_else(out_of_turn)?;
        self.next += 1;
        self.reader.seed(Step::Entry(self.next - 1, Cow::Borrowed(key)), value, seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.entries.len() - self.next)
    }
}

pub(super) struct Fields<'a> {
    reader: Reader<'a>,
    fields: &'a [(Cow<'static, str>, Value)],
    /// These follow the others, and are made up.
    lacking: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    pub(super) fn new(
        reader: Reader<'a>,
        fields: &'a [(Cow<'static, str>, Value)],
        lacking: Vec<&'static str>,
    ) -> Self {
        Self { reader, fields, lacking }
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let name = self.fields.first().map(|field| &*field.0).or(self.lacking.last().copied());
        let Some(name) = name else { return Ok(None) };
        let read = |_: Reader<'_>| seed.deserialize(Name(name)).map(Some);
        Reader { default: None, ..self.reader }.enter(Step::field(name), &Value::Unit, read)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        if let Some((name, value)) = self.fields.split_off_first() {
            return self.reader.seed(Step::field(name), value, seed);
        }
        let name = self.lacking.pop().ok_or_else(out_of_turn)?;
        self.reader.enter(Step::field(name), &Value::Unit, |inner| match inner.default {
            Some(value) => seed.deserialize(Reader { value, ..inner }),
            None => seed.deserialize(Zero(inner)),
        })
    }
}

/// A field's name. As the key of a map, its type may be a newtype of a string.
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
    reader: Reader<'a>,
    enum_name: &'static str,
    name: &'a str,
    inner: Option<&'a Value>,
}

impl<'a> Variant<'a> {
    pub(super) fn new(
        reader: Reader<'a>,
        enum_name: &'static str,
        name: &'a str,
        inner: Option<&'a Value>,
    ) -> Self {
        Self { reader, enum_name, name, inner }
    }

    fn enter<T>(&self, read: impl FnOnce(Reader<'_>) -> Result<T>) -> Result<T> {
        self.reader.enter(Step::Variant(self.name.into()), self.inner.unwrap_or(&Value::Unit), read)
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
        self.enter(|inner| inner.show_struct((self.enum_name, self.name, fields), visitor))
    }
}

/// A visitor that doesn't know it is an enum's gets a map of one entry, as from JSON.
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
