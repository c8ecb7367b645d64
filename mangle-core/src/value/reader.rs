//! The deserializer that reads a [`Value`].

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde::de::{self, DeserializeSeed, Expected, Visitor};

use super::access::{Entries, Fields, Items, Variant};
use super::path::{self, Trail};
use super::{Reading, Step, Value, ValueError};
use crate::AnyHandle;
use crate::contents::HANDLE_TOKEN;

pub(super) type Result<T> = std::result::Result<T, ValueError>;

/// Newtypes count here too, or a type that is only a newtype of itself would never end.
const MAX_DEPTH: usize = 2 * Value::MAX_DEPTH + 8;

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(super) value: &'a Value,
    /// What the row's `Default` has at this place.
    pub(super) default: Option<&'a Value>,
    pub(super) trail: Option<&'a Trail<'a>>,
    pub(super) depth: usize,
    pub(super) reading: &'a Reading<'a>,
}

impl Reader<'_> {
    pub(super) fn place(self, error: ValueError) -> ValueError {
        self.reading.fail(error, path::steps(self.trail))
    }

    pub(super) fn deeper(self) -> Result<Self> {
        let depth = self.depth + 1;
        if depth > MAX_DEPTH { Err(ValueError::too_deep()) } else { Ok(Self { depth, ..self }) }
    }

    /// Reads a value that is one step further in.
    pub(super) fn enter<T>(
        self,
        step: Step<'_>,
        value: &Value,
        read: impl FnOnce(Reader<'_>) -> Result<T>,
    ) -> Result<T> {
        let default = self.default.and_then(|default| step.take(default));
        let trail = Trail { before: self.trail, step };
        let inner = Reader { value, default, trail: Some(&trail), ..self.deeper()? };
        read(inner).map_err(|error| inner.place(error))
    }

    pub(super) fn seed<'de, S: DeserializeSeed<'de>>(
        self,
        step: Step<'_>,
        value: &Value,
        seed: S,
    ) -> Result<S::Value> {
        self.enter(step, value, |inner| seed.deserialize(inner))
    }

    /// Shows the value as it is, whatever the visitor hoped for.
    fn show<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value {
            Value::Unit => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Int(value) => show_integer(*value, visitor),
            Value::BigInt(value) => visitor.visit_u128(*value),
            Value::F32(value) => visitor.visit_f32(*value),
            Value::F64(value) => visitor.visit_f64(*value),
            Value::Char(value) => visitor.visit_char(*value),
            Value::String(value) => visitor.visit_str(value),
            Value::Bytes(value) => visitor.visit_bytes(value),
            Value::Option(None) => visitor.visit_none(),
            Value::Option(Some(inner)) => {
                self.enter(Step::Some, inner, |it| visitor.visit_some(it))
            }
            Value::List(items) => Items::show(self, items, visitor),
            Value::Map(entries) => visitor.visit_map(Entries::new(self, entries)),
            Value::Struct(fields) => visitor.visit_map(Fields::new(self, fields, Vec::new())),
            Value::Variant(name, None) => visitor.visit_str(name),
            Value::Variant(name, Some(inner)) => {
                visitor.visit_map(Variant::new(self, "", name, Some(inner)))
            }
            Value::Handle(handle) => self.show_handle(*handle, visitor),
        }
    }

    pub(super) fn show_handle<'de, V: Visitor<'de>>(
        self,
        handle: AnyHandle,
        visitor: V,
    ) -> Result<V::Value> {
        let (raw, kind) = self.reading.handles.map_or(handle, |map| map(handle)).to_bits();
        let bits = de::value::SeqDeserializer::new([raw, kind.into()].into_iter());
        visitor.visit_newtype_struct(bits)
    }

    /// Shows a struct's fields, and then those that it lacks and can't do without. `owner` tells
    /// the struct from others.
    pub(super) fn show_struct<'de, V: Visitor<'de>>(
        self,
        owner: impl Hash,
        visitor: V,
    ) -> Result<V::Value> {
        let fields = match self.value {
            Value::Struct(fields) => &fields[..],
            Value::Unit => &[],
            _ => return self.show(visitor),
        };
        let owner = || BuildHasherDefault::<DefaultHasher>::new().hash_one(&owner);
        let mut lacking = self.reading.needs(owner);
        lacking.retain(|name| self.value.get(name).is_none());
        visitor.visit_map(Fields::new(self, fields, lacking)).inspect_err(|error| {
            if let Some(field) = error.0.missing {
                self.reading.learn(owner(), field);
            }
        })
    }
}

fn show_integer<'de, V: Visitor<'de>>(value: i128, visitor: V) -> Result<V::Value> {
    match (u64::try_from(value), i64::try_from(value), u128::try_from(value)) {
        (Ok(value), ..) => visitor.visit_u64(value),
        (_, Ok(value), _) => visitor.visit_i64(value),
        (.., Ok(value)) => visitor.visit_u128(value),
        _ => visitor.visit_i128(value),
    }
}

fn out_of_range(value: &Value, type_name: &str) -> ValueError {
    ValueError::new(format_args!("{value} is out of range for `{type_name}`"))
}

macro_rules! integers {
    ($($method:ident $visit:ident $ty:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            let value = match *self.value {
                Value::Int(value) => $ty::try_from(value).ok(),
                Value::BigInt(value) => $ty::try_from(value).ok(),
                _ => return self.show(visitor),
            };
            visitor.$visit(value.ok_or_else(|| out_of_range(self.value, stringify!($ty)))?)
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

    serde::forward_to_deserialize_any! {
        bool char str string bytes byte_buf identifier tuple tuple_struct
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // For tagged and untagged enums serde reads into a buffer, and then drops what it likes.
        if matches!(self.value, Value::Struct(_)) {
            self.reading.doubtful.set(true);
        }
        self.show(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.reading.doubtful.set(true);
        visitor.visit_unit()
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match (self.value, self.value.as_f64()) {
            (Value::F32(_), _) | (_, None) => self.show(visitor),
            (_, Some(wide)) if wide.is_finite() && (wide as f32).is_infinite() => {
                Err(out_of_range(self.value, "f32"))
            }
            (_, Some(wide)) => visitor.visit_f32(wide as f32),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.as_f64() {
            Some(value) => visitor.visit_f64(value),
            None => self.show(visitor),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value {
            // A migration has removed its last field.
            Value::Struct(fields) if fields.is_empty() => visitor.visit_unit(),
            _ => self.show(visitor),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value {
            Value::Option(_) => self.show(visitor),
            _ => visitor.visit_some(self.deeper()?),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        match self.value {
            _ if name != HANDLE_TOKEN => visitor.visit_newtype_struct(self.deeper()?),
            Value::Handle(handle) => self.show_handle(*handle, visitor),
            _ => Err(ValueError::new("expected a handle")),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // The default's items have nothing to do with these.
        Self { default: None, ..self }.deserialize_any(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if matches!(self.value, Value::Map(_)) {
            return self.show(visitor);
        }
        // A struct with a flattened field, which is known only by what it says that it expects.
        self.reading.doubtful.set(true);
        self.show_struct((&visitor as &dyn Expected).to_string(), visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.value {
            // It would pass for a struct with one unknown field, and the rest left to default.
            Value::Variant(variant, Some(_)) => Err(ValueError::new(format_args!(
                "expected the fields of `{name}` with no name before them, found `{variant}`"
            ))),
            _ => self.show_struct((name, fields), visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.value {
            Value::Variant(variant, inner) => {
                visitor.visit_enum(Variant::new(self, name, variant, inner.as_deref()))
            }
            Value::String(variant) => visitor.visit_enum(Variant::new(self, name, variant, None)),
            other => match other.only_entry() {
                Some((variant, inner)) => {
                    visitor.visit_enum(Variant::new(self, name, variant, Some(inner)))
                }
                None => self.show(visitor),
            },
        }
    }
}
