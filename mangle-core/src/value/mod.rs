//! Any serde value as a tree that describes itself.

mod access;
mod compound;
mod defaults;
mod display;
mod error;
mod ignored_fields;
mod node;
mod packed;
mod path;
mod read_context;
mod reader;
mod round_trip;
pub(crate) mod skipped_fields;
pub(crate) mod suggest;
mod type_finder;
pub(crate) mod validate;
mod value_type;
mod writer;

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::defaults::{DefaultValue, Defaults};
pub use self::error::ValueError;
pub(crate) use self::ignored_fields::IgnoredFieldCheck;
pub(crate) use self::node::{Entries, Items, Node, View};
pub(crate) use self::packed::{Container, Packer, Store, Stored};
pub(crate) use self::path::{Step, StepRef};
pub(crate) use self::read_context::{FieldDefaults, ReadContext};
pub(crate) use self::round_trip::check_round_trip;
pub(crate) use self::type_finder::TypeFinder;
pub use self::value_type::{ValueForm, ValueType};
use crate::handle::AnyHandle;

/// Any serde value as a tree, for code that doesn't know its type.
///
/// A value comes back from [`of`](Self::of) and [`to`](Self::to) bit for bit, handles included. A
/// newtype struct, and so an alias, is just what it wraps.
///
/// ```
/// # use mangle_core::{Value, prelude::*};
/// # use serde::{Deserialize, Serialize};
/// #[derive(Serialize)] struct Old { hp: u8, position: Vec2 }
/// #[derive(Deserialize)] struct New { health: f32, position: Vec2 }
///
/// let mut value = Value::of(&Old { hp: 3, position: Vec2::X })?;
/// assert_eq!(value.to_string(), "(hp: 3, position: [1.0, 0.0])");
/// value.rename("hp", "health");
/// assert_eq!(value.to::<New>()?.health, 3.0);
/// # Ok::<(), mangle_core::ValueError>(())
/// ```
///
/// Floats are equal when their bits are, and the order of a struct's fields doesn't count.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Value {
    /// `()`, or a unit struct.
    #[default]
    Unit,
    /// A `bool`.
    Bool(bool),
    /// An integer of any width.
    Int(i128),
    /// A `u128` that is too large for [`Int`](Self::Int).
    BigInt(u128),
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// A `char`.
    Char(char),
    /// A string.
    String(String),
    /// What a type wrote as bytes. A `Vec<u8>` is a list.
    Bytes(Vec<u8>),
    /// An `Option`.
    Option(Option<Box<Value>>),
    /// A sequence, an array, a tuple or a tuple struct.
    List(Vec<Value>),
    /// A map's keys and values, in order.
    Map(Vec<(Value, Value)>),
    /// A struct's fields.
    Struct(Vec<(Cow<'static, str>, Value)>),
    /// An enum's variant and what it holds: nothing, one value, a list or a struct.
    Variant(Cow<'static, str>, Option<Box<Value>>),
    /// A [`Handle`](crate::Handle) or an [`AnyHandle`].
    Handle(AnyHandle),
}

impl Value {
    /// How deep a value may nest. A struct, list, `Some` or variant counts one, and a map three.
    pub const MAX_DEPTH: usize = 120;

    /// Takes a value apart. It fails if the type's `Serialize` does, or past
    /// [`MAX_DEPTH`](Self::MAX_DEPTH).
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, ValueError> {
        value.serialize(writer::Writer::default())
    }

    /// Builds a `T`.
    ///
    /// An integer does for a float, a bare value for `Some` of it, and for a variant its name, or a
    /// struct or map with one entry under its name. A number out of range is an error. Fields that
    /// are missing or unknown are as the type's serde attributes have it.
    pub fn to<T: DeserializeOwned>(&self) -> Result<T, ValueError> {
        ReadContext::default().read(self, None, |reader| T::deserialize(reader))
    }

    /// A field of a struct or of a struct variant, or a map's entry under a string.
    pub fn get(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Struct(fields) => fields.iter().find(|it| it.0 == name).map(|it| &it.1),
            Self::Map(entries) => {
                entries.iter().find(|it| it.0.as_str() == Some(name)).map(|it| &it.1)
            }
            Self::Variant(_, inner) => inner.as_ref()?.get(name),
            _ => None,
        }
    }

    /// As [`get`](Self::get), to change it.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Self> {
        match self {
            Self::Struct(fields) => fields.iter_mut().find(|it| it.0 == name).map(|it| &mut it.1),
            Self::Map(entries) => {
                entries.iter_mut().find(|it| it.0.as_str() == Some(name)).map(|it| &mut it.1)
            }
            Self::Variant(_, inner) => inner.as_mut()?.get_mut(name),
            _ => None,
        }
    }

    /// Sets a field, or adds it. A unit struct or unit variant gets its first. Returns `false`, and
    /// does nothing, if this is a value that can have no fields.
    pub fn insert(&mut self, name: &str, value: impl Into<Self>) -> bool {
        if let Some(field) = self.get_mut(name) {
            *field = value.into();
            return true;
        }
        match self {
            Self::Unit => *self = Self::Struct(vec![(name.to_owned().into(), value.into())]),
            Self::Struct(fields) => fields.push((name.to_owned().into(), value.into())),
            Self::Map(entries) => entries.push((name.into(), value.into())),
            Self::Variant(_, inner) => return inner.get_or_insert_default().insert(name, value),
            _ => return false,
        }
        true
    }

    /// Takes a field out.
    pub fn remove(&mut self, name: &str) -> Option<Self> {
        match self {
            Self::Struct(fields) => {
                Some(fields.remove(fields.iter().position(|it| it.0 == name)?).1)
            }
            Self::Map(entries) => {
                Some(entries.remove(entries.iter().position(|it| it.0.as_str() == Some(name))?).1)
            }
            Self::Variant(_, inner) => inner.as_mut()?.remove(name),
            _ => None,
        }
    }

    /// Renames a field, in place of any that has the new name. Returns whether it was there.
    pub fn rename(&mut self, from: &str, to: &str) -> bool {
        self.remove(from).is_some_and(|value| self.insert(to, value))
    }

    /// A `bool`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// An integer that fits.
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Int(value) = *self { value.try_into().ok() } else { None }
    }

    /// Any number, rounded if need be.
    pub fn as_f64(&self) -> Option<f64> {
        Node::Tree(self).as_f64()
    }

    /// A string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(value) = self { Some(value) } else { None }
    }

    /// A handle.
    pub fn as_handle(&self) -> Option<AnyHandle> {
        if let Self::Handle(value) = *self { Some(value) } else { None }
    }

    /// The items of a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The items of a list, to change them.
    pub fn as_list_mut(&mut self) -> Option<&mut Vec<Self>> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// Replaces every handle inside, in an order that depends only on its shape.
    pub fn map_handles(&mut self, mut map: impl FnMut(AnyHandle) -> AnyHandle) {
        let mut waiting = vec![self];
        while let Some(value) = waiting.pop() {
            match value {
                Self::Handle(handle) => *handle = map(*handle),
                Self::Option(inner) | Self::Variant(_, inner) => {
                    waiting.extend(inner.as_deref_mut())
                }
                Self::List(items) => waiting.extend(items),
                Self::Map(entries) => waiting.extend(entries.iter_mut().flat_map(|(k, v)| [k, v])),
                Self::Struct(fields) => waiting.extend(fields.iter_mut().map(|field| &mut field.1)),
                _ => {}
            }
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        Node::Tree(self).equals(other.into(), &|a, b| a.raw == b.raw)
    }
}

impl Eq for Value {}

macro_rules! from {
    ($($variant:ident: $($source:ty),*;)*) => {$($(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

from! {
    Bool: bool;
    Int: i8, i16, i32, i64, i128, u8, u16, u32, u64;
    F32: f32;
    F64: f64;
    Char: char;
    String: &str, String;
    List: Vec<Value>;
    Handle: AnyHandle;
}

impl From<u128> for Value {
    fn from(value: u128) -> Self {
        value.try_into().map_or(Self::BigInt(value), Self::Int)
    }
}
