//! The serializer that makes a `Term`.

use serde::ser::{self, Serialize};

use super::notation::{Brackets, Group, NONE, Term, quoted};
use crate::handle::AnyHandle;
use crate::handle::HANDLE_TOKEN;
use crate::value::{Value, ValueError};

type Result<T = Term> = std::result::Result<T, ValueError>;
type Name = &'static str;

/// It holds how deep it is.
#[derive(Clone, Copy)]
struct Writer(usize);

impl Term {
    pub(super) fn of<T: Serialize + ?Sized>(value: &T) -> Result {
        value.serialize(Writer(0))
    }
}

impl Writer {
    fn deeper(self) -> Result<Self> {
        (self.0 < Value::MAX_DEPTH).then_some(Self(self.0 + 1)).ok_or_else(ValueError::too_deep)
    }

    fn open(self, name: Name, kind: Brackets) -> Result<Items> {
        Ok(Items(self.deeper()?, Group { name: name.into(), kind, items: Vec::new() }))
    }
}

macro_rules! words {
    ($($method:ident($($type:ty),*) => $spell:expr;)*) => {$($(
        fn $method(self, value: $type) -> Result {
            Ok($spell(value))
        }
    )*)*};
    ($($method:ident $type:ty)*) => {
        words! { $($method($type) => |value| Term::guess(&Value::from(value));)* }
    };
}

impl ser::Serializer for Writer {
    type Ok = Term;
    type Error = ValueError;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Items;
    type SerializeTupleVariant = Items;
    type SerializeMap = Items;
    type SerializeStruct = Items;
    type SerializeStructVariant = Items;

    words! {
        serialize_bool bool serialize_char char
        serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64 serialize_i128 i128
        serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64 serialize_u128 u128
    }

    words! {
        serialize_f32(f32) => |value| Term::number(format!("{value:?}"));
        serialize_f64(f64) => |value| Term::number(format!("{value:?}"));
        serialize_str(&str) => |text| Term::Word(quoted(text).into());
        serialize_bytes(&[u8]) => |bytes: &[u8]| Term::guess(&Value::Bytes(bytes.to_vec()));
        serialize_unit_struct(Name) => |_| Term::guess(&Value::Unit);
    }

    fn serialize_none(self) -> Result {
        Ok(NONE)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self.deeper()?).map(Term::some)
    }

    fn serialize_unit(self) -> Result {
        self.serialize_unit_struct("")
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result {
        Ok(Term::key(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Result {
        if name != HANDLE_TOKEN {
            return value.serialize(self.deeper()?);
        }
        Ok(Term::handle(AnyHandle::from_bits(Value::of(value)?.to()?).unwrap_or_default()))
    }

    fn serialize_newtype_variant<T>(self, _: Name, _: u32, variant: Name, value: &T) -> Result
    where
        T: Serialize + ?Sized,
    {
        Ok(value.serialize(self.deeper()?)?.in_variant(variant.into()))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Items> {
        self.open("", Brackets::List)
    }

    fn serialize_tuple(self, _: usize) -> Result<Items> {
        self.open("", Brackets::Tuple)
    }

    fn serialize_tuple_struct(self, _: Name, length: usize) -> Result<Items> {
        self.serialize_tuple(length)
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Result<Items> {
        self.open(variant, Brackets::Tuple)
    }

    /// A struct with a flattened field writes itself as a map of unknown length.
    fn serialize_map(self, length: Option<usize>) -> Result<Items> {
        self.open("", if length.is_some() { Brackets::Map } else { Brackets::Fields })
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Items> {
        self.open("", Brackets::Fields)
    }

    fn serialize_struct_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Result<Items> {
        self.open(variant, Brackets::Fields)
    }
}

struct Items(Writer, Group);

macro_rules! items {
    ($($trait:ident::$method:ident($($name:ident)?))*) => {$(
        impl ser::$trait for Items {
            type Ok = Term;
            type Error = ValueError;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Result<()> {
                let key = None$(.or(Some(Term::key($name))))?;
                self.1.items.push((key, value.serialize(self.0)?));
                Ok(())
            }

            fn end(self) -> Result {
                Ok(Term::Group(self.1))
            }
        }
    )*};
}

items! {
    SerializeSeq::serialize_element()
    SerializeTuple::serialize_element()
    SerializeTupleStruct::serialize_field()
    SerializeTupleVariant::serialize_field()
    SerializeStruct::serialize_field(name)
    SerializeStructVariant::serialize_field(name)
}

impl ser::SerializeMap for Items {
    type Ok = Term;
    type Error = ValueError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let term = match self.1.kind {
            Brackets::Fields => Value::of(key)?.as_str().map(Term::key),
            _ => None,
        };
        if term.is_none() {
            self.1.kind = Brackets::Map;
        }
        self.1.items.push((Some(term.map_or_else(|| key.serialize(self.0), Ok)?), NONE));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let entry = self.1.items.last_mut().ok_or_else(|| ValueError::new("a value has no key"))?;
        entry.1 = value.serialize(self.0)?;
        Ok(())
    }

    /// In order, so that equal maps are spelt alike.
    fn end(mut self) -> Result {
        if self.1.kind == Brackets::Map {
            self.1.items.sort();
        }
        Ok(Term::Group(self.1))
    }
}
