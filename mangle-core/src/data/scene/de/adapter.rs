//! The deserializer that a type sees.

use serde::de::value::MapDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, Visitor};

use super::visitor::{Checking, Form};
use super::{Arguments, DeError, Reading};
use crate::data::scanner::Contents;
use crate::data::scanner::token::{Head, is_name};
use crate::handle::HANDLE_TOKEN;
use crate::value::validate::is_buffering;

/// One of ron's deserializers, or one of a type's seeds.
pub(super) struct Checked<'r, 'de, T> {
    pub(super) inner: T,
    pub(super) reading: &'r Reading<'de>,
}

impl<'de> Reading<'de> {
    pub(super) fn check<T>(&self, inner: T) -> Checked<'_, 'de, T> {
        Checked { inner, reading: self }
    }

    /// Takes the head of the value that `visitor` is about to be given.
    #[inline]
    pub(super) fn enter<V>(&self, visitor: V, form: Form) -> Checking<'_, 'de, V> {
        self.watch(visitor, self.take(), form)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Checked<'_, 'de, S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(self.reading.check(parser)).map_err(Error::custom)
    }
}

macro_rules! forward {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
            self.inner.$method(self.reading.enter(visitor, Form::Plain)).map_err(DeError::custom)
        }
    )*};
}

macro_rules! forward_whole {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
            let head = self.reading.next.get();
            self.reading.take_whole();
            self.inner.$method(self.reading.watch(visitor, head, Form::Taken)).map_err(DeError::custom)
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Checked<'_, 'de, D> {
    type Error = DeError;

    forward! {
        deserialize_bool deserialize_char deserialize_str deserialize_string
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        deserialize_f32 deserialize_f64 deserialize_unit deserialize_seq
    }

    forward_whole! { deserialize_bytes deserialize_byte_buf }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        self.reading.is_doubtful.set(true);
        self.skip(visitor)
    }

    #[inline]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        let is_string = self.reading.next.get().is_string();
        let visitor = self.reading.enter(visitor, Form::Plain);
        // The tag of an internally tagged enum may be a string.
        let value = if is_string {
            self.inner.deserialize_str(visitor)
        } else {
            self.inner.deserialize_identifier(visitor)
        };
        value.map_err(DeError::custom)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        let (reading, head) = (self.reading, self.reading.next.get());
        let is_buffered = is_buffering(&visitor);
        reading.is_doubtful.update(|is_doubtful| is_doubtful || is_buffered);
        // serde buffers untagged and flattened values, and wants variants in them as in JSON. ron
        // knows that buffer by its type, which is erased here, so it would drop their names.
        let is_variant = is_name(head.word)
            && !matches!(head.word, "true" | "false" | "Some" | "None")
            && head.word.trim_end_matches("f32").trim_end_matches("f64").parse::<f64>().is_err()
            && is_buffered;
        if !is_variant {
            let visitor = reading.enter(visitor, head.bracket.map_or(Form::Word, |_| Form::Plain));
            return self.inner.deserialize_any(visitor).map_err(DeError::custom);
        } else if head.bracket.is_none() {
            return self.deserialize_identifier(visitor);
        }
        reading.note(head.name());
        self.by_arguments(head, |arguments| {
            visitor.visit_map(MapDeserializer::new(std::iter::once((head.name(), arguments))))
        })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        let head = self.reading.next.get();
        self.reading.blamed.set(head.start);
        if matches!(head.word, "Some" | "None") {
            if head.word == "Some" && !matches!(self.reading.contents(&head), Contents::One(..)) {
                return Err(self
                    .reading
                    .refuse(&head, "`Some` takes one value; it can be left out"));
            }
            self.reading.take();
        }
        let visitor = self.reading.watch(visitor, head, Form::Plain);
        self.inner.deserialize_option(visitor).map_err(DeError::custom)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, DeError> {
        let visitor = self.reading.enter(visitor, Form::Plain);
        self.inner.deserialize_unit_struct(name, visitor).map_err(DeError::custom)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, DeError> {
        let (reading, head) = (self.reading, self.reading.next.get());
        reading.blamed.set(head.start);
        if name == HANDLE_TOKEN {
            return self.handle(visitor);
        }
        let may_wrap = head.has_parentheses() && (head.word.is_empty() || head.name() == name);
        let value = if name.starts_with("$ron::") {
            reading.take_whole();
            self.inner.deserialize_newtype_struct(name, visitor)
        } else if may_wrap
            && !head.has_gap()
            && matches!(reading.contents(&head), Contents::One(..))
        {
            self.inner.deserialize_tuple_struct(name, 1, reading.enter(visitor, Form::Newtype))
        } else if may_wrap && !head.word.is_empty() {
            // `Position(1, 2)` for `Position((1, 2))`.
            return self
                .by_arguments(head, |it| it.inner(|value| visitor.visit_newtype_struct(value)));
        } else {
            self.inner.deserialize_newtype_struct(name, reading.watch(visitor, head, Form::Plain))
        };
        value.map_err(DeError::custom)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, DeError> {
        self.deserialize_tuple_struct("", length, visitor)
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, DeError> {
        let head = self.reading.next.get();
        if head.has_gap() && head.name() == name {
            return self
                .by_arguments(head, |it| it.deserialize_tuple_struct(name, length, visitor));
        }
        let visitor = self.reading.enter(visitor, Form::Tuple(length));
        let value = match head.bracket {
            Some(b'[') => self.inner.deserialize_seq(visitor),
            Some(b'(') if head.word.is_empty() => self.inner.deserialize_tuple(length, visitor),
            Some(b'(') if !name.is_empty() => {
                self.inner.deserialize_tuple_struct(name, length, visitor)
            }
            _ => {
                let wanted = format_args!("{length} values in `(` and `)`");
                return Err(self.reading.expected(wanted, &head));
            }
        };
        value.map_err(DeError::custom)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        let head = self.reading.next.get();
        let visitor = self.reading.enter(visitor, Form::Plain);
        // A struct with a flattened field asks for a map.
        let value = if head.has_parentheses() && self.reading.next.get().is_key {
            self.inner.deserialize_any(visitor)
        } else {
            self.inner.deserialize_map(visitor)
        };
        value.map_err(DeError::custom)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DeError> {
        let form = self.reading.next.get().bracket.map_or(Form::Word, |_| Form::Struct(fields));
        let visitor = self.reading.enter(visitor, form);
        self.inner.deserialize_struct(name, fields, visitor).map_err(DeError::custom)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DeError> {
        let head = self.reading.next.get();
        if !is_name(head.word) {
            let example = variants.first().map(|first| format!(", such as `{first}`"));
            let wanted = format_args!("a variant of `{name}`{}", example.unwrap_or_default());
            return Err(self.reading.expected(wanted, &head));
        }
        self.reading.blamed.set(head.start);
        let visitor = self.reading.watch(visitor, head, Form::Plain);
        self.inner.deserialize_enum(name, variants, visitor).map_err(DeError::custom)
    }
}

impl<'r, 'de, D: Deserializer<'de>> Checked<'r, 'de, D> {
    /// Reads what follows the name in `head` with a parser of its own, and then has this one skip it.
    fn by_arguments<T>(
        self,
        head: Head<'de>,
        read: impl FnOnce(Arguments<'r, 'de>) -> Result<T, DeError>,
    ) -> Result<T, DeError> {
        let value = read(Arguments { reading: self.reading, head })?;
        self.reading.next.set(head);
        self.skip(IgnoredAny).map(|_| value)
    }

    fn skip<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        let head = self.reading.next.get();
        self.reading.take_whole();
        let visitor = self.reading.watch(visitor, head, Form::Taken);
        self.inner.deserialize_ignored_any(visitor).map_err(DeError::custom)
    }

    fn handle<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeError> {
        let head = self.reading.next.get();
        if !head.is_string() {
            return Err(self.reading.expected("an object's name in double quotes", &head));
        }
        self.inner
            .deserialize_str(self.reading.enter(visitor, Form::Handle))
            .map_err(DeError::custom)
    }
}
