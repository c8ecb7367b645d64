//! serde's access traits, through which a type's visitor reads the children of a [`Source`].

use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeSeed};

use super::slot::{OfStruct, OfTuple, Slot, misused, typed_requests, with_slot};
use super::{
    AnyEnum, AnyMap, AnySeed, AnySeq, BuiltType, Error, Payload, Result, Seed, Source, Visitor,
};
use crate::value::reader::Names;
use crate::value::skipped_fields::{Collections, VisitorType};

/// Reads a type with no seed.
struct Plain<T>(Option<T>);

impl<'de, T: Deserialize<'de>> AnySeed<'de> for Plain<T> {
    fn read(&mut self, source: Source<'_, 'de>) -> Result<()> {
        match T::deserialize(source) {
            Ok(value) => self.0 = Some(value),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// Calls an accessor's method with a seed. Gives the value that was built, or `None` at the end.
macro_rules! next {
    ($access:expr, $method:ident, with $seed:ident, $ty:expr, $collections:expr) => {
        with_slot!(
            (),
            $seed,
            |inner| $access.$method(Seed {
                inner,
                ty: $ty,
                is_plain: false,
                collections: $collections
            }),
            |value| Some(value),
            Ok(None)
        )
    };
    ($access:expr, $method:ident, $type:ty, $ty:expr, $collections:expr) => {{
        let mut slot = Plain::<$type>(None);
        match $access.$method(Seed {
            inner: &mut slot,
            ty: $ty,
            is_plain: true,
            collections: $collections,
        }) {
            Ok(()) => Ok(slot.0),
            Err(error) => Err(error),
        }
    }};
}

/// For a value that must be there.
macro_rules! required {
    ($next:expr) => {
        match $next {
            Ok(Some(value)) => Ok(value),
            Ok(None) => Err(misused()),
            Err(error) => Err(error),
        }
    };
}

/// The fields of a struct, a tuple or an array.
pub(super) struct TupleItems<'a, 'de>(pub(super) &'a mut dyn AnySeq<'de>);

impl<'de> de::SeqAccess<'de> for TupleItems<'_, 'de> {
    type Error = Error;

    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        next!(self.0, next, T, Some(const { &BuiltType::of::<T>() }), None)
    }

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        next!(self.0, next, with seed, Some(const { &BuiltType::of::<S::Value>() }), None)
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

/// Items that may belong to a `Vec`.
pub(super) struct ListItems<'a, 'de>(pub(super) &'a mut dyn AnySeq<'de>);

impl<'de> de::SeqAccess<'de> for ListItems<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        next!(self.0, next, with seed, None, Some(const { &Collections::lists::<S::Value>() }))
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

pub(super) struct Entries<'a, 'de>(pub(super) &'a mut dyn AnyMap<'de>);

impl<'de> de::MapAccess<'de> for Entries<'_, 'de> {
    type Error = Error;

    fn next_key<K: Deserialize<'de>>(&mut self) -> Result<Option<K>> {
        next!(self.0, key, K, None, None)
    }

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        next!(self.0, key, with seed, None, None)
    }

    fn next_value<T: Deserialize<'de>>(&mut self) -> Result<T> {
        required!(next!(self.0, value, T, Some(const { &BuiltType::of::<T>() }), None))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        required!(
            next!(self.0, value, with seed, Some(const { &BuiltType::of::<S::Value>() }), None)
        )
    }

    fn next_entry_seed<K: DeserializeSeed<'de>, V: DeserializeSeed<'de>>(
        &mut self,
        key: K,
        value: V,
    ) -> Result<Option<(K::Value, V::Value)>> {
        match next!(self.0, key, with key, None, Some(const { &Collections::maps::<K::Value, V::Value>() }))?
        {
            Some(key) => Ok(Some((key, self.next_value_seed(value)?))),
            None => Ok(None),
        }
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

pub(super) struct Variant<'a, 'de>(pub(super) &'a mut dyn AnyEnum<'de>);

impl<'de> Variant<'_, 'de> {
    fn newtype(self, seed: Seed<'_, 'de>) -> Result<()> {
        self.0.payload(Payload::Newtype(seed))
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        match required!(next!(self.0, variant, with seed, None, None)) {
            Ok(name) => Ok((name, self)),
            Err(error) => Err(error),
        }
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        self.0.payload(Payload::Unit)
    }

    fn newtype_variant<T: Deserialize<'de>>(self) -> Result<T> {
        required!(next!(self, newtype, T, Some(const { &BuiltType::of::<T>() }), None))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        required!(
            next!(self, newtype, with seed, Some(const { &BuiltType::of::<S::Value>() }), None)
        )
    }

    typed_requests! {
        tuple_variant(length: usize) => OfTuple, |from, to| from.payload(Payload::Tuple(length, to));
        struct_variant(fields: Names) => OfStruct, |from, to| from.payload(Payload::Struct(fields, to));
    }
}
