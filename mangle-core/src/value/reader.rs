//! The deserializer that reads a [`Value`], packed or not.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde::de::{self, DeserializeSeed, Expected, Visitor};

use super::access::{Entries, Fields, Items, Variant};
use super::validate::overflows_f32;
use super::{Node, ReadContext, Step, StepRef, Value, ValueError, View, node};
use crate::handle::{AnyHandle, HANDLE_TOKEN};

pub(super) type Result<T> = std::result::Result<T, ValueError>;

pub(super) type Names = &'static [&'static str];

/// The limit on a reader's depth. Newtypes count, so that `struct A(Box<A>)` can't recurse for
/// ever.
pub(super) const MAX_DEPTH: usize = 2 * Value::MAX_DEPTH + 8;

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(super) value: Node<'a>,
    /// The value at the same path in the root type's `Default`, which supplies missing fields.
    pub(super) default: Option<&'a Value>,
    pub(super) link: Option<&'a PathLink<'a>>,
    pub(super) depth: usize,
    pub(super) context: &'a ReadContext<'a>,
}

/// The last step of a reader's path, linked to the parent's reader. Links live on the stack, so a
/// path is allocated only for an error.
pub(super) struct PathLink<'a> {
    pub(super) from: &'a Reader<'a>,
    pub(super) step: StepRef<'a>,
}

impl<'a> Reader<'a> {
    /// The path to this value, innermost step first.
    pub(super) fn links(&self) -> impl Iterator<Item = &'a PathLink<'a>> + use<'a> {
        std::iter::successors(self.link, |link| link.from.link)
    }

    /// Records this value's path as the error's location.
    pub(super) fn locate(&self, error: ValueError) -> ValueError {
        let mut path: Vec<_> = self.links().map(|link| link.step.into_owned()).collect();
        path.reverse();
        self.context.fail(error, path)
    }

    fn deeper(&self) -> Result<Self> {
        Ok(Self { depth: ValueError::check_depth(self.depth + 1, MAX_DEPTH)?, ..*self })
    }

    /// Calls `read` with a reader for a child value.
    pub(super) fn enter<T>(
        &self,
        step: StepRef<'_>,
        value: Node<'_>,
        read: impl FnOnce(Reader<'_>) -> Result<T>,
    ) -> Result<T> {
        let default = self.default.and_then(|default| step.follow(default));
        let link = PathLink { from: self, step };
        let inner = Reader { value, default, link: Some(&link), ..self.deeper()? };
        read(inner).map_err(|error| inner.locate(error))
    }

    pub(super) fn seed<'de, S: DeserializeSeed<'de>>(
        &self,
        step: StepRef<'_>,
        value: Node<'_>,
        seed: S,
    ) -> Result<S::Value> {
        self.enter(step, value, |inner| seed.deserialize(inner))
    }

    /// Calls the visitor method for the value's own kind, whichever kind was requested.
    fn visit<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.view() {
            View::Unit => visitor.visit_unit(),
            View::Bool(value) => visitor.visit_bool(value),
            View::Int(value) => visit_integer(value, visitor),
            View::BigInt(value) => visitor.visit_u128(value),
            View::F32(value) => visitor.visit_f32(value),
            View::F64(value) => visitor.visit_f64(value),
            View::Char(value) => visitor.visit_char(value),
            View::String(value) => visitor.visit_str(value),
            View::Bytes(value) => visitor.visit_bytes(value),
            View::Option(None) => visitor.visit_none(),
            View::Option(Some(inner)) => self.enter(Step::Some, inner, |it| visitor.visit_some(it)),
            View::List(items) => Items::visit(&self, items, Step::Item, visitor),
            View::Map(entries) => visitor.visit_map(Entries {
                reader: &self,
                entries: entries.enumerate(),
                current: None,
            }),
            View::Struct(fields) => {
                self.context.may_have_ignored.set(true);
                visitor.visit_map(Fields { reader: &self, fields, missing: vec![], current: None })
            }
            View::Variant(name, None) => visitor.visit_str(name),
            View::Variant(name, inner) => {
                visitor.visit_map(Variant { reader: &self, enum_name: "", name, inner })
            }
            View::Handle(handle) => self.visit_handle(handle, visitor),
        }
    }

    fn visit_handle<'de, V: Visitor<'de>>(self, handle: AnyHandle, visitor: V) -> Result<V::Value> {
        let (raw, kind) = self.context.handles.map_or(handle, |map| map(handle)).to_bits();
        let bits = de::value::SeqDeserializer::new([raw, kind.into()].into_iter());
        visitor.visit_newtype_struct(bits)
    }

    /// Visits a struct's fields, followed by defaults for the required fields that it lacks.
    /// `owner` identifies the struct's type.
    pub(super) fn visit_struct<'de, V: Visitor<'de>>(
        self,
        owner: impl Hash,
        visitor: V,
    ) -> Result<V::Value> {
        let fields = match self.value.view() {
            View::Struct(fields) => fields,
            View::Unit => node::Fields::Tree([].iter()),
            _ => return self.visit(visitor),
        };
        let owner = || BuildHasherDefault::<DefaultHasher>::new().hash_one(&owner);
        let mut missing = self.context.required_fields(owner);
        missing.retain(|name| self.value.get(name).is_none());
        let fields = Fields { reader: &self, fields, missing, current: None };
        visitor.visit_map(fields).inspect_err(|error| {
            if let Some(field) = error.0.missing {
                self.context.add_required(owner(), field);
            }
        })
    }
}

fn visit_integer<'de, V: Visitor<'de>>(value: i128, visitor: V) -> Result<V::Value> {
    match (u64::try_from(value), i64::try_from(value), u128::try_from(value)) {
        (Ok(value), ..) => visitor.visit_u64(value),
        (_, Ok(value), _) => visitor.visit_i64(value),
        (.., Ok(value)) => visitor.visit_u128(value),
        _ => visitor.visit_i128(value),
    }
}

fn out_of_range(value: Node<'_>, type_name: &str) -> ValueError {
    ValueError::new(format_args!("{} is out of range for `{type_name}`", value.to_value()))
}

macro_rules! integers {
    ($($method:ident $visit:ident $ty:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            let value = match self.value.view() {
                View::Int(value) => $ty::try_from(value).ok(),
                View::BigInt(value) => $ty::try_from(value).ok(),
                _ => return self.visit(visitor),
            };
            visitor.$visit(value.ok_or_else(|| out_of_range(self.value, stringify!($ty)))?)
        }
    )*};
}

macro_rules! forward_to_visit {
    ($($method:ident($($ignored:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $ignored,)* visitor: V) -> Result<V::Value> {
            self.visit(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = ValueError;

    integers! {
        deserialize_i8 visit_i8 i8          deserialize_u8 visit_u8 u8
        deserialize_i16 visit_i16 i16       deserialize_u16 visit_u16 u16
        deserialize_i32 visit_i32 i32       deserialize_u32 visit_u32 u32
        deserialize_i64 visit_i64 i64       deserialize_u64 visit_u64 u64
        deserialize_i128 visit_i128 i128    deserialize_u128 visit_u128 u128
    }

    forward_to_visit! {
        deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_bytes() deserialize_byte_buf() deserialize_identifier()
        deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // serde buffers a tagged or untagged enum through this method, and picks a variant later.
        self.context.used_any.set(true);
        self.visit(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.context.may_have_ignored.set(true);
        visitor.visit_unit()
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let View::F32(value) = self.value.view() {
            return visitor.visit_f32(value);
        }
        match self.value.as_f64() {
            None => self.visit(visitor),
            Some(wide) if overflows_f32(wide) => Err(out_of_range(self.value, "f32")),
            Some(wide) => visitor.visit_f32(wide as f32),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.as_f64() {
            Some(value) => visitor.visit_f64(value),
            None => self.visit(visitor),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.view() {
            // A struct whose last field a migration has removed.
            View::Struct(fields) if fields.len() == 0 => visitor.visit_unit(),
            _ => self.visit(visitor),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.view() {
            View::Option(_) => self.visit(visitor),
            _ => visitor.visit_some(self.deeper()?),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        match self.value.view() {
            _ if name != HANDLE_TOKEN => visitor.visit_newtype_struct(self.deeper()?),
            View::Handle(handle) => self.visit_handle(handle, visitor),
            _ => Err(ValueError::new("expected a handle")),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.view() {
            View::List(items) => Items::visit(&self, items, Step::Element, visitor),
            _ => Self { default: None, ..self }.visit(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if matches!(self.value.view(), View::Map(_)) {
            return self.visit(visitor);
        }
        // A struct with a flattened field asks for a map and gives no type name, so the visitor's
        // `expecting` text identifies the type.
        self.context.may_have_ignored.set(true);
        self.visit_struct((&visitor as &dyn Expected).to_string(), visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value> {
        match self.value.view() {
            // If visited, the variant's name would be read as one unknown field, and every real
            // field would silently get its default.
            View::Variant(variant, Some(_)) => Err(ValueError::new(format_args!(
                "expected the fields of `{name}` with no name before them, found `{variant}`"
            ))),
            _ => self.visit_struct((name, fields), visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        enum_name: &'static str,
        _: Names,
        visitor: V,
    ) -> Result<V::Value> {
        let (name, inner) = match self.value.view() {
            View::Variant(name, inner) => (name, inner),
            View::String(name) => (name, None),
            _ if let Some((name, inner)) = self.value.only_entry() => (name, Some(inner)),
            _ => return self.visit(visitor),
        };
        visitor.visit_enum(Variant { reader: &self, enum_name, name, inner })
    }
}
