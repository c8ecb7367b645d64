//! Between the game's values and a script's.

use std::any::TypeId;

use mangle_core::Value;
use mangle_core::prelude::*;
use rhai::{Array, Dynamic, DynamicReadLock, ImmutableString, Map};

use crate::library::Vector;

/// The kinds of plain data that a script has.
pub(crate) enum View<'a> {
    Unit,
    Bool(bool),
    Int(i64),
    Float(f64),
    Char(char),
    Text(DynamicReadLock<'a, ImmutableString>),
    Vector(Vector),
    Row(AnyHandle),
    Array(DynamicReadLock<'a, Array>),
    Map(DynamicReadLock<'a, Map>),
    /// Such as a function or a range.
    Other,
}

impl<'a> View<'a> {
    pub(crate) fn of(value: &'a Dynamic) -> Self {
        fn copy<T: Copy + 'static>(value: &Dynamic) -> Option<T> {
            value.read_lock().map(|lock| *lock)
        }
        let view = match Dynamic::type_id(value) {
            id if id == TypeId::of::<f64>() => value.as_float().ok().map(Self::Float),
            id if id == TypeId::of::<i64>() => value.as_int().ok().map(Self::Int),
            id if id == TypeId::of::<Vector>() => copy(value).map(Self::Vector),
            id if id == TypeId::of::<Map>() => value.read_lock().map(Self::Map),
            id if id == TypeId::of::<AnyHandle>() => copy(value).map(Self::Row),
            id if id == TypeId::of::<ImmutableString>() => value.read_lock().map(Self::Text),
            id if id == TypeId::of::<Array>() => value.read_lock().map(Self::Array),
            id if id == TypeId::of::<bool>() => value.as_bool().ok().map(Self::Bool),
            id if id == TypeId::of::<char>() => value.as_char().ok().map(Self::Char),
            _ => value.is_unit().then_some(Self::Unit),
        };
        view.unwrap_or(Self::Other)
    }
}

pub(crate) fn number(value: &Dynamic) -> Option<f64> {
    value.as_float().ok().or_else(|| value.as_int().ok().map(|whole| whole as f64))
}

pub(crate) fn to_dynamic(value: &Value) -> Dynamic {
    match value {
        // Not `()`, which is `None`.
        Value::Unit => Map::new().into(),
        Value::Bool(value) => (*value).into(),
        Value::Char(value) => (*value).into(),
        Value::String(text) => text.as_str().into(),
        Value::Bytes(bytes) => bytes.iter().map(|&byte| i64::from(byte)).collect(),
        Value::Option(inner) => inner.as_deref().map_or(Dynamic::UNIT, to_dynamic),
        Value::List(items) => vector(items).map_or_else(|| to_array(items), Dynamic::from),
        Value::Map(entries) => map(entries.iter().map(|(key, value)| (key_text(key), value))),
        Value::Struct(fields) => map(fields.iter().map(|(name, value)| (name, value))),
        Value::Variant(name, None) => Dynamic::from(name.to_string()),
        Value::Variant(name, Some(inner)) => map([(name, &**inner)]),
        Value::Handle(row) => Dynamic::from(*row),
        number => match number.as_i64() {
            Some(whole) => whole.into(),
            None => number.as_f64().map_or(Dynamic::UNIT, Dynamic::from),
        },
    }
}

pub(crate) fn to_array(items: &[Value]) -> Dynamic {
    Dynamic::from_array(items.iter().map(to_dynamic).collect())
}

fn vector(items: &[Value]) -> Option<Vector> {
    Vector::collect(items.iter().map(|item| match *item {
        Value::F32(part) => Some(part),
        _ => None,
    }))
}

fn map<'a>(entries: impl IntoIterator<Item = (impl AsRef<str>, &'a Value)>) -> Dynamic {
    let mut map = Map::new();
    for (name, value) in entries {
        map.insert(name.as_ref().into(), to_dynamic(value));
    }
    map.into()
}

/// A script's maps have only strings for keys.
fn key_text(key: &Value) -> String {
    key.as_str().map_or_else(|| key.to_string(), str::to_owned)
}

/// `like` is the value that this one replaces. It says what a script can't, such as the width of a
/// float, so that what wasn't changed comes back equal.
pub(crate) fn to_value(value: &Dynamic, like: Option<&Value>) -> Result<Value, String> {
    within(value, like, Value::MAX_DEPTH)
}

fn within(value: &Dynamic, like: Option<&Value>, depth: usize) -> Result<Value, String> {
    let depth = depth.checked_sub(1).ok_or("this value nests too deeply")?;
    Ok(match (View::of(value), like) {
        (View::Unit, _) => Value::Option(None),
        (_, Some(Value::Option(inner))) => {
            Value::Option(Some(Box::new(within(value, inner.as_deref(), depth)?)))
        }
        (View::Bool(value), _) => value.into(),
        (View::Int(whole), _) => whole.into(),
        (View::Float(float), _) => float_like(float, like),
        (View::Char(value), _) => value.into(),
        (View::Text(name), Some(Value::Variant(..))) => {
            Value::Variant(name.to_string().into(), None)
        }
        (View::Text(text), _) => text.as_str().into(),
        (View::Vector(vector), _) => {
            Value::List(vector.parts().iter().map(|&it| it.into()).collect())
        }
        (View::Row(row), _) => row.into(),
        (View::Array(items), _) => {
            let old = like.and_then(Value::as_list).unwrap_or_default();
            let each = items.iter().enumerate().map(|(at, item)| within(item, old.get(at), depth));
            Value::List(each.collect::<Result<_, _>>()?)
        }
        (View::Map(map), _) => map_like(&map, like, depth)?,
        (View::Other, _) => return Err(not_plain(value)),
    })
}

pub(crate) fn not_plain(value: &Dynamic) -> String {
    let what = if value.is_fnptr() { "a function".to_owned() } else { format!("`{value:?}`") };
    format!("{what} is not plain data")
}

fn float_like(float: f64, like: Option<&Value>) -> Value {
    match like {
        Some(old @ (Value::Int(_) | Value::BigInt(_))) if old.as_f64() == Some(float) => {
            old.clone()
        }
        Some(Value::Int(_)) if float.fract() == 0.0 && float.abs() < 1e38 => (float as i128).into(),
        Some(Value::F32(_)) if f64::from(float as f32) == float => (float as f32).into(),
        _ => float.into(),
    }
}

fn map_like(map: &Map, like: Option<&Value>, depth: usize) -> Result<Value, String> {
    match (like, map.first_key_value()) {
        (Some(Value::Unit), None) => Ok(Value::Unit),
        (Some(Value::Variant(old_name, old)), Some((name, inner))) if map.len() == 1 => {
            let old = old.as_deref().filter(|_| old_name == name.as_str());
            Ok(Value::Variant(name.to_string().into(), Some(Box::new(within(inner, old, depth)?))))
        }
        (Some(Value::Map(old)), _) => {
            let (mut rest, mut entries) = (map.clone(), Vec::new());
            for (key, old) in old {
                if let Some(value) = rest.remove(key_text(key).as_str()) {
                    entries.push((key.clone(), within(&value, Some(old), depth)?));
                }
            }
            let is_numbered = !matches!(old.first(), Some((Value::String(_), _)));
            for (name, value) in &rest {
                let number = name.parse().ok().filter(|_| is_numbered && !old.is_empty());
                let key = number.map_or_else(|| name.as_str().into(), Value::Int);
                entries.push((key, within(value, None, depth)?));
            }
            Ok(Value::Map(entries))
        }
        _ => {
            let fields = map.iter().map(|(name, value)| {
                let old = like.and_then(|like| like.get(name));
                Ok((name.to_string().into(), within(value, old, depth)?))
            });
            fields.collect::<Result<_, _>>().map(Value::Struct)
        }
    }
}
