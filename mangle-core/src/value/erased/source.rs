//! The `Deserializer` that a game's types see.

use std::any::Any;
use std::marker::PhantomData;

use serde::de::{self, Deserialize};

use super::slot::{
    OfEnum, OfName, OfNewtype, OfOption, OfStruct, OfTuple, OfUnit, Open, Slot, misused,
    typed_requests, with_slot,
};
use super::{Error, Request, Result, Source, Visitor};
use crate::value::reader::Names;
use crate::value::skipped_fields::VisitorType;

pub(crate) fn build<'de, T: Deserialize<'de> + 'static>(
    source: Source<'_, 'de>,
) -> Result<Box<dyn Any>> {
    match T::deserialize(source) {
        Ok(value) => Ok(Box::new(value)),
        Err(error) => Err(error),
    }
}

impl<'de> Source<'_, 'de> {
    fn open<V: de::Visitor<'de>>(self, request: Request, visitor: V) -> Result<V::Value> {
        with_slot!(Open, visitor, |inner| self.0.request(request, Visitor { inner, ty: None }))
    }

    fn any_name<V: de::Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.open(Request::Identifier, visitor)
    }

    fn known_name<V: de::Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        with_slot!(OfName, visitor, |inner| self.name(inner))
    }
}

macro_rules! open_requests {
    ($($method:ident $request:ident)*) => {$(
        fn $method<V: de::Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.open(Request::$request, visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Source<'_, 'de> {
    type Error = Error;

    open_requests! {
        deserialize_bool Bool deserialize_char Char deserialize_f32 F32 deserialize_f64 F64
        deserialize_i8 I8 deserialize_i16 I16 deserialize_i32 I32 deserialize_i64 I64
        deserialize_u8 U8 deserialize_u16 U16 deserialize_u32 U32 deserialize_u64 U64
        deserialize_i128 I128 deserialize_u128 U128 deserialize_str Str deserialize_string String
        deserialize_bytes Bytes deserialize_byte_buf ByteBuf deserialize_unit Unit
        deserialize_seq Seq deserialize_ignored_any IgnoredAny
    }

    typed_requests! {
        deserialize_any() => Open, |from, to| from.request(Request::Any, to);
        deserialize_map() => Open, |from, to| from.request(Request::Map, to);
        deserialize_option() => OfOption, |from, to| from.request(Request::Option, to);
        deserialize_tuple(length: usize) => OfTuple, |from, to| from.request(Request::Tuple(length), to);
        deserialize_unit_struct(name: &'static str) => OfUnit,
            |from, to| from.request(Request::UnitStruct(name), to);
        deserialize_newtype_struct(name: &'static str) => OfNewtype,
            |from, to| Source(from).newtype(name, to);
        deserialize_tuple_struct(name: &'static str, length: usize) => OfTuple,
            |from, to| from.request(Request::TupleStruct(name, length), to);
        deserialize_struct(name: &'static str, fields: Names) => OfStruct,
            |from, to| from.request(Request::Struct(name, fields), to);
        deserialize_enum(name: &'static str, variants: Names) => OfEnum,
            |from, to| from.request(Request::Enum(name, variants), to);
    }

    fn deserialize_identifier<V: de::Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // A derive builds a small enum of its names, unless `flatten` makes it keep any key. A visitor
        // that builds `()` is the recorder's, which stands for some other visitor.
        let read: fn(Self, V) -> _ = const {
            if matches!(size_of::<V::Value>(), 1 | 2) { Self::known_name } else { Self::any_name }
        };
        read(self, visitor)
    }
}
