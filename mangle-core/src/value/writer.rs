//! The serializer that makes a [`Value`].

use std::borrow::Cow;

use serde::ser::{self, Serialize};

use super::{Value, ValueError};
use crate::handle::AnyHandle;
use crate::handle::HANDLE_TOKEN;

type Result<T = Value> = std::result::Result<T, ValueError>;

#[derive(Clone, Copy, Default)]
pub(super) struct Writer {
    depth: usize,
    /// See [`Value::with_tuples`].
    keeps_tuples: bool,
}

impl Value {
    /// Like [`of`](Self::of), but keeps what RON's syntax needs: a tuple becomes a tuple variant
    /// with an empty name, and a newtype variant becomes a tuple variant with one item.
    pub(crate) fn with_tuples<T: Serialize + ?Sized>(value: &T) -> Result {
        value.serialize(Writer { depth: 0, keeps_tuples: true })
    }
}

impl Writer {
    fn deeper(self, levels: usize) -> Result<Self> {
        let depth = self.depth + levels;
        if depth > Value::MAX_DEPTH {
            Err(ValueError::too_deep())
        } else {
            Ok(Self { depth, ..self })
        }
    }

    fn gather<T>(self, variant: Option<&'static str>, length: usize) -> Result<Gather<T>> {
        let writer = self.deeper(1 + usize::from(variant.is_some_and(|name| !name.is_empty())))?;
        Ok(Gather { writer, variant, items: Vec::with_capacity(length.min(1 << 16)) })
    }
}

macro_rules! scalars {
    ($($method:ident($ty:ty))*) => {$(
        fn $method(self, value: $ty) -> Result {
            Ok(value.into())
        }
    )*};
}

impl ser::Serializer for Writer {
    type Ok = Value;
    type Error = ValueError;
    type SerializeSeq = Gather<Value>;
    type SerializeTuple = Gather<Value>;
    type SerializeTupleStruct = Gather<Value>;
    type SerializeTupleVariant = Gather<Value>;
    type SerializeMap = Entries;
    type SerializeStruct = Gather<Field>;
    type SerializeStructVariant = Gather<Field>;

    scalars! {
        serialize_bool(bool) serialize_char(char) serialize_str(&str)
        serialize_f32(f32) serialize_f64(f64)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i128(i128) serialize_u128(u128)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        Ok(Value::Bytes(bytes.to_vec()))
    }

    fn serialize_none(self) -> Result {
        Ok(Value::Option(None))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        Ok(Value::Option(Some(value.serialize(self.deeper(1)?)?.into())))
    }

    fn serialize_unit(self) -> Result {
        Ok(Value::Unit)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        Ok(Value::Unit)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        Ok(Value::Variant(variant.into(), None))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Result {
        if name != HANDLE_TOKEN {
            return value.serialize(self);
        }
        let handle = AnyHandle::from_bits(Value::of(value)?.to()?);
        handle.map(Value::Handle).ok_or_else(|| ValueError::new("this is not a handle"))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        let payload = value.serialize(self.deeper(1)?)?;
        let payload = if self.keeps_tuples { vec![payload].into() } else { payload };
        Ok(Value::Variant(variant.into(), Some(payload.into())))
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Gather<Value>> {
        self.gather(None, length.unwrap_or(0))
    }

    fn serialize_tuple(self, length: usize) -> Result<Gather<Value>> {
        self.gather(self.keeps_tuples.then_some(""), length)
    }

    fn serialize_tuple_struct(self, _: &'static str, length: usize) -> Result<Gather<Value>> {
        self.serialize_tuple(length)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        length: usize,
    ) -> Result<Gather<Value>> {
        self.gather(Some(variant), length)
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Entries> {
        Ok(Entries { writer: self.deeper(3)?, entries: Vec::new(), sized: length.is_some() })
    }

    fn serialize_struct(self, _: &'static str, length: usize) -> Result<Gather<Field>> {
        self.gather(None, length)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        length: usize,
    ) -> Result<Gather<Field>> {
        self.gather(Some(variant), length)
    }
}

type Field = (Cow<'static, str>, Value);

/// The items of a list or the fields of a struct, which may be a variant's.
pub(super) struct Gather<T> {
    writer: Writer,
    variant: Option<&'static str>,
    items: Vec<T>,
}

macro_rules! gather {
    ($($trait:ident::$method:ident($($name:ident)?): $item:ty => $kind:ident;)*) => {$(
        impl ser::$trait for Gather<$item> {
            type Ok = Value;
            type Error = ValueError;

            fn $method<T>(&mut self, $($name: &'static str,)? value: &T) -> Result<()>
            where
                T: Serialize + ?Sized,
            {
                let item = value.serialize(self.writer)?;
                $(let item = ($name.into(), item);)?
                self.items.push(item);
                Ok(())
            }

            fn end(self) -> Result {
                let value = Value::$kind(self.items);
                Ok(match self.variant {
                    Some(variant) => Value::Variant(variant.into(), Some(Box::new(value))),
                    None => value,
                })
            }
        }
    )*};
}

gather! {
    SerializeSeq::serialize_element(): Value => List;
    SerializeTuple::serialize_element(): Value => List;
    SerializeTupleStruct::serialize_field(): Value => List;
    SerializeTupleVariant::serialize_field(): Value => List;
    SerializeStruct::serialize_field(name): Field => Struct;
    SerializeStructVariant::serialize_field(name): Field => Struct;
}

pub(super) struct Entries {
    writer: Writer,
    entries: Vec<(Value, Value)>,
    sized: bool,
}

impl ser::SerializeMap for Entries {
    type Ok = Value;
    type Error = ValueError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.entries.push((key.serialize(self.writer)?, Value::Unit));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let entry = self.entries.last_mut().ok_or_else(|| ValueError::new("a value has no key"))?;
        entry.1 = value.serialize(self.writer)?;
        Ok(())
    }

    fn end(self) -> Result {
        // A struct with a flattened field writes itself as a map of unknown length.
        if self.sized || self.entries.iter().any(|(key, _)| key.as_str().is_none()) {
            return Ok(Value::Map(self.entries));
        }
        let fields = self.entries.into_iter().filter_map(|entry| match entry {
            (Value::String(name), value) => Some((name.into(), value)),
            _ => None,
        });
        Ok(Value::Struct(fields.collect()))
    }
}
