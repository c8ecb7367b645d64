//! Values as JSON. What JSON lacks is an object whose first key starts with `$`.

use std::fmt;

use mangle_core::{Reflect, Value};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::console::failure::{Failure, Kind};

/// The largest integer that every reader of JSON keeps exact.
const EXACT: i128 = 1 << 53;

/// A value to write. Without a world, it has no handles.
#[derive(Clone, Copy)]
pub(super) struct Encoded<'a>(pub(super) &'a Value, pub(super) Option<&'a Reflect<'a>>);

impl Serialize for Encoded<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        fn tagged<S: Serializer>(out: S, tag: &str, it: impl Serialize) -> Result<S::Ok, S::Error> {
            out.collect_map([(tag, it)])
        }
        let inner = |value| Encoded(value, self.1);
        match self.0 {
            Value::Bool(value) => out.serialize_bool(*value),
            Value::Int(value) if (-EXACT..=EXACT).contains(value) => out.serialize_i128(*value),
            Value::Int(_) | Value::BigInt(_) => tagged(out, "$int", self.0.to_string()),
            Value::F32(value) if value.is_finite() => out.serialize_f32(*value),
            Value::F64(value) if value.is_finite() => out.serialize_f64(*value),
            Value::F32(_) | Value::F64(_) => tagged(out, "$float", self.0.to_string()),
            Value::Char(value) => out.serialize_char(*value),
            Value::String(value) => out.serialize_str(value),
            Value::Bytes(bytes) => tagged(out, "$bytes", bytes),
            Value::Option(None) => out.serialize_none(),
            Value::Option(Some(value)) => match **value {
                Value::Option(_) => tagged(out, "$some", inner(value)),
                _ => inner(value).serialize(out),
            },
            Value::List(items) => out.collect_seq(items.iter().map(inner)),
            Value::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| (inner(key), inner(value)));
                tagged(out, "$map", Vec::from_iter(entries))
            }
            Value::Struct(fields) => {
                let entries = fields.iter().map(|(name, value)| (name, inner(value)));
                match fields.iter().any(|field| field.0.starts_with('$')) {
                    true => tagged(out, "$map", Vec::from_iter(entries)),
                    false => out.collect_map(entries),
                }
            }
            Value::Variant(name, value) => {
                let mut object = out.serialize_map(None)?;
                object.serialize_entry("$variant", name)?;
                value
                    .iter()
                    .try_for_each(|value| object.serialize_entry("value", &inner(value)))?;
                object.end()
            }
            Value::Handle(row) => tagged(out, "$row", self.1.map(|world| world.id(*row))),
            _ => out.serialize_map(Some(0))?.end(),
        }
    }
}

/// Reads the objects that stand for something else.
pub(super) fn untag(value: &mut Value, world: &Reflect<'_>) -> Result<(), Failure> {
    let fields = match value {
        Value::List(items) => return items.iter_mut().try_for_each(|item| untag(item, world)),
        Value::Struct(fields) => fields,
        _ => return Ok(()),
    };
    fields.iter_mut().try_for_each(|field| untag(&mut field.1, world))?;
    let Some(at) = fields.iter().position(|field| field.0.starts_with('$')) else { return Ok(()) };
    let (tag, inner) = fields.remove(at);
    let held = fields.pop_if(|field| tag == "$variant" && field.0 == "value");
    let meant = match (&*tag, inner) {
        _ if !fields.is_empty() => None,
        ("$row", Value::String(id)) => Some(world.handle(&id).map_err(Failure::of_name)?.into()),
        ("$variant", Value::String(name)) => {
            Some(Value::Variant(name.into(), held.map(|field| field.1.into())))
        }
        ("$some", inner) => Some(Value::Option(Some(inner.into()))),
        ("$int", Value::String(text)) => {
            text.parse().map(Value::Int).or_else(|_| text.parse().map(Value::BigInt)).ok()
        }
        ("$float", Value::String(text)) => text.parse().map(Value::F64).ok(),
        ("$bytes", bytes) => bytes.to().map(Value::Bytes).ok(),
        ("$map", Value::List(entries)) => {
            entries.into_iter().map(pair).collect::<Option<_>>().map(Value::Map)
        }
        _ => None,
    };
    let refuse =
        || Failure::new(Kind::Value, format!("this object with `{tag}` stands for no value"));
    *value = meant.ok_or_else(refuse)?;
    Ok(())
}

fn pair(entry: Value) -> Option<(Value, Value)> {
    let Value::List(items) = entry else { return None };
    <[Value; 2]>::try_from(items).ok().map(Into::into)
}

/// JSON as it stands, with its keys in order, and repeated ones kept for their type to refuse.
pub(super) struct Plain(pub(super) Value);

impl<'de> Deserialize<'de> for Plain {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(PlainVisitor).map(Self)
    }
}

struct PlainVisitor;

macro_rules! scalars {
    ($($method:ident($type:ty))*) => {$(
        fn $method<E>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for PlainVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    scalars! { visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str) }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Option(None))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut from: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(Plain(item)) = from.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Value, A::Error> {
        let mut fields = Vec::new();
        while let Some((name, Plain(value))) = from.next_entry::<String, _>()? {
            fields.push((name.into(), value));
        }
        Ok(Value::Struct(fields))
    }
}
