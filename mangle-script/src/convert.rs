//! Between the game's values and a script's.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};

use mangle_core::Value;
use mangle_core::prelude::*;
use rhai::{Array, Dynamic, DynamicReadLock, ImmutableString, Map};

use crate::error::DataError;
use crate::library::{Vector, Wide};

/// The kinds of plain data that a script has.
pub(crate) enum View<'a> {
    Unit,
    Bool(bool),
    Int(i64),
    Wide(Wide),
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
            id if id == TypeId::of::<Wide>() => copy(value).map(Self::Wide),
            _ => value.is_unit().then_some(Self::Unit),
        };
        view.unwrap_or(Self::Other)
    }
}

pub(crate) fn number(value: &Dynamic) -> Option<f64> {
    let whole = || value.as_int().ok().map(|whole| whole as f64);
    value.as_float().ok().or_else(whole).or_else(|| Some(value.read_lock::<Wide>()?.to_float()))
}

pub(crate) fn to_dynamic(value: &Value) -> Dynamic {
    match value {
        // Not `()`, which is `None`.
        Value::Unit => Map::new().into(),
        Value::Bool(value) => (*value).into(),
        Value::Char(value) => (*value).into(),
        Value::String(text) => text.as_str().into(),
        Value::Bytes(bytes) => bytes.iter().map(|&byte| i64::from(byte)).collect(),
        Value::Option(Some(inner)) if ends_in_none(inner) => map([(SOME, &**inner)]),
        Value::Option(inner) => inner.as_deref().map_or(Dynamic::UNIT, to_dynamic),
        Value::List(items) => vector(items).map_or_else(|| to_array(items), Dynamic::from),
        Value::Map(entries) => map(entries.iter().rev().map(|(key, it)| (key_text(key), it))),
        Value::Struct(fields) => map(fields.iter().map(|(name, value)| (name, value))),
        Value::Variant(name, None) => Dynamic::from(name.to_string()),
        Value::Variant(name, Some(inner)) => map([(name, &**inner)]),
        Value::Handle(row) => Dynamic::from(*row),
        Value::Int(whole) => Wide::Signed(*whole).into_dynamic(),
        Value::BigInt(whole) => Wide::Unsigned(*whole).into_dynamic(),
        float => float.as_f64().map_or(Dynamic::UNIT, Dynamic::from),
    }
}

/// `Some(None)` is `#{ Some: () }`, since `()` is `None`.
const SOME: &str = "Some";

fn ends_in_none(value: &Value) -> bool {
    matches!(value, Value::Option(inner) if inner.as_deref().is_none_or(ends_in_none))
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

/// The keys that a script has been given and whose text doesn't tell their type, by that text.
#[derive(Default)]
pub(crate) struct Keys(HashMap<String, Value>);

impl Keys {
    pub(crate) fn note(&mut self, value: &Value) {
        match value {
            Value::Option(Some(inner)) | Value::Variant(_, Some(inner)) => self.note(inner),
            Value::List(items) => items.iter().for_each(|item| self.note(item)),
            Value::Struct(fields) => fields.iter().for_each(|field| self.note(&field.1)),
            Value::Map(entries) => {
                for (key, value) in entries {
                    if key.as_str().is_none_or(|text| text.parse::<i128>().is_ok()) {
                        self.0.insert(key_text(key), key.clone());
                    }
                    self.note(value);
                }
            }
            _ => {}
        }
    }

    fn get(&self, text: &str) -> Option<Value> {
        self.0.get(text).cloned().or_else(|| text.parse().ok().map(Value::Int))
    }
}

/// `like` is the value that this one replaces. It says what a script can't, such as the width of a
/// float, so that what wasn't changed comes back equal.
pub(crate) fn to_value(value: &Dynamic, like: Option<&Value>) -> Result<Value, DataError> {
    Exporter { keys: None, rounds: false }.within(value, like, Value::MAX_DEPTH)
}

/// Other readings, for a place that has refused what [`to_value`] gave: with each key as what it
/// spells, with each whole float that replaces an integer as an integer, and with both.
pub(crate) fn to_looser_values(
    value: &Dynamic,
    like: Option<&Value>,
    keys: &Keys,
) -> Result<Vec<Value>, DataError> {
    let ways = [(Some(keys), false), (None, true), (Some(keys), true)].into_iter();
    ways.map(|(keys, rounds)| Exporter { keys, rounds }.within(value, like, Value::MAX_DEPTH))
        .collect()
}

#[derive(Clone, Copy)]
struct Exporter<'a> {
    keys: Option<&'a Keys>,
    /// Whether a whole float that replaces an integer becomes one.
    rounds: bool,
}

impl Exporter<'_> {
    fn within(
        self,
        value: &Dynamic,
        like: Option<&Value>,
        depth: usize,
    ) -> Result<Value, DataError> {
        let depth = depth.checked_sub(1).ok_or(DataError::TooDeep { limit: Value::MAX_DEPTH })?;
        Ok(match (View::of(value), like) {
            (View::Unit, _) => Value::Option(None),
            (View::Map(map), None | Some(Value::Option(_)))
                if map.len() == 1
                    && let Some(inner) = map.get(SOME)
                    && let inner = self.within(inner, None, depth)?
                    && ends_in_none(&inner) =>
            {
                Value::Option(Some(Box::new(inner)))
            }
            (_, Some(Value::Option(inner))) => {
                Value::Option(Some(Box::new(self.within(value, inner.as_deref(), depth)?)))
            }
            (View::Bool(value), _) => value.into(),
            (View::Int(whole), _) => whole.into(),
            (View::Wide(whole), _) => whole.to_value(),
            (View::Float(float), _) => self.float(float, like),
            (View::Char(value), _) => value.into(),
            (View::Text(name), Some(Value::Variant(..))) => {
                Value::Variant(name.to_string().into(), None)
            }
            (View::Text(text), _) => text.as_str().into(),
            (View::Vector(vector), _) => {
                Value::List(vector.parts().iter().map(|&it| it.into()).collect())
            }
            (View::Row(row), _) => row.into(),
            (View::Array(items), Some(Value::Bytes(_))) if let Some(bytes) = bytes(&items) => {
                Value::Bytes(bytes)
            }
            (View::Array(items), _) => {
                let old = like.and_then(Value::as_list).unwrap_or_default();
                let each =
                    items.iter().enumerate().map(|(at, it)| self.within(it, old.get(at), depth));
                Value::List(each.collect::<Result<_, _>>()?)
            }
            (View::Map(map), _) => self.map(&map, like, depth)?,
            (View::Other, _) => return Err(DataError::not_plain(value)),
        })
    }

    fn float(self, float: f64, like: Option<&Value>) -> Value {
        match like {
            Some(&Value::F32(old)) if f64::from(old).to_bits() == float.to_bits() => old.into(),
            Some(Value::Int(_) | Value::BigInt(_))
                if self.rounds && float.fract() == 0.0 && float.abs() < 1e38 =>
            {
                (float as i128).into()
            }
            _ => float.into(),
        }
    }

    fn map(self, map: &Map, like: Option<&Value>, depth: usize) -> Result<Value, DataError> {
        let spelt = |name: &str| self.keys?.get(name);
        match (like, map.first_key_value()) {
            (Some(Value::Unit), None) => Ok(Value::Unit),
            (Some(Value::Variant(old_name, old)), Some((name, inner))) if map.len() == 1 => {
                let old = old.as_deref().filter(|_| old_name == name.as_str());
                let inner = self.within(inner, old, depth)?;
                Ok(Value::Variant(name.to_string().into(), Some(Box::new(inner))))
            }
            (Some(Value::Map(old)), _) => self.entries(map, old, depth),
            (_, Some(_)) if map.keys().all(|name| spelt(name).is_some()) => {
                self.entries(map, &[], depth)
            }
            _ => {
                // Looking up each field of a large struct in turn would be quadratic.
                let by_name: Option<HashMap<_, _>> = match like {
                    Some(Value::Struct(old)) if old.len() > 32 => {
                        Some(old.iter().map(|(name, value)| (&**name, value)).collect())
                    }
                    _ => None,
                };
                let fields = map.iter().map(|(name, value)| {
                    let old = match &by_name {
                        Some(by_name) => by_name.get(name.as_str()).copied(),
                        None => like.and_then(|like| like.get(name)),
                    };
                    Ok((name.to_string().into(), self.within(value, old, depth)?))
                });
                fields.collect::<Result<_, _>>().map(Value::Struct)
            }
        }
    }

    /// The `old` keys keep their types and their order.
    fn entries(self, map: &Map, old: &[(Value, Value)], depth: usize) -> Result<Value, DataError> {
        let (mut seen, mut entries) = (HashSet::new(), Vec::new());
        for (key, old) in old {
            let text = key_text(key);
            match (map.get(text.as_str()), seen.insert(text)) {
                (Some(value), true) => {
                    entries.push((key.clone(), self.within(value, Some(old), depth)?))
                }
                // An earlier key has the same text, so the script never saw this one.
                (_, false) => entries.push((key.clone(), old.clone())),
                (None, true) => {}
            }
        }
        let has_text_keys = matches!(old.first(), Some((Value::String(_), _)));
        let is_numbered = matches!(old.first(), Some((Value::Int(_), _)));
        for (name, value) in map.iter().filter(|(name, _)| !seen.contains(name.as_str())) {
            let key = match self.keys.filter(|_| !has_text_keys) {
                Some(keys) => keys.get(name),
                None => name.parse().ok().filter(|_| is_numbered).map(Value::Int),
            };
            let key = key.unwrap_or_else(|| name.as_str().into());
            entries.push((key, self.within(value, None, depth)?));
        }
        Ok(Value::Map(entries))
    }
}

fn bytes(items: &[Dynamic]) -> Option<Vec<u8>> {
    items.iter().map(|item| item.as_int().ok()?.try_into().ok()).collect()
}
