//! The visitor that ron sees.

use std::fmt;

use serde::de::value::SeqDeserializer;
use serde::de::{Deserializer, EnumAccess, Error, MapAccess, SeqAccess, Visitor};

use super::access::{Entries, Items, Newtype, Variant};
use super::{DeError, Reading};
use crate::data::scanner::token::Head;
use crate::value::validate::overflows_f32;

/// What the type asked for, where that changes what its visitor is given.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Plain,
    Struct(&'static [&'static str]),
    Tuple(usize),
    /// A newtype with its parentheses, which ron reads as a tuple.
    Newtype,
    Handle,
    /// It has no brackets, and yet ron may see fields in it, as in `1..5`.
    Word,
    /// The reading is already past it.
    Taken,
}

pub(super) struct Checking<'r, 'de, V> {
    inner: V,
    reading: &'r Reading<'de>,
    start: usize,
    form: Form,
}

impl<'de> Reading<'de> {
    #[inline]
    pub(super) fn watch<V>(&self, inner: V, head: Head<'de>, form: Form) -> Checking<'_, 'de, V> {
        Checking { inner, reading: self, start: head.start, form }
    }

    /// Ends a value that had others in it. What goes wrong next is about the whole of it.
    #[inline]
    fn leave<T, E: Error>(&self, start: usize, value: Result<T, DeError>) -> Result<T, E> {
        let value = value.map_err(E::custom)?;
        self.blamed.set(start);
        self.note(());
        Ok(value)
    }
}

macro_rules! forward {
    ($($method:ident($type:ty))*) => {$(
        #[inline]
        fn $method<E: Error>(self, value: $type) -> Result<V::Value, E> {
            self.reading.note(&value);
            self.inner.$method::<DeError>(value).map_err(E::custom)
        }
    )*};
}

macro_rules! forward_floats {
    ($($method:ident($type:ty))*) => {$(
        #[inline]
        fn $method<E: Error>(self, value: $type) -> Result<V::Value, E> {
            if value.is_infinite() && !self.head().word.contains("inf") {
                let (found, float) = (self.head().quote(), stringify!($type));
                return Err(E::custom(format_args!("{found} is too large for an `{float}`")));
            }
            self.reading.note(value);
            self.inner.$method::<DeError>(value).map_err(E::custom)
        }
    )*};
}

macro_rules! forward_strings {
    ($($method:ident($type:ty))*) => {$(
        #[inline]
        fn $method<E: Error>(self, value: $type) -> Result<V::Value, E> {
            self.reading.note(&value);
            match self.form {
                Form::Handle => self.visit_name(&value),
                _ => self.inner.$method(value),
            }
            .map_err(E::custom)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Checking<'_, 'de, V> {
    fn head(&self) -> Head<'de> {
        Head::at(self.reading.text, self.start)
    }

    fn visit_name(self, name: &str) -> Result<V::Value, DeError> {
        let (handle, row_type) =
            (self.reading.resolve)(name, self.start).map_err(DeError::custom)?;
        self.reading.named.set(Some((self.start, row_type)));
        self.reading.handles.borrow_mut().push(handle);
        let (raw, kind) = handle.to_bits();
        self.inner.visit_newtype_struct(SeqDeserializer::new([raw, kind.into()].into_iter()))
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Checking<'_, 'de, V> {
    type Value = V::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(formatter)
    }

    forward! {
        visit_bool(bool) visit_char(char)
        visit_i8(i8) visit_i16(i16) visit_i32(i32) visit_i64(i64) visit_i128(i128)
        visit_u8(u8) visit_u16(u16) visit_u32(u32) visit_u64(u64) visit_u128(u128)
        visit_bytes(&[u8]) visit_borrowed_bytes(&'de [u8]) visit_byte_buf(Vec<u8>)
    }

    forward_floats! { visit_f32(f32) visit_f64(f64) }

    forward_strings! { visit_str(&str) visit_borrowed_str(&'de str) visit_string(String) }

    fn visit_unit<E: Error>(self) -> Result<V::Value, E> {
        self.reading.leave(self.start, self.inner.visit_unit())
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.reading.leave(self.start, self.inner.visit_none())
    }

    fn visit_some<D: Deserializer<'de>>(self, parser: D) -> Result<V::Value, D::Error> {
        match self.form {
            Form::Taken => self.inner.visit_some(parser),
            _ => self.reading.leave(self.start, self.inner.visit_some(self.reading.check(parser))),
        }
    }

    #[inline]
    fn visit_newtype_struct<D: Deserializer<'de>>(self, parser: D) -> Result<V::Value, D::Error> {
        self.inner.visit_newtype_struct(self.reading.check(parser)).map_err(Error::custom)
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        let Self { inner, reading, start, form } = self;
        let length = match form {
            Form::Taken => return inner.visit_seq(items),
            Form::Tuple(length) => Some(length),
            _ => None,
        };
        let mut items = Items::new(items, reading, start, length);
        let value = match form {
            Form::Newtype => items.only(Newtype(inner)),
            _ => inner.visit_seq(&mut items),
        };
        reading.leave(start, value.and_then(|value| items.end().map(|()| value)))
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<V::Value, A::Error> {
        let Self { inner, reading, start, form } = self;
        let fields = match form {
            Form::Word => {
                let word = Head::at(reading.text, start).word;
                let mut bounds = word.split("..").map(|bound| bound.trim_start_matches('='));
                if bounds.any(|bound| bound.parse().is_ok_and(overflows_f32)) {
                    reading.wide_range.set(Some(start));
                }
                reading.note(word);
                return inner.visit_map(entries);
            }
            Form::Taken => return inner.visit_map(entries),
            Form::Struct(fields) => Some(fields),
            _ => None,
        };
        reading.leave(start, inner.visit_map(Entries::new(entries, reading, start, fields)))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, inner: A) -> Result<V::Value, A::Error> {
        let (reading, head, start) = (self.reading, self.head(), self.start);
        reading.leave(start, self.inner.visit_enum(Variant { inner, reading, head }))
    }
}
