//! serde's access traits for the [`Tracer`], which steer a visitor to one child.

use std::marker::PhantomData;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use super::tracer::{Make, Tracer, read};
use crate::value::reader::{Names, Result};
use crate::value::{Value, ValueError};

/// A seed for the root type.
pub(super) struct RootSeed(pub(super) Make);

impl DeserializeSeed<'static> for RootSeed {
    type Value = ();

    fn deserialize<D: Deserializer<'static>>(self, from: D) -> std::result::Result<(), D::Error> {
        let made = self.0(&mut <dyn erased_serde::Deserializer>::erase(from));
        made.map(drop).map_err(de::Error::custom)
    }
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

/// Supplies these values as the first items, and traces the next item.
pub(super) struct Items<'a>(pub(super) &'a [Value], pub(super) Tracer<'a>);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.0.split_off_first() {
            Some(item) => read(item, seed).map(Some),
            None => self.1.enter(seed).map(Some),
        }
    }
}

/// Supplies this key and traces its value. With `None`, traces the key.
pub(super) struct Entry<'a>(pub(super) Option<&'a Value>, pub(super) Tracer<'a>);

impl<'de> de::MapAccess<'de> for Entry<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.0 {
            Some(key) => read(key, seed).map(Some),
            None => self.1.enter(seed).map(Some),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.1.enter(seed)
    }
}

pub(super) struct Variant<'a>(pub(super) &'a str, pub(super) Tracer<'a>);

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = ValueError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::<ValueError>::new(self.0))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = ValueError;

    fn unit_variant(self) -> Result<()> {
        self.1.enter(PhantomData)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.1.enter(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.1.enter(VisitorSeed::Tuple(length, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value> {
        self.1.enter(VisitorSeed::Struct(fields, visitor))
    }
}
