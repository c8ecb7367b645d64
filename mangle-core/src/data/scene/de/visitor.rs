//! The visitor that ron is given. It wraps the type's own visitor.

use std::fmt;

use serde::de::value::SeqDeserializer;
use serde::de::{Deserializer, EnumAccess, Error, MapAccess, SeqAccess, Visitor};

use super::access::{Entries, Items, Keys, Newtype, Variant};
use super::{Cursor, DeError, Result};
use crate::data::scanner::token::Head;
use crate::value::validate::overflows_f32;

/// What the type asked to deserialize, where that changes the checks or what its visitor gets.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Plain,
    Struct(&'static [&'static str]),
    Tuple(usize),
    /// A newtype with its parentheses, which ron reads as a tuple.
    Newtype,
    Handle,
    /// A value without brackets, which ron may still read as a struct, as it does `1..5`.
    Word,
    /// A value that the cursor has already moved past.
    Skipped,
}

pub(super) struct VisitorAdapter<'r, 'de, V> {
    inner: V,
    cursor: &'r Cursor<'de>,
    start: usize,
    form: Form,
}

impl<'de> Cursor<'de> {
    #[inline]
    pub(super) fn wrap_visitor<V>(
        &self,
        inner: V,
        head: Head<'de>,
        form: Form,
    ) -> VisitorAdapter<'_, 'de, V> {
        VisitorAdapter { inner, cursor: self, start: head.start, form }
    }

    /// Finishes a compound value, so that a later error is reported at its `start`.
    #[inline]
    fn leave<T, E: Error>(&self, start: usize, value: Result<T>) -> Result<T, E> {
        let value = value.map_err(E::custom)?;
        self.error_offset.set(start);
        self.add_to_key(());
        Ok(value)
    }
}

macro_rules! forward {
    ($($method:ident($type:ty) $(after $check:ident)?),*) => {$(
        #[inline]
        fn $method<E: Error>(self, value: $type) -> Result<V::Value, E> {
            $(self.$check(value.into(), stringify!($type))?;)?
            self.cursor.add_to_key(&value);
            self.inner.$method::<DeError>(value).map_err(E::custom)
        }
    )*};
}

macro_rules! forward_strings {
    ($($method:ident($type:ty))*) => {$(
        #[inline]
        fn $method<E: Error>(self, value: $type) -> Result<V::Value, E> {
            self.cursor.add_to_key(&value);
            match self.form {
                Form::Handle => self.visit_name(&value),
                _ => self.inner.$method(value),
            }
            .map_err(E::custom)
        }
    )*};
}

impl<'de, V: Visitor<'de>> VisitorAdapter<'_, 'de, V> {
    fn head(&self) -> Head<'de> {
        Head::at(self.cursor.text, self.start)
    }

    /// Refuses a finite literal that ron has parsed as infinity.
    #[inline]
    fn check_overflow<E: Error>(&self, value: f64, float: &str) -> Result<(), E> {
        if !value.is_infinite() || self.head().word.contains("inf") {
            return Ok(());
        }
        Err(E::custom(format_args!("{} is too large for an `{float}`", self.head().quote())))
    }

    /// Resolves an object's name, and gives its handle to the visitor.
    fn visit_name(self, name: &str) -> Result<V::Value> {
        let (handle, row_type) =
            (self.cursor.resolve)(name, self.start).map_err(DeError::custom)?;
        self.cursor.last_handle.set(Some((self.start, row_type)));
        self.cursor.handles.borrow_mut().push(handle);
        let (raw, kind) = handle.to_bits();
        self.inner.visit_newtype_struct(SeqDeserializer::new([raw, kind.into()].into_iter()))
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for VisitorAdapter<'_, 'de, V> {
    type Value = V::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(formatter)
    }

    forward! {
        visit_bool(bool), visit_char(char),
        visit_i8(i8), visit_i16(i16), visit_i32(i32), visit_i64(i64), visit_i128(i128),
        visit_u8(u8), visit_u16(u16), visit_u32(u32), visit_u64(u64), visit_u128(u128),
        visit_f32(f32) after check_overflow, visit_f64(f64) after check_overflow,
        visit_bytes(&[u8]), visit_borrowed_bytes(&'de [u8]), visit_byte_buf(Vec<u8>)
    }

    forward_strings! { visit_str(&str) visit_borrowed_str(&'de str) visit_string(String) }

    fn visit_unit<E: Error>(self) -> Result<V::Value, E> {
        self.cursor.leave(self.start, self.inner.visit_unit())
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.cursor.leave(self.start, self.inner.visit_none())
    }

    fn visit_some<D: Deserializer<'de>>(self, parser: D) -> Result<V::Value, D::Error> {
        match self.form {
            Form::Skipped => self.inner.visit_some(parser),
            _ => self.cursor.leave(self.start, self.inner.visit_some(self.cursor.wrap(parser))),
        }
    }

    #[inline]
    fn visit_newtype_struct<D: Deserializer<'de>>(self, parser: D) -> Result<V::Value, D::Error> {
        self.inner.visit_newtype_struct(self.cursor.wrap(parser)).map_err(Error::custom)
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        let Self { inner, cursor, start, form } = self;
        let length = match form {
            Form::Skipped => return inner.visit_seq(items),
            Form::Tuple(length) => Some(length),
            _ => None,
        };
        let mut items = Items { inner: items, cursor, start, length };
        let value = match form {
            Form::Newtype => items
                .next_element_seed(Newtype(inner))
                .and_then(|item| item.ok_or_else(|| DeError::custom("a value is missing"))),
            _ => inner.visit_seq(&mut items),
        };
        cursor.leave(start, value.and_then(|value| items.end().map(|()| value)))
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<V::Value, A::Error> {
        let Self { inner, cursor, start, form } = self;
        let fields = match form {
            Form::Word => {
                let word = Head::at(cursor.text, start).word;
                let mut bounds = word.split("..").map(|bound| bound.trim_start_matches('='));
                if bounds.any(|bound| bound.parse().is_ok_and(overflows_f32)) {
                    cursor.large_range.set(Some(start));
                }
                cursor.add_to_key(word);
                return inner.visit_map(entries);
            }
            Form::Skipped => return inner.visit_map(entries),
            Form::Struct(fields) => Some(fields),
            _ => None,
        };
        let entries = Entries { inner: entries, start, keys: Keys::new(cursor, fields) };
        cursor.leave(start, inner.visit_map(entries))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, inner: A) -> Result<V::Value, A::Error> {
        let (cursor, head, start) = (self.cursor, self.head(), self.start);
        cursor.leave(start, self.inner.visit_enum(Variant { inner, cursor, head }))
    }
}
