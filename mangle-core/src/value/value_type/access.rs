//! serde's access traits for the [`Tracer`], which steer a visitor to one child.

use std::marker::PhantomData;

use serde::de::{self, DeserializeSeed, Deserializer, Error, Visitor};

use super::tracer::{Tracer, stop};
use crate::value::reader::{Names, Reader, Result};
use crate::value::{Node, Step, ValueError};

/// Reads through `erased_serde`, which reuses code already compiled for the type.
pub(super) fn read_erased<'de, S: DeserializeSeed<'de>>(seed: S, from: Reader) -> Result<S::Value> {
    let mut from = <dyn erased_serde::Deserializer>::erase(from);
    seed.deserialize(&mut from as &mut dyn erased_serde::Deserializer<'de>).map_err(Error::custom)
}

/// Adapts a visitor to a seed, for the payloads for which serde supplies only a visitor.
pub(super) enum VisitorSeed<V> {
    Some(V),
    Tuple(usize, V),
    Struct(Names, V),
}

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for VisitorSeed<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> std::result::Result<V::Value, D::Error> {
        match self {
            Self::Some(visitor) => visitor.visit_some(from),
            Self::Tuple(length, visitor) => from.deserialize_tuple(length, visitor),
            Self::Struct(fields, visitor) => from.deserialize_struct("", fields, visitor),
        }
    }
}

/// Supplies the key, variant name or earlier items that lead to one child, and traces that child.
pub(super) struct Children<'a> {
    pub(super) step: &'a Step,
    pub(super) from: &'a Reader<'a>,
    /// The tracer for the child, which has the rest of the path.
    pub(super) rest: Tracer<'a>,
    /// The index of the next item.
    pub(super) next: usize,
}

impl Children<'_> {
    fn key<'de, S: DeserializeSeed<'de>>(&self, seed: S) -> Result<S::Value> {
        let key = match self.step {
            Step::Field(name) | Step::Variant(name) => &name.as_str().into(),
            Step::Entry(_, key) => key,
            _ => return self.rest.enter(seed),
        };
        self.from.enter(Step::Key(0), Node::Tree(key), |key| read_erased(seed, key))
    }
}

impl<'de> de::SeqAccess<'de> for Children<'_> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let index = self.next;
        self.next += 1;
        if !matches!(*self.step, Step::Item(wanted) if index < wanted) {
            return self.rest.enter(seed).map(Some);
        }
        let Some(item) = self.from.value.as_list().and_then(|mut items| items.nth(index)) else {
            return stop();
        };
        self.from.enter(Step::Item(index), item, |item| read_erased(seed, item)).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Children<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.key(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.rest.enter(seed)
    }
}

impl<'de> de::EnumAccess<'de> for Children<'_> {
    type Error = ValueError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((self.key(seed)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Children<'_> {
    type Error = ValueError;

    fn unit_variant(self) -> Result<()> {
        self.rest.enter(PhantomData)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.rest.enter(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.rest.enter(VisitorSeed::Tuple(length, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value> {
        self.rest.enter(VisitorSeed::Struct(fields, visitor))
    }
}
