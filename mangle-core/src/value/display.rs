//! Formats a value as one line that resembles RON.

use std::fmt::{Display, Formatter, Result};

use super::Value;

impl Display for Value {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Unit => out.write_str("()"),
            Self::Bool(value) => write!(out, "{value}"),
            Self::Int(value) => write!(out, "{value}"),
            Self::BigInt(value) => write!(out, "{value}"),
            Self::F32(value) => write!(out, "{value:?}"),
            Self::F64(value) => write!(out, "{value:?}"),
            Self::Char(value) => write!(out, "{value:?}"),
            Self::String(value) => write!(out, "{value:?}"),
            Self::Bytes(bytes) => write!(out, "b\"{}\"", bytes.escape_ascii()),
            Self::Option(None) => out.write_str("None"),
            Self::Option(Some(inner)) => write!(out, "Some({inner})"),
            Self::List(items) => joined(out, ['[', ']'], items, |out, item| item.fmt(out)),
            Self::Map(entries) => {
                joined(out, ['{', '}'], entries, |out, (key, value)| write!(out, "{key}: {value}"))
            }
            Self::Struct(fields) => {
                joined(out, ['(', ')'], fields, |out, (name, value)| write!(out, "{name}: {value}"))
            }
            Self::Variant(name, inner) => match inner.as_deref() {
                None => out.write_str(name),
                Some(fields @ Self::Struct(_)) => write!(out, "{name}{fields}"),
                Some(inner) => write!(out, "{name}({inner})"),
            },
            Self::Handle(handle) => write!(out, "Handle({:?})", handle.raw),
        }
    }
}

fn joined<T>(
    out: &mut Formatter<'_>,
    [open, close]: [char; 2],
    items: &[T],
    write_item: impl Fn(&mut Formatter<'_>, &T) -> Result,
) -> Result {
    write!(out, "{open}")?;
    for (index, item) in items.iter().enumerate() {
        out.write_str(if index == 0 { "" } else { ", " })?;
        write_item(out, item)?;
    }
    write!(out, "{close}")
}
