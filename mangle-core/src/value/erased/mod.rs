//! The one deserializer and the one serializer that a game's types are compiled for.
//!
//! serde compiles a type's impls again for each format, and a game's crate pays for every copy. So a
//! type only ever sees [`Source`] and [`sink::Sink`], which pass each call through a trait object to
//! a scene, a save, a `Value` or one of the observers. `erased_serde` does the like, but compiles all
//! of serde's 28 visitor methods for each visitor, and hides the types that the observers need.
//!
//! `source.rs`, `slot.rs` and `access.rs` are compiled for each type. In a debug build every generic
//! call there is one more function for each type, even `?` or `map`, so those files match by hand.

mod access;
mod built_type;
mod error;
mod foreign;
mod forward;
mod item;
mod narrow;
pub(super) mod sink;
mod slot;
mod source;

use std::fmt;

use serde::de::{Expected, Unexpected};

pub(crate) use self::built_type::BuiltType;
pub(crate) use self::error::{Error, Result};
pub(crate) use self::foreign::read_from;
pub(crate) use self::item::{Erase, Item};
pub(crate) use self::source::build;
use super::reader::Names;
use super::skipped_fields::{Collections, VisitorType};

/// Deserializes a value of one type: an instance of [`build`].
pub(crate) type Build<'de> = fn(Source<'_, 'de>) -> Result<Box<dyn std::any::Any>>;

/// A deserializer of one value.
pub struct Source<'a, 'de>(pub(super) &'a mut dyn AnyDeserializer<'de>);

/// A `deserialize_*` method, and its arguments.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Any,
    Bool,
    I8,
    I16,
    I32,
    I64,
    I128,
    U8,
    U16,
    U32,
    U64,
    U128,
    F32,
    F64,
    Char,
    Str,
    String,
    Bytes,
    ByteBuf,
    Option,
    Unit,
    UnitStruct(&'static str),
    NewtypeStruct(&'static str),
    Seq,
    Tuple(usize),
    TupleStruct(&'static str, usize),
    Map,
    Struct(&'static str, Names),
    Enum(&'static str, Names),
    Identifier,
    IgnoredAny,
}

/// A `visit_*` method, and its argument.
pub(super) enum Visit<'a, 'de> {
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
    BorrowedStr(&'de str),
    Bytes(&'a [u8]),
    BorrowedBytes(&'de [u8]),
    None,
    Some(Source<'a, 'de>),
    Unit,
    Newtype(Source<'a, 'de>),
    Seq(&'a mut dyn AnySeq<'de>),
    Map(&'a mut dyn AnyMap<'de>),
    Enum(&'a mut dyn AnyEnum<'de>),
}

impl Visit<'_, '_> {
    /// The error that serde's default method for this visit gives.
    fn refuse(self, expected: &dyn Expected) -> Error {
        let found = match self {
            Self::Bool(value) => Unexpected::Bool(value),
            Self::I8(value) => Unexpected::Signed(value.into()),
            Self::I16(value) => Unexpected::Signed(value.into()),
            Self::I32(value) => Unexpected::Signed(value.into()),
            Self::I64(value) => Unexpected::Signed(value),
            Self::U8(value) => Unexpected::Unsigned(value.into()),
            Self::U16(value) => Unexpected::Unsigned(value.into()),
            Self::U32(value) => Unexpected::Unsigned(value.into()),
            Self::U64(value) => Unexpected::Unsigned(value),
            Self::I128(_) | Self::U128(_) => Unexpected::Other("a 128-bit integer"),
            Self::F32(value) => Unexpected::Float(value.into()),
            Self::F64(value) => Unexpected::Float(value),
            Self::Char(value) => Unexpected::Char(value),
            Self::Str(value) => Unexpected::Str(value),
            Self::BorrowedStr(value) => Unexpected::Str(value),
            Self::Bytes(value) => Unexpected::Bytes(value),
            Self::BorrowedBytes(value) => Unexpected::Bytes(value),
            Self::None | Self::Some(_) => Unexpected::Option,
            Self::Unit => Unexpected::Unit,
            Self::Newtype(_) => Unexpected::NewtypeStruct,
            Self::Seq(_) => Unexpected::Seq,
            Self::Map(_) => Unexpected::Map,
            Self::Enum(_) => Unexpected::Enum,
        };
        serde::de::Error::invalid_type(found, expected)
    }
}

/// A type's visitor, which keeps the value that it builds.
pub(super) struct Visitor<'a, 'de> {
    inner: &'a mut dyn AnyVisitor<'de>,
    /// `None` if the request is for a scalar, a list or a name.
    pub(super) ty: Option<&'static VisitorType>,
}

impl<'de> Visitor<'_, 'de> {
    #[inline]
    pub(super) fn visit(self, visit: Visit<'_, 'de>) -> Result<()> {
        self.inner.visit(visit)
    }
}

/// A seed, which keeps the value that it builds.
pub(super) struct Seed<'a, 'de> {
    inner: &'a mut dyn AnySeed<'de>,
    /// The type that is built. `None` for a key.
    pub(super) ty: Option<&'static BuiltType>,
    /// Whether the seed is only the type's own `Deserialize`.
    pub(super) is_plain: bool,
    /// For an item of a list or a key of a map: the collections that could hold the value.
    pub(super) collections: Option<&'static Collections>,
}

impl<'de> Seed<'_, 'de> {
    #[inline]
    pub(super) fn read(self, source: Source<'_, 'de>) -> Result<()> {
        self.inner.read(source)
    }
}

trait AnyVisitor<'de> {
    fn visit(&mut self, visit: Visit<'_, 'de>) -> Result<()>;
    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result;
}

trait AnySeed<'de> {
    fn read(&mut self, source: Source<'_, 'de>) -> Result<()>;
}

/// `Deserializer` as a trait object. A call that succeeds must have used the visitor.
pub(super) trait AnyDeserializer<'de> {
    fn request(&mut self, request: Request, visitor: Visitor<'_, 'de>) -> Result<()>;
}

/// `SeqAccess` as a trait object. At the end, `next` leaves the seed unused.
pub(super) trait AnySeq<'de> {
    fn next(&mut self, seed: Seed<'_, 'de>) -> Result<()>;

    fn size_hint(&self) -> Option<usize> {
        None
    }
}

/// `MapAccess` as a trait object. At the end, `key` leaves the seed unused.
pub(super) trait AnyMap<'de> {
    fn key(&mut self, seed: Seed<'_, 'de>) -> Result<()>;
    fn value(&mut self, seed: Seed<'_, 'de>) -> Result<()>;

    fn size_hint(&self) -> Option<usize> {
        None
    }
}

/// `EnumAccess` and `VariantAccess` as one trait object.
pub(super) trait AnyEnum<'de> {
    fn variant(&mut self, seed: Seed<'_, 'de>) -> Result<()>;
    fn payload(&mut self, payload: Payload<'_, 'de>) -> Result<()>;
}

/// A `*_variant` method, and its arguments.
pub(super) enum Payload<'a, 'de> {
    Unit,
    Newtype(Seed<'a, 'de>),
    Tuple(usize, Visitor<'a, 'de>),
    Struct(Names, Visitor<'a, 'de>),
}
