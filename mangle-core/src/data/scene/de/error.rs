//! The deserializer's error type. Its position is kept in the [`Cursor`](super::Cursor).

use std::fmt::Display;

use serde::de::Error;

use crate::data::scene::error::unknown;

pub(super) type Result<T, E = DeError> = std::result::Result<T, E>;

/// Only a message, because serde passes errors between deserializers as text.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(in crate::data::scene) struct DeError(Box<str>);

impl Error for DeError {
    #[cold]
    fn custom<T: Display>(cause: T) -> Self {
        Self(cause.to_string().into())
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::custom(unknown("variant", variant, expected.iter().copied()))
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Self::custom(unknown("field", field, expected.iter().copied()))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::custom(format_args!(
            "the field `{field}` is missing; write it, or give it `#[serde(default)]`"
        ))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::custom(format_args!("the field `{field}` is given twice"))
    }
}
