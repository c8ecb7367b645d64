//! Turns the rarer forms of a name or a newtype into the usual ones, once and not for each type.

use std::fmt;

use serde::de::Expected;
use serde::de::value::StrDeserializer;

use super::{AnyVisitor, Error, Request, Result, Source, Visit, Visitor, read_from};

/// The name of a field or a variant.
pub(super) enum Name<'a> {
    Text(&'a str),
    Index(u64),
}

/// A visitor that only picks one of the names that it knows.
pub(super) trait AnyName<'de> {
    fn visit(&mut self, name: Name<'_>) -> Result<()>;
}

impl<'de> Source<'_, 'de> {
    pub(super) fn name(self, visitor: &mut dyn AnyName<'de>) -> Result<()> {
        self.0.request(Request::Identifier, Visitor { inner: &mut OfName(visitor), ty: None })
    }

    pub(super) fn newtype(self, name: &'static str, visitor: Visitor<'_, 'de>) -> Result<()> {
        let Visitor { inner, ty } = visitor;
        self.0.request(Request::NewtypeStruct(name), Visitor { inner: &mut OfNewtype(inner), ty })
    }
}

struct OfName<'a, 'de>(&'a mut dyn AnyName<'de>);

const A_NAME: &str = "a name";

impl<'de> AnyVisitor<'de> for OfName<'_, 'de> {
    fn visit(&mut self, visit: Visit<'_, 'de>) -> Result<()> {
        match visit {
            Visit::Str(text) | Visit::BorrowedStr(text) => self.0.visit(Name::Text(text)),
            Visit::Char(letter) => self.0.visit(Name::Text(letter.encode_utf8(&mut [0; 4]))),
            Visit::U64(index) => self.0.visit(Name::Index(index)),
            // Validation tries a key that isn't UTF-8, as a name that nothing has.
            Visit::Bytes(bytes) => self.0.visit(Name::Text(&String::from_utf8_lossy(bytes))),
            other => Err(other.refuse(&A_NAME)),
        }
    }

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Expected::fmt(&A_NAME, formatter)
    }
}

struct OfNewtype<'a, 'de>(&'a mut dyn AnyVisitor<'de>);

impl<'de> AnyVisitor<'de> for OfNewtype<'_, 'de> {
    fn visit(&mut self, visit: Visit<'_, 'de>) -> Result<()> {
        match visit {
            // ron's `RawValue` asks for a newtype, and is given its text.
            Visit::Str(text) | Visit::BorrowedStr(text) => {
                let text = StrDeserializer::<Error>::new(text);
                read_from(text, |source| self.0.visit(Visit::Newtype(source)))
            }
            other => self.0.visit(other),
        }
    }

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(formatter)
    }
}
