//! A deserializer for the parentheses after a name: a struct's fields, or a single value.

use ron::extensions::Extensions;
use serde::de::value::MapDeserializer;
use serde::de::{Deserializer, Error, IntoDeserializer, Visitor};

use super::adapter::Adapter;
use super::{Cursor, DeError, Result};
use crate::data::scanner::token::Head;
use crate::data::scanner::{Contents, VALUE_DEPTH};

/// Deserializes the `(..)` of `Name(..)`. ron never sees `Name`, so it needn't be the serde name.
#[derive(Clone, Copy)]
pub(in crate::data::scene) struct Arguments<'r, 'de> {
    pub(super) cursor: &'r Cursor<'de>,
    pub(super) head: Head<'de>,
}

/// ron's limit. It counts up to three levels a bracket, and one for an implicit option or newtype.
const RECURSION_LIMIT: usize = VALUE_DEPTH * 6;

impl<'de> Arguments<'_, 'de> {
    /// A parser for the value at `start`.
    fn parser(self, start: usize) -> Result<ron::Deserializer<'de>> {
        if !self.head.has_parentheses() {
            let wanted = format_args!("`{}(..)`", self.head.word);
            return Err(self.cursor.expected(wanted, &self.head));
        }
        let options = ron::Options::default()
            .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_NEWTYPES)
            .with_recursion_limit(RECURSION_LIMIT);
        self.cursor.next.set(Head::at(self.cursor.text, start));
        ron::Deserializer::from_str_with_options(&self.cursor.text[start..], &options)
            .map_err(|error| DeError::custom(error.code))
    }

    /// The offset of the opening parenthesis.
    fn parentheses(self) -> usize {
        self.head.end.saturating_sub(1)
    }

    /// Reads the single value in the parentheses, or else the parentheses as one tuple or struct.
    pub(super) fn inner<T>(
        self,
        read: impl FnOnce(Adapter<'_, 'de, &mut ron::Deserializer<'de>>) -> Result<T>,
    ) -> Result<T> {
        let (start, end) = match self.cursor.contents(&self.head) {
            Contents::One(start, end) => (start, end),
            _ => (self.parentheses(), 0),
        };
        let mut parser = self.parser(start)?;
        let value = read(self.cursor.wrap(&mut parser))?;
        if self.cursor.text.len() - parser.remainder().len() < end {
            return Err(DeError::custom(ron::Error::TrailingCharacters));
        }
        Ok(value)
    }

    /// Moves an error about the whole value from the opening parenthesis to the name.
    fn report_at_name(self, error: DeError) -> DeError {
        if self.cursor.error_offset.get() == self.parentheses() {
            self.cursor.error_offset.set(self.head.start);
        }
        error
    }
}

macro_rules! read_inner {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value> {
            self.inner(|inner| inner.$method($($argument,)* visitor))
                .map_err(|error| self.report_at_name(error))
        }
    )*};
}

impl<'de> IntoDeserializer<'de, DeError> for Arguments<'_, 'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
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

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.cursor.contents(&self.head) {
            Contents::Nothing => visitor.visit_unit(),
            _ => Err(self.cursor.error(&self.head, "this type has no fields")),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        let mut parser = self.parser(self.parentheses())?;
        let value = self.cursor.wrap(&mut parser).deserialize_tuple_struct(name, length, visitor);
        value.map_err(|error| self.report_at_name(error))
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if !self.head.has_parentheses() {
            return visitor.visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()));
        }
        let mut parser = self.parser(self.parentheses())?;
        let value = self.cursor.wrap(&mut parser).deserialize_struct(name, fields, visitor);
        value.map_err(|error| self.report_at_name(error))
    }
}
