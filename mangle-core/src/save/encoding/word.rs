//! The values that are spelt out in strings, because some format would lose them.

use std::borrow::Cow;
use std::fmt::Write;

use crate::handle::{MAX_TABLES, RawHandle};
use crate::save::{NO_ROW, NO_SLOT};
use crate::{AnyHandle, Value};

/// The only key of a map that stands for `Some`.
pub(in crate::save) const SOME: &str = "#some";
/// The only key of a map that stands for a map. Its value lists pairs.
pub(in crate::save) const MAP: &str = "#map";
/// Starts the name of a variant.
pub(in crate::save) const VARIANT: char = ':';

/// Whether a parser that goes by way of `f64`, as serde_json's does, gets it back exactly. Outside
/// this range it may round a power of ten.
pub(super) fn is_plain_float(value: f32) -> bool {
    value == 0.0 || (1e-12..1e12).contains(&value.abs())
}

/// Whether it survives a format whose only number is `f64`.
pub(super) fn is_plain_integer(value: i128) -> bool {
    value.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS
}

pub(super) fn is_marked(word: &str) -> bool {
    word.starts_with(['#', '@', VARIANT])
}

/// A string or a field's name, marked if it could be taken for something else.
pub(in crate::save) fn text(text: &str) -> Cow<'_, str> {
    if is_marked(text) { format!("#text {text}").into() } else { text.into() }
}

/// Spells a value that has no other inside. `types` names the tables of handles.
pub(super) fn spell<'a>(value: &'a Value, types: &[Option<String>]) -> Cow<'a, str> {
    Cow::Owned(match value {
        Value::String(string) => return text(string),
        Value::Option(_) => return "#none".into(),
        Value::Int(value) => format!("#int {value}"),
        Value::BigInt(value) => format!("#int {value}"),
        Value::F32(value) if value.is_nan() => format!("#f32 {:#x}", value.to_bits()),
        Value::F64(value) if value.is_nan() => format!("#f64 {:#x}", value.to_bits()),
        Value::F32(value) => format!("#f32 {value:?}"),
        Value::F64(value) => format!("#f64 {value:?}"),
        Value::Char(value) => format!("#char {value}"),
        Value::Bytes(bytes) => bytes.iter().fold("#bytes ".to_owned(), |mut word, byte| {
            _ = write!(word, "{byte:02x}");
            word
        }),
        Value::Variant(name, _) => format!("{VARIANT}{name}"),
        Value::Handle(AnyHandle { raw, .. }) => match types.get(raw.table()) {
            Some(Some(name)) if *raw != RawHandle::DEAD => match raw.index() as u32 {
                NO_SLOT => format!("@{name}:dead"),
                index => format!("@{name}:{index}v{}", raw.generation()),
            },
            _ => return "#dead".into(),
        },
        _ => return "#unit".into(),
    })
}

/// A handle's table is its type's place in `types`, which grows as names are met.
pub(super) fn parse(word: &str, types: &mut Vec<String>) -> Result<Value, String> {
    let value = match word.as_bytes().first() {
        Some(b'#') => parse_marked(word),
        Some(b'@') => parse_handle(&word[1..], types),
        _ => Some(match word.strip_prefix(VARIANT) {
            Some(name) => Value::Variant(name.to_owned().into(), None),
            None => word.into(),
        }),
    };
    value.ok_or_else(|| {
        format!(
            "`{word:.60}` is not a value; text that starts with `#` or `@` needs `#text ` first"
        )
    })
}

fn parse_marked(word: &str) -> Option<Value> {
    Some(match word.split_once(' ').unwrap_or((word, "")) {
        ("#unit", "") => Value::Unit,
        ("#none", "") => Value::Option(None),
        ("#dead", "") => Value::Handle(AnyHandle::default()),
        ("#text", text) => text.into(),
        ("#char", text) => Value::Char(text.parse().ok()?),
        ("#int", text) => text.parse().map(Value::Int).or(text.parse().map(Value::BigInt)).ok()?,
        ("#f32", text) => Value::F32(match text.strip_prefix("0x") {
            Some(bits) => f32::from_bits(u32::from_str_radix(bits, 16).ok()?),
            None => text.parse().ok().filter(|it: &f32| it.is_finite() || text.ends_with("inf"))?,
        }),
        ("#f64", text) => Value::F64(match text.strip_prefix("0x") {
            Some(bits) => f64::from_bits(u64::from_str_radix(bits, 16).ok()?),
            None => text.parse().ok().filter(|it: &f64| it.is_finite() || text.ends_with("inf"))?,
        }),
        ("#bytes", text) => {
            let byte = |at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
            Value::Bytes((0..text.len()).step_by(2).map(byte).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

fn parse_handle(word: &str, types: &mut Vec<String>) -> Option<Value> {
    let (name, slot) = word.rsplit_once(':')?;
    let (index, generation) = match slot.split_once('v') {
        Some((index, generation)) => {
            (index.parse().ok().filter(|&it| it != NO_SLOT)?, generation.parse().ok()?)
        }
        None => (slot == "dead").then_some((NO_SLOT, NO_ROW))?,
    };
    let table = types.iter().position(|known| known == name).or_else(|| {
        (types.len() < MAX_TABLES).then(|| types.push(name.to_owned()))?;
        Some(types.len() - 1)
    })?;
    let raw = RawHandle::from_parts(table, index, generation)?;
    Some(Value::Handle(AnyHandle::in_save(raw)))
}
