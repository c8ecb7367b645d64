//! A borrowed view of a value, which is either a [`Value`] tree or packed bytes.

use std::borrow::Cow;
use std::slice::Iter;

use super::packed::{Cursor, Store, Stored};
use super::{Value, packed};
use crate::handle::AnyHandle;

/// A borrowed value.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Tree(&'a Value),
    /// A value in the format of `packed/mod.rs`. The slice may go on past the value's end.
    Packed(&'a [u8], &'a Store),
    /// An item of a packed list that stores integers from 0 to 255 as one byte each.
    Byte(u8),
    /// The fields of a [`Stored::Record`].
    Record(&'a [(String, Stored)], &'a Store),
}

/// The outermost level of a [`Node`]. The variants are those of [`Value`].
pub(crate) enum View<'a> {
    Unit,
    Bool(bool),
    Int(i128),
    BigInt(u128),
    F32(f32),
    F64(f64),
    Char(char),
    String(&'a str),
    Bytes(&'a [u8]),
    Option(Option<Node<'a>>),
    List(Items<'a>),
    Map(Entries<'a>),
    Struct(Fields<'a>),
    Variant(&'a str, Option<Node<'a>>),
    Handle(AnyHandle),
}

impl<'a> From<&'a Value> for Node<'a> {
    fn from(value: &'a Value) -> Self {
        Self::Tree(value)
    }
}

impl<'a> Node<'a> {
    pub(crate) const UNIT: Self = Self::Tree(&Value::Unit);

    pub(crate) fn view(self) -> View<'a> {
        let value = match self {
            Self::Tree(value) => value,
            Self::Packed(bytes, store) => return packed::view(bytes, store),
            Self::Byte(byte) => return View::Int(byte.into()),
            Self::Record(fields, store) => {
                return View::Struct(Fields::Record(fields.iter(), store));
            }
        };
        match value {
            Value::Unit => View::Unit,
            Value::Bool(value) => View::Bool(*value),
            Value::Int(value) => View::Int(*value),
            Value::BigInt(value) => View::BigInt(*value),
            Value::F32(value) => View::F32(*value),
            Value::F64(value) => View::F64(*value),
            Value::Char(value) => View::Char(*value),
            Value::String(value) => View::String(value),
            Value::Bytes(value) => View::Bytes(value),
            Value::Option(inner) => View::Option(inner.as_deref().map(Self::Tree)),
            Value::List(items) => View::List(Items::Tree(items.iter())),
            Value::Map(entries) => View::Map(Entries::Tree(entries.iter())),
            Value::Struct(fields) => View::Struct(Fields::Tree(fields.iter())),
            Value::Variant(name, inner) => View::Variant(name, inner.as_deref().map(Self::Tree)),
            Value::Handle(handle) => View::Handle(*handle),
        }
    }

    pub(crate) fn to_value(self) -> Value {
        let boxed = |inner: Option<Self>| inner.map(|it| Box::new(it.to_value()));
        let owned = |name: &str| Cow::Owned(name.to_owned());
        match self.view() {
            View::Unit => Value::Unit,
            View::Bool(value) => value.into(),
            View::Int(value) => value.into(),
            View::BigInt(value) => Value::BigInt(value),
            View::F32(value) => value.into(),
            View::F64(value) => value.into(),
            View::Char(value) => value.into(),
            View::String(value) => value.into(),
            View::Bytes(value) => Value::Bytes(value.to_vec()),
            View::Option(inner) => Value::Option(boxed(inner)),
            View::List(items) => Value::List(exactly(items.map(Self::to_value))),
            View::Map(entries) => {
                Value::Map(exactly(entries.map(|(key, it)| (key.to_value(), it.to_value()))))
            }
            View::Struct(fields) => {
                Value::Struct(exactly(fields.map(|(name, it)| (owned(name), it.to_value()))))
            }
            View::Variant(name, inner) => Value::Variant(owned(name), boxed(inner)),
            View::Handle(handle) => handle.into(),
        }
    }

    /// A field of a struct or struct variant, or a map's value for a string key.
    pub(crate) fn get(self, name: &str) -> Option<Self> {
        match self.view() {
            View::Struct(mut fields) => fields.find(|it| it.0 == name).map(|it| it.1),
            View::Map(mut entries) => entries.find(|it| it.0.as_str() == Some(name)).map(|it| it.1),
            View::Variant(_, inner) => inner?.get(name),
            _ => None,
        }
    }

    pub(crate) fn as_str(self) -> Option<&'a str> {
        if let View::String(text) = self.view() { Some(text) } else { None }
    }

    /// Any number, rounded if necessary.
    pub(super) fn as_f64(self) -> Option<f64> {
        match self.view() {
            View::Int(value) => Some(value as f64),
            View::BigInt(value) => Some(value as f64),
            View::F32(value) => Some(value.into()),
            View::F64(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn as_byte(self) -> Option<u8> {
        match self {
            Self::Byte(byte) => Some(byte),
            _ if let View::Int(value) = self.view() => value.try_into().ok(),
            _ => None,
        }
    }

    pub(crate) fn as_handle(self) -> Option<AnyHandle> {
        if let View::Handle(handle) = self.view() { Some(handle) } else { None }
    }

    pub(crate) fn as_list(self) -> Option<Items<'a>> {
        if let View::List(items) = self.view() { Some(items) } else { None }
    }

    pub(crate) fn as_struct(self) -> Option<Fields<'a>> {
        if let View::Struct(fields) = self.view() { Some(fields) } else { None }
    }

    /// The name and value of a struct's or a map's entry, if it has just one.
    pub(super) fn only_entry(self) -> Option<(&'a str, Self)> {
        match self.view() {
            View::Struct(mut fields) if fields.len() == 1 => fields.next(),
            View::Map(mut entries) if entries.len() == 1 => {
                entries.next().and_then(|(key, value)| Some((key.as_str()?, value)))
            }
            _ => None,
        }
    }

    /// Deep equality: floats by their bits, a struct's fields in any order, handles by `handles`.
    pub(crate) fn equals(self, other: Node<'_>, handles: SameHandle<'_>) -> bool {
        let inner = |a: Option<Self>, b: Option<Node<'_>>| match (a, b) {
            (Some(a), Some(b)) => a.equals(b, handles),
            (a, b) => a.is_none() && b.is_none(),
        };
        match (self.view(), other.view()) {
            (View::Unit, View::Unit) => true,
            (View::Bool(a), View::Bool(b)) => a == b,
            (View::Int(a), View::Int(b)) => a == b,
            (View::BigInt(a), View::BigInt(b)) => a == b,
            (View::F32(a), View::F32(b)) => a.to_bits() == b.to_bits(),
            (View::F64(a), View::F64(b)) => a.to_bits() == b.to_bits(),
            (View::Char(a), View::Char(b)) => a == b,
            (View::String(a), View::String(b)) => a == b,
            (View::Bytes(a), View::Bytes(b)) => a == b,
            (View::Option(a), View::Option(b)) => inner(a, b),
            (View::List(a), View::List(b)) => {
                a.len() == b.len() && a.zip(b).all(|(a, b)| a.equals(b, handles))
            }
            (View::Map(a), View::Map(b)) => {
                a.len() == b.len()
                    && a.zip(b).all(|(a, b)| a.0.equals(b.0, handles) && a.1.equals(b.1, handles))
            }
            (View::Struct(a), View::Struct(b)) => a.len() == b.len() && same_fields(a, b, handles),
            (View::Variant(a, x), View::Variant(b, y)) => a == b && inner(x, y),
            (View::Handle(a), View::Handle(b)) => handles(a, b),
            _ => false,
        }
    }
}

type SameHandle<'a> = &'a dyn Fn(AnyHandle, AnyHandle) -> bool;

fn same_fields(a: Fields<'_>, b: Fields<'_>, handles: SameHandle<'_>) -> bool {
    let same = |(a, b): (Field<'_>, Field<'_>)| a.0 == b.0 && a.1.equals(b.1, handles);
    if a.clone().zip(b.clone()).all(|(a, b)| a.0 == b.0) {
        return a.zip(b).all(same);
    }
    let (mut a, mut b) = (Vec::from_iter(a), Vec::from_iter(b));
    a.sort_by_key(|field| field.0);
    b.sort_by_key(|field| field.0);
    a.into_iter().zip(b).all(same)
}

/// Collects without spare capacity; `collect` may reserve at least four items.
fn exactly<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut list = Vec::with_capacity(items.len());
    list.extend(items);
    list
}

/// The items of a list.
#[derive(Clone)]
pub(crate) enum Items<'a> {
    Tree(Iter<'a, Value>),
    Packed(Cursor<'a>),
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        match self {
            Self::Tree(items) => items.next().map(Node::Tree),
            Self::Packed(cursor) => cursor.next(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Self::Tree(items) => items.size_hint(),
            Self::Packed(cursor) => (cursor.left, Some(cursor.left)),
        }
    }
}

impl ExactSizeIterator for Items<'_> {}

/// The keys and values of a map.
#[derive(Clone)]
pub(crate) enum Entries<'a> {
    Tree(Iter<'a, (Value, Value)>),
    Packed(Cursor<'a>),
}

impl<'a> Iterator for Entries<'a> {
    type Item = (Node<'a>, Node<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Tree(entries) => entries.next().map(|(key, value)| (key.into(), value.into())),
            Self::Packed(cursor) => Some((cursor.next()?, cursor.next()?)),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Self::Tree(entries) => entries.size_hint(),
            Self::Packed(cursor) => (cursor.left / 2, Some(cursor.left / 2)),
        }
    }
}

impl ExactSizeIterator for Entries<'_> {}

type Field<'a> = (&'a str, Node<'a>);

/// The fields of a struct.
#[derive(Clone)]
pub(crate) enum Fields<'a> {
    Tree(Iter<'a, (Cow<'static, str>, Value)>),
    Packed(Cursor<'a>),
    Record(Iter<'a, (String, Stored)>, &'a Store),
}

impl<'a> Iterator for Fields<'a> {
    type Item = Field<'a>;

    fn next(&mut self) -> Option<Field<'a>> {
        match self {
            Self::Tree(fields) => fields.next().map(|(name, value)| (&**name, value.into())),
            Self::Packed(cursor) => Some((cursor.next()?.as_str()?, cursor.next()?)),
            Self::Record(fields, store) => {
                fields.next().map(|(name, it)| (&**name, it.node(store)))
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Self::Tree(fields) => fields.size_hint(),
            Self::Packed(cursor) => (cursor.left / 2, Some(cursor.left / 2)),
            Self::Record(fields, _) => fields.size_hint(),
        }
    }
}

impl ExactSizeIterator for Fields<'_> {}
