//! The values that are spelt out in strings, because some format would lose them.

use std::borrow::Cow;

use crate::data::save::{NO_ROW, NO_SLOT};
use crate::handle::{AnyHandle, MAX_TABLES, RawHandle};
use crate::value::{Packer, View};

/// The only key of a map that stands for `Some`.
pub(in crate::data::save) const SOME: &str = "#some";
/// The only key of a map that stands for a map. Its value lists pairs.
pub(in crate::data::save) const MAP: &str = "#map";
/// Starts the name of a variant.
pub(in crate::data::save) const VARIANT: char = ':';

/// The only key of a map that stands for a list of integers from 0 to 255. Its value lists bytes.
pub(super) const BYTE_LIST: &str = "#u8";

/// Whether a parser that goes by way of `f64`, as serde_json's does, gets it back exactly. Outside
/// this range it may round a power of ten.
pub(super) fn is_plain_float(value: f32) -> bool {
    value == 0.0 || (1e-12..1e12).contains(&value.abs())
}

/// Whether it survives a format whose only number is `f64`.
pub(super) fn is_plain_integer(value: i128) -> bool {
    value.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS
}

fn is_marked(word: &str) -> bool {
    word.starts_with(['#', '@', VARIANT])
}

/// A string or a field's name, marked if it could be taken for something else.
pub(in crate::data::save) fn text(text: &str) -> Cow<'_, str> {
    if is_marked(text) { format!("#text {text}").into() } else { text.into() }
}

/// The name that a key stands for. The reverse of [`text`].
pub(super) fn name(key: &str) -> Option<&str> {
    if is_marked(key) { key.strip_prefix("#text ") } else { Some(key) }
}

fn hex(bytes: &[u8]) -> String {
    const MARK: &str = "#bytes ";
    let mut word = String::with_capacity(MARK.len() + 2 * bytes.len()) + MARK;
    let digit = |half: u8| char::from(b"0123456789abcdef"[usize::from(half)]);
    bytes.iter().for_each(|byte| word.extend([digit(byte >> 4), digit(byte & 15)]));
    word
}

fn unhex(text: &str) -> Option<Vec<u8>> {
    let digit = |letter: Option<&u8>| char::from(*letter?).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len() / 2);
    for pair in text.as_bytes().chunks(2) {
        bytes.push((digit(pair.first())? << 4 | digit(pair.get(1))?) as u8);
    }
    Some(bytes)
}

/// Spells a value that has no other inside. `types` names the tables of handles.
pub(super) fn spell<'a>(value: View<'a>, types: &[Option<String>]) -> Cow<'a, str> {
    Cow::Owned(match value {
        View::String(string) => return text(string),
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

/// Packs the value that a word stands for. A handle's table is its type's place in `types`, which
/// grows as names are met.
pub(super) fn parse(word: &str, types: &mut Vec<String>, out: &mut Packer) -> Result<(), String> {
    let parsed = match word.as_bytes().first() {
        Some(b'#') => parse_marked(word, out),
        Some(b'@') => parse_handle(&word[1..], types).map(|handle| out.handle(handle)),
        _ => {
            match word.strip_prefix(VARIANT) {
                Some(name) => out.variant(name, false),
                None => out.string(word),
            }
            Some(())
        }
    };
    parsed.ok_or_else(|| {
        format!(
            "`{word:.60}` is not a value; text that starts with `#` or `@` needs `#text ` first"
        )
    })
}

fn parse_marked(word: &str, out: &mut Packer) -> Option<()> {
    match word.split_once(' ').unwrap_or((word, "")) {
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

fn parse_handle(word: &str, types: &mut Vec<String>) -> Option<RawHandle> {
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
    RawHandle::from_parts(table, index, generation)
}
