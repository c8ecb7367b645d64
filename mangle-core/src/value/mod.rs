//! [`Value`], a self-describing tree for any serde value, and the serde machinery that scenes,
//! saves and reflection share.

mod access;
mod compound;
mod defaults;
mod display;
pub(crate) mod erased;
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
pub use self::value_type::{ValueForm, ValueType};
use crate::handle::AnyHandle;

/// Any serde value as a tree, for code that doesn't know its type.
///
/// A round trip through [`of`](Self::of) and [`to`](Self::to) is exact, handles included. A newtype
/// struct, and so an alias, is represented by the value that it wraps.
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
    /// The output of `serialize_bytes`. A `Vec<u8>` is a list.
    Bytes(Vec<u8>),
    /// An `Option`.
    Option(Option<Box<Value>>),
    /// A sequence, an array, a tuple or a tuple struct.
    List(Vec<Value>),
    /// A map's keys and values, in order.
    Map(Vec<(Value, Value)>),
    /// A struct's fields.
    Struct(Vec<(Cow<'static, str>, Value)>),
    /// An enum variant's name and payload: nothing, one value, a list or a struct.
    Variant(Cow<'static, str>, Option<Box<Value>>),
    /// A [`Handle`](crate::Handle) or an [`AnyHandle`].
    Handle(AnyHandle),
}

impl Value {
    /// The deepest nesting allowed. A struct, list, `Some` or variant counts as one level, and a
    /// map as three.
    pub const MAX_DEPTH: usize = 120;

    /// Serializes a value into a tree. Fails if the type's `Serialize` does, or if the value nests
    /// deeper than [`MAX_DEPTH`](Self::MAX_DEPTH).
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, ValueError> {
        value.serialize(writer::Writer::default())
    }

    /// Deserializes a `T`.
    ///
    /// An integer is accepted for a float, and a bare value for `Some`. A variant may be given as a
    /// string, or as a struct or map whose only key is the variant's name. A number out of range is
    /// an error. Missing and unknown fields follow the type's serde attributes.
    pub fn to<T: DeserializeOwned>(&self) -> Result<T, ValueError> {
        ReadContext::default().read(self, None, |reader| T::deserialize(reader))
    }

    /// Returns a field of a struct or struct variant, or a map's value for a string key.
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

    /// The mutable version of [`get`](Self::get).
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

    /// Sets or adds a field. A unit struct or unit variant becomes a struct with that field.
    /// Returns `false`, and does nothing, if this kind of value has no fields.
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

    /// Removes a field and returns its value.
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

    /// Renames a field, replacing any field called `to`. Returns whether `from` existed.
    pub fn rename(&mut self, from: &str, to: &str) -> bool {
        self.remove(from).is_some_and(|value| self.insert(to, value))
    }

    /// A `bool`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The integer, if this is one that fits an `i64`.
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Int(value) = *self { value.try_into().ok() } else { None }
    }

    /// The number, if this is one, rounded if necessary.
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

    /// The mutable version of [`as_list`](Self::as_list).
    pub fn as_list_mut(&mut self) -> Option<&mut Vec<Self>> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// Replaces every handle in the tree, in an order that depends only on the tree's structure.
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
