//! Holds a type's visitor or seed behind a trait object, and then the value that it has built.
//!
//! A request for a struct, an enum or a name compiles only the visitor methods that could suit it.

use std::fmt;
use std::marker::PhantomData;
use std::mem::replace;

use serde::de::{self, DeserializeSeed};

use super::access::{Entries, ListItems, TupleItems, Variant};
use super::narrow::{AnyName, Name};
use super::{AnySeed, AnyVisitor, Error, Result, Source, Visit};

/// A visitor or a seed, and later the value that it has built. `Kind` selects the visitor's methods.
pub(super) enum Slot<Kind, Input, Output> {
    Ready(Input, PhantomData<Kind>),
    Busy,
    Done(Output),
}

#[cold]
pub(super) fn misused() -> Error {
    Error::new(&"the deserializer didn't read exactly one value")
}

/// Puts a result into a slot.
macro_rules! store {
    ($slot:ident, $result:expr) => {
        match $result {
            Ok(value) => {
                *$slot = Slot::Done(value);
                Ok(())
            }
            Err(error) => Err(error),
        }
    };
}

/// Runs `$read` with a slot, and gives the value that was built, or else `$unused`.
macro_rules! with_slot {
    ($kind:ty, $input:expr, |$slot:ident| $read:expr) => {
        with_slot!($kind, $input, |$slot| $read, |value| value, Err(misused()))
    };
    ($kind:ty, $input:expr, |$slot:ident| $read:expr, |$value:ident| $done:expr, $unused:expr) => {{
        let mut slot = Slot::Ready($input, PhantomData::<$kind>);
        let $slot = &mut slot;
        #[allow(clippy::question_mark, reason = "`?` would compile more functions for each type")]
        if let Err(error) = $read {
            return Err(error);
        }
        if let Slot::Done($value) = slot { Ok($done) } else { $unused }
    }};
}

/// Apart from the methods that recurse, which keeps their stack frame small in a debug build.
fn visit_scalar<'de, V: de::Visitor<'de>>(visitor: V, visit: Visit<'_, 'de>) -> Result<V::Value> {
    match visit {
        Visit::Bool(value) => visitor.visit_bool(value),
        Visit::I8(value) => visitor.visit_i8(value),
        Visit::I16(value) => visitor.visit_i16(value),
        Visit::I32(value) => visitor.visit_i32(value),
        Visit::I64(value) => visitor.visit_i64(value),
        Visit::I128(value) => visitor.visit_i128(value),
        Visit::U8(value) => visitor.visit_u8(value),
        Visit::U16(value) => visitor.visit_u16(value),
        Visit::U32(value) => visitor.visit_u32(value),
        Visit::U64(value) => visitor.visit_u64(value),
        Visit::U128(value) => visitor.visit_u128(value),
        Visit::F32(value) => visitor.visit_f32(value),
        Visit::F64(value) => visitor.visit_f64(value),
        Visit::Char(value) => visitor.visit_char(value),
        Visit::Str(value) => visitor.visit_str(value),
        Visit::BorrowedStr(value) => visitor.visit_borrowed_str(value),
        Visit::Bytes(value) => visitor.visit_bytes(value),
        Visit::BorrowedBytes(value) => visitor.visit_borrowed_bytes(value),
        Visit::None => visitor.visit_none(),
        Visit::Unit => visitor.visit_unit(),
        other => Err(other.refuse(&visitor)),
    }
}

/// A hand-written visitor of a struct or an enum may also take a simpler value, such as an older
/// save has in its place.
fn visit_shorthand<'de, V: de::Visitor<'de>>(
    visitor: V,
    visit: Visit<'_, 'de>,
) -> Result<V::Value> {
    match visit {
        Visit::Unit => visitor.visit_unit(),
        Visit::Bool(value) => visitor.visit_bool(value),
        Visit::U64(value) => visitor.visit_u64(value),
        Visit::I64(value) => visitor.visit_i64(value),
        Visit::U128(value) => visitor.visit_u128(value),
        Visit::I128(value) => visitor.visit_i128(value),
        Visit::F32(value) => visitor.visit_f32(value),
        Visit::F64(value) => visitor.visit_f64(value),
        Visit::Char(value) => visitor.visit_char(value),
        Visit::Str(value) | Visit::BorrowedStr(value) => visitor.visit_str(value),
        Visit::Bytes(value) | Visit::BorrowedBytes(value) => visitor.visit_bytes(value),
        Visit::None => visitor.visit_none(),
        Visit::Some(source) => visitor.visit_some(source),
        other => Err(other.refuse(&visitor)),
    }
}

/// Declares each kind of visitor, with the methods that are compiled for it.
macro_rules! visitors {
    ($($(#[$doc:meta])* $kind:ident $(, else $fallback:ident)? { $($visit:pat => $method:ident($($argument:expr)?),)* })*) => {$(
        $(#[$doc])*
        pub(super) enum $kind {}

        impl<'de, V: de::Visitor<'de>> AnyVisitor<'de> for Slot<$kind, V, V::Value> {
            fn visit(&mut self, visit: Visit<'_, 'de>) -> Result<()> {
                let Slot::Ready(visitor, _) = replace(self, Slot::Busy) else { return Err(misused()) };
                store!(self, match visit {
                    $($visit => visitor.$method($($argument)?),)*
                    $(other => $fallback(visitor, other),)?
                    #[allow(unreachable_patterns, reason = "a kind may have a fallback")]
                    other => Err(other.refuse(&visitor)),
                })
            }

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    Slot::Ready(visitor, _) => visitor.expecting(formatter),
                    _ => Ok(()),
                }
            }
        }
    )*};
}

visitors! {
    /// Most such visitors are serde's own, and so are compiled once for all types.
    Open, else visit_scalar {
        Visit::Some(source) => visit_some(source),
        Visit::Newtype(source) => visit_newtype_struct(source),
        Visit::Seq(items) => visit_seq(ListItems(items)),
        Visit::Map(entries) => visit_map(Entries(entries)),
        Visit::Enum(variant) => visit_enum(Variant(variant)),
    }
    OfOption {
        Visit::None => visit_none(),
        Visit::Some(source) => visit_some(source),
        Visit::Unit => visit_unit(),
    }
    OfUnit {
        Visit::Unit => visit_unit(),
    }
    OfNewtype {
        Visit::Newtype(source) => visit_newtype_struct(source),
        Visit::Seq(items) => visit_seq(TupleItems(items)),
    }
    OfTuple, else visit_shorthand {
        Visit::Seq(items) => visit_seq(TupleItems(items)),
        Visit::Map(entries) => visit_map(Entries(entries)),
    }
    OfStruct, else visit_shorthand {
        Visit::Seq(items) => visit_seq(TupleItems(items)),
        Visit::Map(entries) => visit_map(Entries(entries)),
    }
    OfEnum, else visit_shorthand {
        Visit::Seq(items) => visit_seq(TupleItems(items)),
        Visit::Map(entries) => visit_map(Entries(entries)),
        Visit::Enum(variant) => visit_enum(Variant(variant)),
    }
}

/// A visitor that only picks one of the names that it knows.
pub(super) enum OfName {}

impl<'de, V: de::Visitor<'de>> AnyName<'de> for Slot<OfName, V, V::Value> {
    fn visit(&mut self, name: Name<'_>) -> Result<()> {
        let Slot::Ready(visitor, _) = replace(self, Slot::Busy) else { return Err(misused()) };
        store!(
            self,
            match name {
                Name::Text(text) => visitor.visit_str(text),
                Name::Index(index) => visitor.visit_u64(index),
            }
        )
    }
}

impl<'de, S: DeserializeSeed<'de>> AnySeed<'de> for Slot<(), S, S::Value> {
    fn read(&mut self, source: Source<'_, 'de>) -> Result<()> {
        let Slot::Ready(seed, _) = replace(self, Slot::Busy) else { return Err(misused()) };
        store!(self, seed.deserialize(source))
    }
}

/// Methods that tell the deserializer which type their visitor builds.
macro_rules! typed_requests {
    ($($method:ident($($argument:ident: $type:ty),*) => $kind:ident, |$this:ident, $visitor:ident| $call:expr;)*) => {$(
        fn $method<V: de::Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value> {
            with_slot!($kind, visitor, |inner| {
                let $this = self.0;
                let $visitor = Visitor { inner, ty: Some(const { &VisitorType::of::<V, V::Value>() }) };
                $call
            })
        }
    )*};
}

pub(super) use {typed_requests, with_slot};
