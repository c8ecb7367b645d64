//! What follows a name, as a value: a struct's own fields, or the one value in the parentheses.

use ron::extensions::Extensions;
use serde::de::value::MapDeserializer;
use serde::de::{Deserializer, Error, IntoDeserializer, Visitor};

use super::adapter::Checked;
use super::{DeError, Reading};
use crate::data::scanner::token::Head;
use crate::data::scanner::{Contents, VALUE_DEPTH};

/// ron never sees the name, so it need not be the one that serde knows the type by.
#[derive(Clone, Copy)]
pub(in crate::data::scene) struct Arguments<'r, 'de> {
    pub(super) reading: &'r Reading<'de>,
    pub(super) head: Head<'de>,
}

/// ron counts up to three steps for a bracket, and one for an option or a newtype, which need none.
const STEPS: usize = VALUE_DEPTH * 6;

impl<'de> Arguments<'_, 'de> {
    /// A parser for the value at `start`.
    fn parser(self, start: usize) -> Result<ron::Deserializer<'de>, DeError> {
        if !self.head.has_parentheses() {
            return Err(self
                .reading
                .expected(format_args!("`{}(..)`", self.head.word), &self.head));
        }
        let options = ron::Options::default()
            .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_NEWTYPES)
            .with_recursion_limit(STEPS);
        self.reading.next.set(Head::at(self.reading.text, start));
        ron::Deserializer::from_str_with_options(&self.reading.text[start..], &options)
            .map_err(|error| DeError::custom(error.code))
    }

    fn parentheses(self) -> usize {
        self.head.end.saturating_sub(1)
    }

    /// Reads the one value in the parentheses, or else all that is in them as one.
    pub(super) fn inner<T>(
        self,
        read: impl FnOnce(Checked<'_, 'de, &mut ron::Deserializer<'de>>) -> Result<T, DeError>,
    ) -> Result<T, DeError> {
        let (start, end) = match self.reading.contents(&self.head) {
            Contents::One(start, end) => (start, end),
            _ => (self.parentheses(), 0),
        };
        let mut parser = self.parser(start)?;
        let value = read(self.reading.check(&mut parser))?;
        if self.reading.text.len() - parser.remainder().len() < end {
            return Err(DeError::custom(ron::Error::TrailingCharacters));
        }
        Ok(value)
    }

    /// An error about the whole object belongs at its name.
    fn blame_name(self, error: DeError) -> DeError {
        if self.reading.blamed.get() == self.parentheses() {
            self.reading.blamed.set(self.head.start);
        }
        error
    }
}

macro_rules! read_inner {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, DeError> {
            self.inner(|inner| inner.$method($($argument,)* visitor))
                .map_err(|error| self.blame_name(error))
        }
    )*};
}

impl<'de> Deserializer<'de> for Arguments<'_, 'de> {
    type Error = DeError;

    read_inner! {
        deserialize_any() deserialize_ignored_any() deserialize_identifier() deserialize_bool()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_f32() deserialize_f64() deserialize_char() deserialize_str() deserialize_string()
        deserialize_bytes() deserialize_byte_buf() deserialize_option() deserialize_seq()
        deserialize_map() deserialize_tuple(length: usize)
        deserialize_newtype_struct(name: &'static str)
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        match self.reading.contents(&self.head) {
            Contents::Nothing => visitor.visit_unit(),
            _ => Err(self.reading.refuse(&self.head, "this type has no fields")),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, DeError> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, DeError> {
        let mut parser = self.parser(self.parentheses())?;
        let value = self.reading.check(&mut parser).deserialize_tuple_struct(name, length, visitor);
        value.map_err(|error| self.blame_name(error))
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DeError> {
        if !self.head.has_parentheses() {
            return visitor.visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()));
        }
        let mut parser = self.parser(self.parentheses())?;
        let value = self.reading.check(&mut parser).deserialize_struct(name, fields, visitor);
        value.map_err(|error| self.blame_name(error))
    }
}

impl<'de> IntoDeserializer<'de, DeError> for Arguments<'_, 'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
