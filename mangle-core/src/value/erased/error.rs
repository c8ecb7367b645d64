//! The error that a type's `Deserialize` or `Serialize` returns.

use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected, value};

use crate::value::reader::Names;
use crate::value::validate::reaction;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// The error of a [`Source`](super::Source) or a [`Sink`](super::sink::Sink).
#[derive(Debug)]
pub struct Error(Box<Cause>);

/// Keeps apart the errors that scenes and saves word for themselves.
#[derive(Debug)]
enum Cause {
    Other(String),
    /// The text of a serializer's own error, which is kept beside that serializer.
    PassedOn(String),
    UnknownVariant(String, Names),
    UnknownField(String, Names),
    MissingField(&'static str),
    DuplicateField(&'static str),
}

impl Error {
    /// The same error in another deserializer's type.
    pub(super) fn convert<E: de::Error>(&self) -> E {
        match *self.0 {
            Cause::Other(ref message) | Cause::PassedOn(ref message) => E::custom(message),
            Cause::UnknownVariant(ref name, known) => E::unknown_variant(name, known),
            Cause::UnknownField(ref name, known) => E::unknown_field(name, known),
            Cause::MissingField(name) => E::missing_field(name),
            Cause::DuplicateField(name) => E::duplicate_field(name),
        }
    }

    pub(in crate::value) fn new(message: &dyn Display) -> Self {
        Self(Box::new(Cause::Other(message.to_string())))
    }

    pub(super) fn passed_on(error: &dyn Display) -> Self {
        Self(Box::new(Cause::PassedOn(error.to_string())))
    }

    pub(super) fn is_passed_on(&self) -> bool {
        matches!(*self.0, Cause::PassedOn(_))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.convert::<value::Error>().fmt(formatter)
    }
}

impl std::error::Error for Error {}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(&message)
    }
}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(&message)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        reaction::note_refusal(found, expected);
        Self::new(&value::Error::invalid_type(found, expected))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        reaction::note_refusal(found, expected);
        Self::new(&value::Error::invalid_value(found, expected))
    }

    fn unknown_variant(name: &str, known: Names) -> Self {
        Self(Box::new(Cause::UnknownVariant(name.to_owned(), known)))
    }

    fn unknown_field(name: &str, known: Names) -> Self {
        Self(Box::new(Cause::UnknownField(name.to_owned(), known)))
    }

    fn missing_field(name: &'static str) -> Self {
        Self(Box::new(Cause::MissingField(name)))
    }

    fn duplicate_field(name: &'static str) -> Self {
        reaction::note_duplicate();
        Self(Box::new(Cause::DuplicateField(name)))
    }
}
