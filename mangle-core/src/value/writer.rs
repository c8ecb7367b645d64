//! The serializer that makes a [`Value`].

use serde::ser::{self, Serialize};

use super::compound::{compound_methods, impl_compound};
use super::{Container, Value, ValueError};
use crate::handle::{AnyHandle, HANDLE_TOKEN};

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
        Ok(Self { depth: ValueError::check_depth(self.depth + levels, Value::MAX_DEPTH)?, ..self })
    }

    fn newtype_variant<T: Serialize + ?Sized>(self, variant: &'static str, value: &T) -> Result {
        let payload = value.serialize(self.deeper(1)?)?;
        let payload = if self.keeps_tuples { vec![payload].into() } else { payload };
        Ok(Value::Variant(variant.into(), Some(payload.into())))
    }

    fn begin(
        self,
        container: Container,
        _: &str,
        variant: Option<&'static str>,
        length: usize,
    ) -> Result<Compound> {
        let writer = self.deeper(1 + usize::from(variant.is_some()))?;
        let capacity = length.min(1 << 16);
        let (variant, body) = match container {
            Container::Struct => (variant, Value::Struct(Vec::with_capacity(capacity))),
            _ => {
                let variant = variant.or(self.keeps_tuples.then_some(""));
                (variant, Value::List(Vec::with_capacity(capacity)))
            }
        };
        Ok(Compound { writer, variant, body, may_be_struct: false })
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

    compound_methods!(Compound);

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

    fn serialize_seq(self, length: Option<usize>) -> Result<Compound> {
        let list = self.begin(Container::List, "", None, length.unwrap_or(0))?;
        Ok(Compound { variant: None, ..list })
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Compound> {
        let (writer, body) = (self.deeper(3)?, Value::Map(Vec::new()));
        Ok(Compound { writer, variant: None, body, may_be_struct: length.is_none() })
    }
}

/// A list, map or struct that is being built.
pub(super) struct Compound {
    writer: Writer,
    /// The name of the enum variant whose payload is `body`, if it is a payload.
    variant: Option<&'static str>,
    body: Value,
    /// Whether this is a map of unknown length. A struct with a flattened field serializes as one.
    may_be_struct: bool,
}

impl_compound!(Compound => Value, ValueError);

impl Compound {
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        if let Value::List(items) = &mut self.body {
            items.push(value.serialize(self.writer)?);
        }
        Ok(())
    }

    fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<()> {
        if let Value::Struct(fields) = &mut self.body {
            fields.push((name.into(), value.serialize(self.writer)?));
        }
        Ok(())
    }

    fn skip(&self, _: &str) -> Result<()> {
        Ok(())
    }

    fn entry_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        if let Value::Map(entries) = &mut self.body {
            entries.push((key.serialize(self.writer)?, Value::Unit));
        }
        Ok(())
    }

    fn entry_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let entry =
            if let Value::Map(entries) = &mut self.body { entries.last_mut() } else { None };
        let entry = entry.ok_or_else(|| ValueError::new("a value has no key"))?;
        entry.1 = value.serialize(self.writer)?;
        Ok(())
    }

    fn close(self) -> Result {
        Ok(match (self.variant, self.body) {
            (Some(variant), body) => Value::Variant(variant.into(), Some(body.into())),
            (None, Value::Map(entries))
                if self.may_be_struct && entries.iter().all(|it| it.0.as_str().is_some()) =>
            {
                let fields = entries.into_iter().filter_map(|entry| match entry {
                    (Value::String(name), value) => Some((name.into(), value)),
                    _ => None,
                });
                Value::Struct(fields.collect())
            }
            (None, body) => body,
        })
    }
}
