//! The zero of any type that has one, for a field that a save lacks.

use serde::de::{self, DeserializeSeed, Visitor};

use super::reader::{Reader, Result};
use super::{Step, Value, ValueError};
use crate::AnyHandle;
use crate::contents::HANDLE_TOKEN;

/// Its reader is at a unit, which does for a struct that lacks all its fields.
pub(super) struct Zero<'a>(pub(super) Reader<'a>);

fn no_zero() -> ValueError {
    ValueError::new(
        "the save lacks this field, and no zero can stand in for it; give it `#[serde(default)]`, \
         give the whole type a `Default`, or add it in a migration",
    )
}

macro_rules! zeros {
    ($($method:ident => $visit:ident($($zero:expr)?),)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit($($zero)?).map_err(|_: ValueError| no_zero())
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Zero<'_> {
    type Error = ValueError;

    zeros! {
        deserialize_bool => visit_bool(false),
        deserialize_i8 => visit_i8(0),
        deserialize_i16 => visit_i16(0),
        deserialize_i32 => visit_i32(0),
        deserialize_i64 => visit_i64(0),
        deserialize_i128 => visit_i128(0),
        deserialize_u8 => visit_u8(0),
        deserialize_u16 => visit_u16(0),
        deserialize_u32 => visit_u32(0),
        deserialize_u64 => visit_u64(0),
        deserialize_u128 => visit_u128(0),
        deserialize_f32 => visit_f32(0.0),
        deserialize_f64 => visit_f64(0.0),
        deserialize_char => visit_char('\0'),
        deserialize_str => visit_str(""),
        deserialize_string => visit_str(""),
        deserialize_bytes => visit_bytes(&[]),
        deserialize_byte_buf => visit_bytes(&[]),
        deserialize_option => visit_none(),
        deserialize_unit => visit_unit(),
        deserialize_seq => visit_seq(de::value::SeqDeserializer::new(std::iter::empty::<u8>())),
    }

    serde::forward_to_deserialize_any! { enum identifier ignored_any }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(no_zero())
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, to: V) -> Result<V::Value> {
        match name {
            HANDLE_TOKEN => self.0.show_handle(AnyHandle::default(), to),
            _ => to.visit_newtype_struct(Self(self.0.deeper()?)),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(Zeros { reader: self.0, indices: 0..length })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.0.deserialize_map(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.0.deserialize_struct(name, fields, visitor)
    }
}

struct Zeros<'a> {
    reader: Reader<'a>,
    indices: std::ops::Range<usize>,
}

impl<'de> de::SeqAccess<'de> for Zeros<'_> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(index) = self.indices.next() else { return Ok(None) };
        let read = |inner: Reader<'_>| seed.deserialize(Zero(inner)).map(Some);
        self.reader.enter(Step::Item(index), &Value::Unit, read)
    }
}
