//! Makes a [`Source`] of an ordinary deserializer.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, VariantAccess};

use super::{
    AnyDeserializer, AnyEnum, AnyMap, AnySeq, Error, Payload, Request, Result, Seed, Source, Visit,
    Visitor,
};

/// Calls `read` with the deserializer as a source.
#[inline]
pub(crate) fn read_from<'de, T>(
    deserializer: impl Deserializer<'de>,
    read: impl FnOnce(Source<'_, 'de>) -> T,
) -> T {
    read(Source(&mut Foreign(Some(deserializer))))
}

/// One of serde's deserializers or accessors.
struct Foreign<T>(T);

fn erase<T>(result: std::result::Result<T, impl fmt::Display>) -> Result<()> {
    result.map(drop).map_err(|error| Error::new(&error))
}

fn out_of_order() -> Error {
    Error::new(&"a value was asked for twice, or out of order")
}

impl<'de, D: Deserializer<'de>> AnyDeserializer<'de> for Foreign<Option<D>> {
    fn request(&mut self, request: Request, visitor: Visitor<'_, 'de>) -> Result<()> {
        let from = self.0.take().ok_or_else(out_of_order)?;
        macro_rules! dispatch {
            ($($request:ident $(($($argument:ident),*))? $method:ident)*) => {
                match request {
                    $(Request::$request { .. } => |from, request, visitor| {
                        let Request::$request $(($($argument),*))? = request else { unreachable!() };
                        from.$method($($($argument,)*)? visitor)
                    },)*
                }
            };
        }
        // Calls in one `match` would each have their own stack space in a debug build, and this
        // function recurses as deeply as the input nests.
        let call: fn(D, Request, Visitor<'_, 'de>) -> std::result::Result<(), D::Error> = dispatch! {
            Any deserialize_any Bool deserialize_bool Char deserialize_char
            I8 deserialize_i8 I16 deserialize_i16 I32 deserialize_i32 I64 deserialize_i64
            U8 deserialize_u8 U16 deserialize_u16 U32 deserialize_u32 U64 deserialize_u64
            I128 deserialize_i128 U128 deserialize_u128 F32 deserialize_f32 F64 deserialize_f64
            Str deserialize_str String deserialize_string Identifier deserialize_identifier
            Bytes deserialize_bytes ByteBuf deserialize_byte_buf IgnoredAny deserialize_ignored_any
            Option deserialize_option Unit deserialize_unit Seq deserialize_seq Map deserialize_map
            UnitStruct(name) deserialize_unit_struct NewtypeStruct(name) deserialize_newtype_struct
            Tuple(length) deserialize_tuple TupleStruct(name, length) deserialize_tuple_struct
            Struct(name, fields) deserialize_struct Enum(name, variants) deserialize_enum
        };
        erase(call(from, request, visitor))
    }
}

impl<'de, A: de::SeqAccess<'de>> AnySeq<'de> for Foreign<A> {
    fn next(&mut self, seed: Seed<'_, 'de>) -> Result<()> {
        erase(self.0.next_element_seed(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

impl<'de, A: de::MapAccess<'de>> AnyMap<'de> for Foreign<A> {
    fn key(&mut self, seed: Seed<'_, 'de>) -> Result<()> {
        erase(self.0.next_key_seed(seed))
    }

    fn value(&mut self, seed: Seed<'_, 'de>) -> Result<()> {
        erase(self.0.next_value_seed(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

/// An enum's accessor before its variant is known, and the variant's accessor after that.
impl<'de, A: EnumAccess<'de>> AnyEnum<'de> for Foreign<(Option<A>, Option<A::Variant>)> {
    fn variant(&mut self, seed: Seed<'_, 'de>) -> Result<()> {
        let access = self.0.0.take().ok_or_else(out_of_order)?;
        erase(access.variant_seed(seed).map(|((), variant)| self.0.1 = Some(variant)))
    }

    fn payload(&mut self, payload: Payload<'_, 'de>) -> Result<()> {
        let variant = self.0.1.take().ok_or_else(out_of_order)?;
        erase(match payload {
            Payload::Unit => variant.unit_variant(),
            Payload::Newtype(seed) => variant.newtype_variant_seed(seed),
            Payload::Tuple(length, visitor) => variant.tuple_variant(length, visitor),
            Payload::Struct(fields, visitor) => variant.struct_variant(fields, visitor),
        })
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_, 'de> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> std::result::Result<(), D::Error> {
        self.read(Source(&mut Foreign(Some(from)))).map_err(|error| error.convert())
    }
}

/// Visitor methods. `$error` is the error type of the deserializer that calls the method.
macro_rules! visits {
    ($($method:ident<$generic:ident: $bound:path>($($value:ident: $type:ty)?) -> $error:ty { $visit:expr })*) => {$(
        #[inline]
        fn $method<$generic: $bound>(self, $($value: $type)?) -> std::result::Result<(), $error> {
            self.visit($visit).map_err(|error| error.convert())
        }
    )*};
    ($($method:ident($type:ty) $visit:ident)*) => {
        visits! { $($method<E: de::Error>(value: $type) -> E { Visit::$visit(value) })* }
    };
}

impl<'de> de::Visitor<'de> for Visitor<'_, 'de> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(formatter)
    }

    // serde's default methods forward owned strings and bytes to these methods.
    visits! {
        visit_bool(bool) Bool visit_char(char) Char visit_f32(f32) F32 visit_f64(f64) F64
        visit_i8(i8) I8 visit_i16(i16) I16 visit_i32(i32) I32 visit_i64(i64) I64
        visit_u8(u8) U8 visit_u16(u16) U16 visit_u32(u32) U32 visit_u64(u64) U64
        visit_i128(i128) I128 visit_u128(u128) U128
        visit_str(&str) Str visit_borrowed_str(&'de str) BorrowedStr
        visit_bytes(&[u8]) Bytes visit_borrowed_bytes(&'de [u8]) BorrowedBytes
    }

    visits! {
        visit_none<E: de::Error>() -> E { Visit::None }
        visit_unit<E: de::Error>() -> E { Visit::Unit }
        visit_some<D: Deserializer<'de>>(from: D) -> D::Error {
            Visit::Some(Source(&mut Foreign(Some(from))))
        }
        visit_newtype_struct<D: Deserializer<'de>>(from: D) -> D::Error {
            Visit::Newtype(Source(&mut Foreign(Some(from))))
        }
        visit_seq<A: de::SeqAccess<'de>>(items: A) -> A::Error { Visit::Seq(&mut Foreign(items)) }
        visit_map<A: de::MapAccess<'de>>(entries: A) -> A::Error { Visit::Map(&mut Foreign(entries)) }
        visit_enum<A: EnumAccess<'de>>(access: A) -> A::Error {
            Visit::Enum(&mut Foreign((Some(access), None::<A::Variant>)))
        }
    }
}
