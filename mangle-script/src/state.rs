//! A script's state, and how scenes and saves hold it.

use std::fmt;

use mangle_core::ValueError;
use mangle_core::prelude::*;
use rhai::{Array, Dynamic, Identifier, ImmutableString, Map};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use crate::convert::View;
use crate::library::{Vector, Wide};

/// Only plain data, so a clone shares nothing that can change.
#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    entries: Map,
    bytes: usize,
}

impl State {
    pub(crate) fn new(mut entries: Map) -> Self {
        Self { bytes: map_bytes(&mut entries), entries }
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Dynamic> {
        self.entries.get(name)
    }

    pub(crate) fn insert(&mut self, name: &str, mut value: Dynamic) {
        self.bytes += heap_bytes(&mut value);
        match self.entries.insert(name.into(), value) {
            Some(mut old) => self.bytes -= heap_bytes(&mut old),
            None => self.bytes += ENTRY + name.len() + NODE * usize::from(self.entries.len() == 1),
        }
    }

    /// With the declared entries that it lacks.
    pub(crate) fn filled(&self, declared: Option<&Map>) -> Map {
        let mut state = self.entries.clone();
        for (name, default) in declared.into_iter().flatten() {
            if !state.contains_key(name) {
                state.insert(name.clone(), default.clone());
            }
        }
        state
    }

    /// As a script starts with it: what was given is made like what is declared, so that a scene
    /// may say `3` for a float and `(1, 2)` for a vector.
    pub(crate) fn initial(&self, declared: &Map) -> Result<Self, ValueError> {
        let mut state = declared.clone();
        for (name, given) in &self.entries {
            let Some(entry) = state.get_mut(name) else {
                let known: Vec<_> = declared.keys().map(|name| name.as_str()).collect();
                return Err(ValueError::unknown("entry of state", name, &known));
            };
            let fitted = match (View::of(entry), View::of(given)) {
                (View::Float(_), View::Int(whole)) => Dynamic::from(whole as f64),
                (View::Vector(_), View::Array(items)) => {
                    Vector::from_array(&items).map_or_else(|| given.clone(), Dynamic::from)
                }
                (View::Array(_), View::Vector(vector)) => vector.to_array().into(),
                _ => given.clone(),
            };
            *entry = fitted;
        }
        Ok(Self::new(state))
    }
}

/// The smallest allocation of a map that isn't empty, and what each entry adds.
const NODE: usize = 448;
const ENTRY: usize = 64;

/// The box of a map, an array, a string or a vector.
const BOX: usize = 48;

fn map_bytes(map: &mut Map) -> usize {
    let node = if map.is_empty() { 0 } else { NODE };
    map.iter_mut().map(|(name, value)| ENTRY + name.len() + heap_bytes(value)).sum::<usize>() + node
}

/// About how much memory a value owns. It depends only on the contents, so that a loaded game counts
/// the same, and so much spare capacity is freed here.
pub(crate) fn heap_bytes(value: &mut Dynamic) -> usize {
    let is_roomy = |length: usize, capacity: usize| capacity > 2 * length + 32;
    if let Some(mut items) = value.write_lock::<Array>() {
        if is_roomy(items.len(), items.capacity()) {
            items.shrink_to_fit();
        }
        return BOX + size_of_val(&items[..]) + items.iter_mut().map(heap_bytes).sum::<usize>();
    }
    if let Some(mut map) = value.write_lock::<Map>() {
        return BOX + map_bytes(&mut map);
    }
    if let Some(mut text) = value.write_lock::<ImmutableString>() {
        if is_roomy(text.len(), AsRef::<Identifier>::as_ref(&*text).capacity()) {
            *text = text.as_str().into();
        }
        return BOX + text.len();
    }
    if value.is_variant() { BOX } else { 0 }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_map(&self.entries, serializer)
    }
}

fn write_map<S: Serializer>(map: &Map, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(map.iter().map(|(name, value)| (name.as_str(), Written(value))))
}

struct Written<'a>(&'a Dynamic);

impl Serialize for Written<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match View::of(self.0) {
            // A unit would come back through `row.script.state` as an empty map.
            View::Unit => serializer.serialize_none(),
            View::Bool(value) => value.serialize(serializer),
            View::Int(value) => value.serialize(serializer),
            View::Wide(Wide::Signed(value)) => match u64::try_from(value) {
                Ok(value) => value.serialize(serializer),
                Err(_) => value.serialize(serializer),
            },
            View::Wide(Wide::Unsigned(value)) => value.serialize(serializer),
            View::Float(value) => value.serialize(serializer),
            View::Char(value) => value.serialize(serializer),
            View::Text(text) => text.as_str().serialize(serializer),
            View::Vector(vector) => vector.parts().serialize(serializer),
            View::Row(row) => row.serialize(serializer),
            View::Array(items) => serializer.collect_seq(items.iter().map(Written)),
            View::Map(map) => write_map(&map, serializer),
            View::Other => Err(ser::Error::custom("a script's state must be plain data")),
        }
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Read::deserialize(deserializer)?.into_dynamic() {
            empty if empty.is_unit() => Ok(Self::default()),
            other => other.try_cast().map(Self::new).ok_or_else(|| {
                de::Error::custom(
                    "a script's state is a set of named entries, such as `(speed: 3)`",
                )
            }),
        }
    }
}

/// A script's own floats are `f64`, so `f32`s in a list are the parts of a vector.
enum Read {
    Narrow(f32),
    Other(Dynamic),
}

impl Read {
    fn of(value: impl Into<Dynamic>) -> Self {
        Self::Other(value.into())
    }

    fn into_dynamic(self) -> Dynamic {
        match self {
            Self::Narrow(value) => f64::from(value).into(),
            Self::Other(value) => value,
        }
    }
}

impl<'de> Deserialize<'de> for Read {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Plain)
    }
}

struct Plain;

macro_rules! scalars {
    ($($visit:ident($ty:ty))*) => {$(
        fn $visit<E: de::Error>(self, value: $ty) -> Result<Read, E> {
            Ok(Read::of(value))
        }
    )*};
}

impl<'de> Visitor<'de> for Plain {
    type Value = Read;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("plain data")
    }

    scalars!(visit_bool(bool) visit_i64(i64) visit_f64(f64) visit_char(char) visit_str(&str));

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Read, E> {
        self.visit_u128(value.into())
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Read, E> {
        Ok(Read::Other(Wide::Signed(value).into_dynamic()))
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Read, E> {
        Ok(Read::Other(Wide::Unsigned(value).into_dynamic()))
    }

    fn visit_f32<E: de::Error>(self, value: f32) -> Result<Read, E> {
        Ok(Read::Narrow(value))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Read, E> {
        Ok(Read::of(()))
    }

    fn visit_none<E: de::Error>(self) -> Result<Read, E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Read, D::Error> {
        Read::deserialize(inner)
    }

    /// A save shows no other newtype than a handle.
    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Read, D::Error> {
        AnyHandle::deserialize(Rewrapped(inner)).map(|row| Read::Other(Dynamic::from(row)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Read, A::Error> {
        // A text format gives no length, and only guesses at the width of a float.
        let is_exact = list.size_hint().is_some();
        let (mut items, mut is_narrow) = (Array::new(), true);
        while let Some(item) = list.next_element::<Read>()? {
            is_narrow &= matches!(item, Read::Narrow(_));
            items.push(item.into_dynamic());
        }
        let vector = Vector::from_array(&items).filter(|_| is_exact && is_narrow);
        Ok(Read::Other(vector.map_or_else(|| items.into(), Dynamic::from)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Read, A::Error> {
        let mut map = Map::new();
        while let Some((name, value)) = entries.next_entry::<Read, Read>()? {
            let name = name.into_dynamic().into_immutable_string();
            let name = name.map_err(|_| de::Error::custom("a key in a script must be a string"))?;
            map.insert(name.into(), value.into_dynamic());
        }
        Ok(Read::of(map))
    }
}

/// Shows the inside of a newtype as that newtype again.
struct Rewrapped<D>(D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Rewrapped<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_newtype_struct(self.0)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
