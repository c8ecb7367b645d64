//! The `Serializer` that a game's types see.

use serde::ser::{self, Serialize};

use super::{Error, Item, Result};

/// A serializer of one value, and then of that value's members.
pub(super) struct Sink<'a>(pub(super) &'a mut dyn AnySerializer);

/// serde's serializer traits as one trait object.
pub(crate) trait AnySerializer {
    /// For a compound value's first and last call, the caller is the `Serialize` that writes it.
    #[track_caller]
    fn call(&mut self, call: Call<'_>) -> Result<()>;
}

/// A method of serde's serializer traits, and its arguments.
pub(crate) enum Call<'a> {
    Scalar(Scalar<'a>),
    Some(&'a Item<'a>),
    Newtype(&'static str, &'a Item<'a>),
    NewtypeVariant(Variant, &'a Item<'a>),
    Begin(Compound),
    /// An item of a list or a tuple, or the value of a map's entry.
    Element(&'a Item<'a>),
    Key(&'a Item<'a>),
    Field(&'static str, &'a Item<'a>),
    SkipField(&'static str),
    End,
}

/// A value with no members.
pub(crate) enum Scalar<'a> {
    Bool(bool),
    I8(i8),
    I16(i16),
    I32(i32),
    I64(i64),
    I128(i128),
    U8(u8),
    U16(u16),
    U32(u32),
    U64(u64),
    U128(u128),
    F32(f32),
    F64(f64),
    Char(char),
    Str(&'a str),
    Bytes(&'a [u8]),
    None,
    Unit,
    UnitStruct(&'static str),
    UnitVariant(Variant),
}

/// A kind of value that has members, with its name and its length.
pub(crate) enum Compound {
    Seq(Option<usize>),
    Map(Option<usize>),
    Tuple(usize),
    TupleStruct(&'static str, usize),
    TupleVariant(Variant, usize),
    Struct(&'static str, usize),
    StructVariant(Variant, usize),
}

/// An enum's name, and the index and name of one of its variants.
pub(crate) struct Variant(pub(crate) &'static str, pub(crate) u32, pub(crate) &'static str);

macro_rules! scalars {
    ($($method:ident($type:ty) $scalar:ident)*) => {$(
        fn $method(self, value: $type) -> Result<()> {
            self.0.call(Call::Scalar(Scalar::$scalar(value)))
        }
    )*};
}

macro_rules! compounds {
    ($($method:ident($($argument:ident: $type:ty),*) => $compound:expr;)*) => {$(
        #[track_caller]
        fn $method(self, $($argument: $type),*) -> Result<Self> {
            self.0.call(Call::Begin($compound))?;
            Ok(self)
        }
    )*};
}

type Name = &'static str;

impl ser::Serializer for Sink<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeMap = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    scalars! {
        serialize_i8(i8) I8 serialize_i16(i16) I16 serialize_i32(i32) I32 serialize_i64(i64) I64
        serialize_u8(u8) U8 serialize_u16(u16) U16 serialize_u32(u32) U32 serialize_u64(u64) U64
        serialize_i128(i128) I128 serialize_u128(u128) U128
        serialize_f32(f32) F32 serialize_f64(f64) F64
        serialize_bool(bool) Bool serialize_char(char) Char
        serialize_str(&str) Str serialize_bytes(&[u8]) Bytes serialize_unit_struct(Name) UnitStruct
    }

    compounds! {
        serialize_seq(length: Option<usize>) => Compound::Seq(length);
        serialize_map(length: Option<usize>) => Compound::Map(length);
        serialize_tuple(length: usize) => Compound::Tuple(length);
        serialize_tuple_struct(name: Name, length: usize) => Compound::TupleStruct(name, length);
        serialize_struct(name: Name, length: usize) => Compound::Struct(name, length);
        serialize_tuple_variant(name: Name, index: u32, variant: Name, length: usize) =>
            Compound::TupleVariant(Variant(name, index, variant), length);
        serialize_struct_variant(name: Name, index: u32, variant: Name, length: usize) =>
            Compound::StructVariant(Variant(name, index, variant), length);
    }

    fn serialize_none(self) -> Result<()> {
        self.0.call(Call::Scalar(Scalar::None))
    }

    fn serialize_unit(self) -> Result<()> {
        self.0.call(Call::Scalar(Scalar::Unit))
    }

    fn serialize_unit_variant(self, name: Name, index: u32, variant: Name) -> Result<()> {
        self.0.call(Call::Scalar(Scalar::UnitVariant(Variant(name, index, variant))))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        self.0.call(Call::Some(&Item::new(&value)))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Result<()> {
        self.0.call(Call::Newtype(name, &Item::new(&value)))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<()> {
        self.0.call(Call::NewtypeVariant(Variant(name, index, variant), &Item::new(&value)))
    }

    /// serde's default compiles several more functions for each type of list.
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<()> {
        let items = items.into_iter();
        let (least, most) = items.size_hint();
        self.0.call(Call::Begin(Compound::Seq(if most == Some(least) { most } else { None })))?;
        for item in items {
            self.0.call(Call::Element(&Item::new(&&item)))?;
        }
        self.0.call(Call::End)
    }
}

macro_rules! members {
    ($($trait:ident { $($method:ident($($name:ident)?) $call:ident),* $(; $skip:ident)? })*) => {$(
        impl ser::$trait for Sink<'_> {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Result<()> {
                self.0.call(Call::$call($($name,)? &Item::new(&value)))
            })*

            $(fn $skip(&mut self, name: Name) -> Result<()> {
                self.0.call(Call::SkipField(name))
            })?

            #[track_caller]
            fn end(self) -> Result<()> {
                self.0.call(Call::End)
            }
        }
    )*};
}

members! {
    SerializeSeq { serialize_element() Element }
    SerializeTuple { serialize_element() Element }
    SerializeTupleStruct { serialize_field() Element }
    SerializeTupleVariant { serialize_field() Element }
    SerializeMap { serialize_key() Key, serialize_value() Element }
    SerializeStruct { serialize_field(name) Field; skip_field }
    SerializeStructVariant { serialize_field(name) Field; skip_field }
}
