//! From serde data to a value. No length that the data states is believed.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, Error, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{MAX_DEPTH, TAGS, Tag, word};
use crate::{Value, ValueError};

pub(super) struct Decoded {
    pub(super) value: Value,
    /// The name of each table that its handles have.
    pub(super) types: Vec<String>,
}

impl<'de> Deserialize<'de> for Decoded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut types = Vec::new();
        let value = Decoder { types: &mut types, depth: 0, tag: None }.deserialize(deserializer)?;
        Ok(Self { value, types })
    }
}

struct Decoder<'a> {
    types: &'a mut Vec<String>,
    depth: usize,
    /// What comes next, once a tag has said.
    tag: Option<Tag>,
}

impl Decoder<'_> {
    fn inner(&mut self) -> Decoder<'_> {
        Decoder { types: self.types, depth: self.depth + 1, tag: None }
    }

    fn check_depth<E: Error>(&self) -> Result<(), E> {
        if self.depth < MAX_DEPTH { Ok(()) } else { Err(E::custom(ValueError::too_deep())) }
    }
}

impl<'de> DeserializeSeed<'de> for Decoder<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        match self.tag {
            None if from.is_human_readable() => from.deserialize_any(self),
            None => from.deserialize_enum("Value", TAGS, self),
            Some(Tag::Bool) => from.deserialize_bool(self),
            Some(Tag::Int) => from.deserialize_i64(self),
            Some(Tag::F32) => u32::deserialize(from).map(f32::from_bits).map(Value::F32),
            Some(Tag::F64) => u64::deserialize(from).map(f64::from_bits).map(Value::F64),
            Some(Tag::Word) => from.deserialize_string(self),
            Some(Tag::Bytes) => Vec::deserialize(from).map(Value::Bytes),
            Some(Tag::List) => from.deserialize_seq(self),
            Some(Tag::Fields) => from.deserialize_map(self),
        }
    }
}

macro_rules! scalars {
    ($($method:ident($ty:ty))*) => {$(
        fn $method<E>(self, value: $ty) -> Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Decoder<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a boolean, a number, a string, a list or a map")
    }

    scalars! { visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_i128(i128) visit_u128(u128) }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Value, E> {
        match value as f32 {
            _ if !value.is_finite() => Err(E::custom("this number is out of range")),
            narrow if word::is_plain_float(narrow) && (narrow == 0.0) == (value == 0.0) => {
                Ok(narrow.into())
            }
            _ => Ok(value.into()),
        }
    }

    fn visit_str<E: Error>(self, word: &str) -> Result<Value, E> {
        word::parse(word, self.types).map_err(E::custom)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Option(None))
    }

    fn visit_some<D: Deserializer<'de>>(mut self, from: D) -> Result<Value, D::Error> {
        self.check_depth()?;
        Ok(Value::Option(Some(Box::new(self.inner().deserialize(from)?))))
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, access: A) -> Result<Value, A::Error> {
        let (tag, payload) = access.variant()?;
        payload.newtype_variant_seed(Self { tag: Some(tag), ..self })
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut access: A) -> Result<Value, A::Error> {
        self.check_depth()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self.inner())? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut access: A) -> Result<Value, A::Error> {
        self.check_depth()?;
        let mut fields = Vec::new();
        while let Some(key) = access.next_key::<String>()? {
            fields.push((key.into(), access.next_value_seed(self.inner())?));
        }
        from_fields(fields).map_err(A::Error::custom)
    }
}

fn from_fields(mut fields: Vec<(Cow<'static, str>, Value)>) -> Result<Value, String> {
    if let [(key, inner)] = &mut fields[..] {
        if key == word::SOME {
            return Ok(Value::Option(Some(Box::new(std::mem::take(inner)))));
        } else if key == word::MAP {
            let cause = || format!("`{}` must list pairs of a key and a value", word::MAP);
            return pairs(std::mem::take(inner)).map(Value::Map).ok_or_else(cause);
        } else if let Some(name) = key.strip_prefix(word::VARIANT) {
            let inner = Some(Box::new(std::mem::take(inner)));
            return Ok(Value::Variant(name.to_owned().into(), inner));
        }
    }
    for (key, _) in fields.iter_mut().filter(|(key, _)| word::is_marked(key)) {
        let Ok(Value::String(name)) = word::parse(key, &mut Vec::new()) else {
            return Err(format!("`{key:.60}` can't be the name of a field"));
        };
        *key = name.into();
    }
    Ok(Value::Struct(fields))
}

fn pairs(list: Value) -> Option<Vec<(Value, Value)>> {
    let Value::List(pairs) = list else { return None };
    let pair = |pair| match pair {
        Value::List(pair) => <[Value; 2]>::try_from(pair).ok().map(Into::into),
        _ => None,
    };
    pairs.into_iter().map(pair).collect()
}
