//! A script's state, and how scenes and saves hold it.

use std::fmt;

use mangle_core::ValueError;
use mangle_core::prelude::*;
use rhai::{Array, Dynamic, Map};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use crate::convert::View;
use crate::library::Vector;

/// Only plain data, so a clone shares nothing that can change.
#[derive(Clone, Debug, Default)]
pub(crate) struct State(pub(crate) Map);

impl State {
    /// With the declared entries that it lacks.
    pub(crate) fn filled(&self, declared: Option<&Map>) -> Map {
        let mut state = self.0.clone();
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
        for (name, given) in &self.0 {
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
        Ok(Self(state))
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_map(&self.0, serializer)
    }
}

fn write_map<S: Serializer>(map: &Map, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(map.iter().map(|(name, value)| (name.as_str(), Written(value))))
}

struct Written<'a>(&'a Dynamic);

impl Serialize for Written<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match View::of(self.0) {
            View::Unit => serializer.serialize_unit(),
            View::Bool(value) => value.serialize(serializer),
            View::Int(value) => value.serialize(serializer),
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
            other => other.try_cast().map(Self).ok_or_else(|| {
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
        let too_large = |_| E::custom(format_args!("{value} is too large for a script"));
        i64::try_from(value).map(Read::of).map_err(too_large)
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
