//! Literals: strings such as `#f64 0.1` or `@Ship:3v1` that stand for values which some serde
//! formats can't hold exactly.

use std::borrow::Cow;

use crate::data::save::{NO_ROW, NO_SLOT};
use crate::handle::{AnyHandle, MAX_TABLES, RawHandle};
use crate::value::{Packer, ValueError, View};

/// `Some(x)` is written as `{"#some": x}`.
pub(in crate::data::save) const SOME: &str = "#some";
/// A map is written as `{"#map": [[key, value], ..]}`.
pub(in crate::data::save) const MAP: &str = "#map";
/// A variant is written as `":Name"` or `{":Name": value}`.
pub(in crate::data::save) const VARIANT: char = ':';

/// A long list of integers from 0 to 255 is written as `{"#u8": ["#bytes ..", ..]}`.
pub(super) const BYTE_LIST: &str = "#u8";

/// Whether the value survives a parser that reads floats as `f64`, as serde_json's does. Outside
/// this range such a parser may round a power of ten.
pub(super) fn is_plain_float(value: f32) -> bool {
    value == 0.0 || (1e-12..1e12).contains(&value.abs())
}

/// Whether the integer survives a format whose only number type is `f64`.
pub(super) fn is_plain_integer(value: i128) -> bool {
    value.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS
}

fn has_prefix(text: &str) -> bool {
    text.starts_with(['#', '@', VARIANT])
}

/// Prefixes a string or a field name with `#text ` if it could be mistaken for a literal.
pub(in crate::data::save) fn escape(text: &str) -> Cow<'_, str> {
    if has_prefix(text) { format!("#text {text}").into() } else { text.into() }
}

/// Reverses [`escape`]. Returns `None` if `key` is a literal of another kind.
pub(super) fn unescape(key: &str) -> Option<&str> {
    if has_prefix(key) { key.strip_prefix("#text ") } else { Some(key) }
}

fn hex(bytes: &[u8]) -> String {
    const PREFIX: &str = "#bytes ";
    let mut text = String::with_capacity(PREFIX.len() + 2 * bytes.len()) + PREFIX;
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    bytes.iter().for_each(|byte| text.extend([digit(byte >> 4), digit(byte & 15)]));
    text
}

fn unhex(text: &str) -> Option<Vec<u8>> {
    let digit = |letter: Option<&u8>| char::from(*letter?).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len() / 2);
    for pair in text.as_bytes().chunks(2) {
        bytes.push((digit(pair.first())? << 4 | digit(pair.get(1))?) as u8);
    }
    Some(bytes)
}

/// Formats a scalar, or the name of a variant. `types` has the type name of each handle's table.
pub(super) fn to_text<'a>(value: View<'a>, types: &[Option<String>]) -> Cow<'a, str> {
    Cow::Owned(match value {
        View::String(string) => return escape(string),
        View::Option(_) => return "#none".into(),
        View::Int(value) => format!("#int {value}"),
        View::BigInt(value) => format!("#int {value}"),
        View::F32(value) if value.is_nan() => format!("#f32 {:#x}", value.to_bits()),
        View::F64(value) if value.is_nan() => format!("#f64 {:#x}", value.to_bits()),
        View::F32(value) => format!("#f32 {value:?}"),
        View::F64(value) => format!("#f64 {value:?}"),
        View::Char(value) => format!("#char {value}"),
        View::Bytes(bytes) => hex(bytes),
        View::Variant(name, _) => format!("{VARIANT}{name}"),
        View::Handle(AnyHandle { raw, .. }) => match types.get(raw.table()) {
            Some(Some(name)) if raw != RawHandle::DEAD => match raw.index() as u32 {
                NO_SLOT => format!("@{name}:dead"),
                index => format!("@{name}:{index}v{}", raw.generation()),
            },
            _ => return "#dead".into(),
        },
        _ => return "#unit".into(),
    })
}

/// Packs the value of a literal or a plain string. A handle's table index is the index of its type
/// name in `types`, to which new names are appended.
pub(super) fn parse(
    text: &str,
    types: &mut Vec<String>,
    out: &mut Packer,
) -> Result<(), ValueError> {
    let parsed = match text.as_bytes().first() {
        Some(b'#') => parse_keyword(text, out),
        Some(b'@') => parse_handle(&text[1..], types).map(|handle| out.handle(handle)),
        _ => {
            match text.strip_prefix(VARIANT) {
                Some(name) => out.variant(name, false),
                None => out.string(text),
            }
            Some(())
        }
    };
    parsed.ok_or_else(|| {
        ValueError::new(format_args!(
            "`{text:.60}` is not a value; text that starts with `#` or `@` needs `#text ` first"
        ))
    })
}

fn parse_keyword(text: &str, out: &mut Packer) -> Option<()> {
    match text.split_once(' ').unwrap_or((text, "")) {
        ("#unit", "") => out.unit(),
        ("#none", "") => out.none(),
        ("#dead", "") => out.handle(RawHandle::DEAD),
        ("#text", text) => out.string(text),
        ("#char", text) => out.char(text.parse().ok()?),
        ("#int", text) => match text.parse() {
            Ok(value) => out.int(value),
            Err(_) => out.unsigned(text.parse().ok()?),
        },
        ("#f32", text) => out.f32(match text.strip_prefix("0x") {
            Some(bits) => f32::from_bits(u32::from_str_radix(bits, 16).ok()?),
            None => text.parse().ok().filter(|it: &f32| it.is_finite() || text.ends_with("inf"))?,
        }),
        ("#f64", text) => out.f64(match text.strip_prefix("0x") {
            Some(bits) => f64::from_bits(u64::from_str_radix(bits, 16).ok()?),
            None => text.parse().ok().filter(|it: &f64| it.is_finite() || text.ends_with("inf"))?,
        }),
        ("#bytes", text) => out.bytes(unhex(text)?),
        _ => return None,
    }
    Some(())
}

fn parse_handle(text: &str, types: &mut Vec<String>) -> Option<RawHandle> {
    let (name, slot) = text.rsplit_once(':')?;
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
    RawHandle::from_parts(table, index, generation)
}
