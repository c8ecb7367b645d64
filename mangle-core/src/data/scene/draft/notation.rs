//! Converts a [`Value`] to scene notation, and formats it as a scene's text.
//!
//! A value in scene notation mirrors its text, so values that are written alike compare equal:
//!
//! - A scalar is a unit variant named by its text. `1` and `1.0` are then equal, as are two NaNs.
//! - A variant holds a struct or the list of its arguments. A tuple is a variant with no name.
//! - `Some(x)` is just `x`, unless `x` is an option too.

use std::any::Any;
use std::borrow::Cow;

use super::group::{Brackets, Group, Key};
use super::naming::NameError;
use super::syntax::INDENT;
use crate::handle::RawHandle;
use crate::model::codec::Codec;
use crate::value::Value;

/// A longer list or map is broken into lines, so that tiles and heights can be diffed by line.
const MAX_LINE: usize = 100;

pub(super) const NONE: Value = Value::Variant(Cow::Borrowed("None"), None);

/// Stands for a tuple's item whose type has no `Serialize`.
pub(super) const UNKNOWN: Value = Value::Variant(Cow::Borrowed("_"), None);

/// Returns the object name that a handle is written as.
pub(super) type HandleNamer<'a> = &'a dyn Fn(RawHandle) -> Result<String, NameError>;

/// A field's value in scene notation, if its type has `Serialize`.
pub(super) fn field_notation(codec: Codec, value: &dyn Any) -> Option<Value> {
    Some(convert(&Value::with_tuples(&codec.erase?.try_item(value)?).ok()?, true))
}

/// A guess at the notation of a plain `Value`, for when no `Serialize` shows how it is spelt.
pub(super) fn of_untyped(value: &Value) -> Value {
    convert(value, false)
}

fn convert(value: &Value, is_typed: bool) -> Value {
    let inner = |value: &Value| convert(value, is_typed);
    let scalar = |text: String| Value::Variant(text.into(), None);
    match value {
        Value::Handle(_) => value.clone(),
        Value::Option(Some(value)) => match inner(value) {
            option if is_option(&option) => variant("Some", vec![option].into()),
            plain => plain,
        },
        Value::List(items) => Value::List(items.iter().map(inner).collect()),
        Value::Map(entries) => {
            let mut entries = Vec::from_iter(entries.iter().map(|it| (inner(&it.0), inner(&it.1))));
            // Equal hash maps must get the same text.
            if is_typed {
                entries.sort_by_cached_key(|(key, _)| sort_key(key, false));
            }
            Value::Map(entries)
        }
        Value::Struct(fields) => {
            Value::Struct(fields.iter().map(|(name, it)| (name.clone(), inner(it))).collect())
        }
        Value::Variant(name, Some(payload)) => match **payload {
            Value::List(_) | Value::Struct(_) => variant(name, inner(payload)),
            _ => variant(name, vec![inner(payload)].into()),
        },
        Value::Variant(name, None) if is_typed => scalar(identifier(name)),
        Value::String(text) if is_typed => scalar(quoted(text)),
        Value::F32(_) | Value::F64(_) if is_typed => {
            scalar(value.to_string().trim_end_matches(".0").to_owned())
        }
        _ => scalar(value.to_string()),
    }
}

pub(super) fn variant(name: &str, payload: Value) -> Value {
    Value::Variant(name.to_owned().into(), Some(payload.into()))
}

pub(super) fn is_option(value: &Value) -> bool {
    *value == NONE || matches!(value, Value::Variant(name, Some(_)) if name == "Some")
}

/// A key that orders scalars by their text, then handles, then bracketed values. With
/// `ignores_order`, it doesn't depend on the order of fields, map entries or list items (a set is
/// written as a list).
pub(super) fn sort_key(value: &Value, ignores_order: bool) -> String {
    let Some(Group { name, brackets, items }) = Group::of(value) else {
        return match value.as_handle() {
            Some(handle) => format!("2{:020}\0", handle.raw.bits()),
            None => format!("1{value}\0"),
        };
    };
    let mut items = Vec::from_iter(items.into_iter().map(|(key, value)| {
        let key = match key {
            Key::None => String::new(),
            Key::Field(name) => format!("{name}\0"),
            Key::Entry(key) => sort_key(key, ignores_order),
        };
        key + &sort_key(value, ignores_order)
    }));
    if ignores_order && brackets != Brackets::Tuple {
        items.sort();
    }
    format!("3{name}\0{}{}\0", brackets as u8, items.concat())
}

pub(super) fn to_text(value: &Value, namer: HandleNamer) -> Result<String, NameError> {
    let Some(Group { name, brackets, items }) = Group::of(value) else {
        return Ok(match value.as_handle() {
            Some(handle) => quoted(&namer(handle.raw)?),
            None => value.to_string(),
        });
    };
    let [open, close] = match brackets {
        // As in Rust, a tuple of one item needs a comma.
        Brackets::Tuple if items.len() == 1 && name.is_empty() => ["(", ",)"],
        Brackets::Fields | Brackets::Tuple => ["(", ")"],
        Brackets::List => ["[", "]"],
        Brackets::Map => ["{", "}"],
    };
    let items = items.into_iter().map(|(key, value)| item_text(key, value, namer));
    let items = items.collect::<Result<Vec<_>, _>>()?;
    let line = items.join(", ");
    if line.len() <= MAX_LINE || !matches!(brackets, Brackets::List | Brackets::Map) {
        return Ok(format!("{name}{open}{line}{close}"));
    }
    let longest = items.iter().map(String::len).max().unwrap_or_default();
    let lines =
        items.chunks((MAX_LINE / (longest + 2)).max(1)).map(|it| format!("\n{},", it.join(", ")));
    Ok(format!("{open}{}\n{close}", indented(&String::from_iter(lines), INDENT)))
}

/// The text that follows an object's type name. It is always in parentheses.
pub(super) fn arguments_text(value: &Value, namer: HandleNamer) -> Result<String, NameError> {
    let text = to_text(value, namer)?;
    Ok(if text.starts_with('(') { text } else { format!("({text})") })
}

pub(super) fn item_text(key: Key, value: &Value, namer: HandleNamer) -> Result<String, NameError> {
    let value = to_text(value, namer)?;
    Ok(match key {
        Key::None => value,
        Key::Field(name) => format!("{}: {value}", identifier(name)),
        Key::Entry(key) => format!("{}: {value}", to_text(key, namer)?),
    })
}

/// RON needs a raw identifier for a name such as `max-speed`.
pub(in crate::data::scene) fn identifier(name: &str) -> String {
    let is_plain = name.chars().all(|it| it == '_' || it.is_alphanumeric());
    if is_plain { name.to_owned() } else { format!("r#{name}") }
}

pub(in crate::data::scene) fn quoted(text: &str) -> String {
    ron::to_string(text).expect("any string can be written")
}

/// Indents every line but the first. Only for generated text, whose strings have no raw line break.
pub(super) fn indented(text: &str, indent: &str) -> String {
    text.replace('\n', &format!("\n{indent}"))
}
