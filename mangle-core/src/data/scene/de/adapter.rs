//! The deserializer that a type's `Deserialize` is given. It wraps ron's.

use serde::de::value::MapDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, Visitor};

use super::visitor::{Form, VisitorAdapter};
use super::{Arguments, Cursor, DeError, Result};
use crate::data::scanner::Contents;
use crate::data::scanner::token::{Head, is_name};
use crate::handle::HANDLE_TOKEN;
use crate::value::validate::is_buffering;

/// Wraps one of ron's deserializers, or a seed so that the seed gets a wrapped deserializer.
pub(super) struct Adapter<'r, 'de, T> {
    pub(super) inner: T,
    pub(super) cursor: &'r Cursor<'de>,
}

impl<'de> Cursor<'de> {
    pub(super) fn wrap<T>(&self, inner: T) -> Adapter<'_, 'de, T> {
        Adapter { inner, cursor: self }
    }

    /// Moves past the head of the next value, and wraps the visitor for that value.
    #[inline]
    fn enter<V>(&self, visitor: V, form: Form) -> VisitorAdapter<'_, 'de, V> {
        self.wrap_visitor(visitor, self.take(), form)
    }

    /// Moves past the whole of the next value, whose contents then aren't checked.
    fn skip<V>(&self, visitor: V) -> VisitorAdapter<'_, 'de, V> {
        self.wrap_visitor(visitor, self.take_whole(), Form::Skipped)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Adapter<'_, 'de, S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(self.cursor.wrap(parser)).map_err(Error::custom)
    }
}

macro_rules! forward {
    ($($method:ident $(($name:ident))?)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($name: &'static str,)? visitor: V) -> Result<V::Value> {
            let visitor = self.cursor.enter(visitor, Form::Plain);
            self.inner.$method($($name,)? visitor).map_err(DeError::custom)
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Adapter<'_, 'de, D> {
    type Error = DeError;

    forward! {
        deserialize_bool deserialize_char deserialize_str deserialize_string
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        deserialize_f32 deserialize_f64 deserialize_seq
        deserialize_unit deserialize_unit_struct(name)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.inner.deserialize_bytes(self.cursor.skip(visitor)).map_err(DeError::custom)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.inner.deserialize_byte_buf(self.cursor.skip(visitor)).map_err(DeError::custom)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.cursor.has_hidden_value.set(true);
        self.inner.deserialize_ignored_any(self.cursor.skip(visitor)).map_err(DeError::custom)
    }

    #[inline]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let is_string = self.cursor.next.get().is_string();
        let visitor = self.cursor.enter(visitor, Form::Plain);
        // The tag of an internally tagged enum may be a string.
        let value = if is_string {
            self.inner.deserialize_str(visitor)
        } else {
            self.inner.deserialize_identifier(visitor)
        };
        value.map_err(DeError::custom)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let (cursor, head) = (self.cursor, self.cursor.next.get());
        let is_buffered = is_buffering(&visitor);
        cursor.has_hidden_value.update(|has_hidden_value| has_hidden_value || is_buffered);
        // serde buffers untagged and flattened values, and expects a variant there to be a string
        // or a one-entry map. ron detects that buffer by the visitor's type, which this adapter
        // hides, so ron would drop the variant's name.
        let is_variant = is_name(head.word)
            && !matches!(head.word, "true" | "false" | "Some" | "None")
            && head.word.trim_end_matches("f32").trim_end_matches("f64").parse::<f64>().is_err()
            && is_buffered;
        if !is_variant {
            let visitor = cursor.enter(visitor, head.bracket.map_or(Form::Word, |_| Form::Plain));
            return self.inner.deserialize_any(visitor).map_err(DeError::custom);
        } else if head.bracket.is_none() {
            return self.deserialize_identifier(visitor);
        }
        cursor.add_to_key(head.name());
        self.read_arguments(head, |arguments| {
            visitor.visit_map(MapDeserializer::new(std::iter::once((head.name(), arguments))))
        })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let head = self.cursor.next.get();
        self.cursor.error_offset.set(head.start);
        if matches!(head.word, "Some" | "None") {
            if head.word == "Some" && !matches!(self.cursor.contents(&head), Contents::One(..)) {
                let cause = "`Some` takes one value; it can be left out";
                return Err(self.cursor.error(&head, cause));
            }
            self.cursor.take();
        }
        let visitor = self.cursor.wrap_visitor(visitor, head, Form::Plain);
        self.inner.deserialize_option(visitor).map_err(DeError::custom)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        let (cursor, head) = (self.cursor, self.cursor.next.get());
        cursor.error_offset.set(head.start);
        if name == HANDLE_TOKEN {
            return self.handle(visitor);
        }
        let may_wrap = head.has_parentheses() && (head.word.is_empty() || head.name() == name);
        let value = if name.starts_with("$ron::") {
            cursor.take_whole();
            self.inner.deserialize_newtype_struct(name, visitor)
        } else if may_wrap && !head.has_gap() && matches!(cursor.contents(&head), Contents::One(..))
        {
            self.inner.deserialize_tuple_struct(name, 1, cursor.enter(visitor, Form::Newtype))
        } else if may_wrap && !head.word.is_empty() {
            // `Position(1, 2)` for `Position((1, 2))`.
            return self.read_arguments(head, |args| {
                args.inner(|value| visitor.visit_newtype_struct(value))
            });
        } else {
            self.inner
                .deserialize_newtype_struct(name, cursor.wrap_visitor(visitor, head, Form::Plain))
        };
        value.map_err(DeError::custom)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple_struct("", length, visitor)
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        let head = self.cursor.next.get();
        if head.has_gap() && head.name() == name {
            return self
                .read_arguments(head, |args| args.deserialize_tuple_struct(name, length, visitor));
        }
        let visitor = self.cursor.enter(visitor, Form::Tuple(length));
        let value = match head.bracket {
            Some(b'[') => self.inner.deserialize_seq(visitor),
            Some(b'(') if head.word.is_empty() => self.inner.deserialize_tuple(length, visitor),
            Some(b'(') if !name.is_empty() => {
                self.inner.deserialize_tuple_struct(name, length, visitor)
            }
            _ => {
                let wanted = format_args!("{length} values in `(` and `)`");
                return Err(self.cursor.expected(wanted, &head));
            }
        };
        value.map_err(DeError::custom)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let head = self.cursor.next.get();
        let visitor = self.cursor.enter(visitor, Form::Plain);
        // A struct with a flattened field asks for a map.
        let value = if head.has_parentheses() && self.cursor.next.get().is_key {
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
    ) -> Result<V::Value> {
        let form = self.cursor.next.get().bracket.map_or(Form::Word, |_| Form::Struct(fields));
        let visitor = self.cursor.enter(visitor, form);
        self.inner.deserialize_struct(name, fields, visitor).map_err(DeError::custom)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let head = self.cursor.next.get();
        if !is_name(head.word) {
            let example = variants.first().map(|first| format!(", such as `{first}`"));
            let wanted = format_args!("a variant of `{name}`{}", example.unwrap_or_default());
            return Err(self.cursor.expected(wanted, &head));
        }
        self.cursor.error_offset.set(head.start);
        let visitor = self.cursor.wrap_visitor(visitor, head, Form::Plain);
        self.inner.deserialize_enum(name, variants, visitor).map_err(DeError::custom)
    }
}

impl<'r, 'de, D: Deserializer<'de>> Adapter<'r, 'de, D> {
    /// Reads the parentheses of `head` with a new parser, and then skips the value in this one.
    fn read_arguments<T>(
        self,
        head: Head<'de>,
        read: impl FnOnce(Arguments<'r, 'de>) -> Result<T>,
    ) -> Result<T> {
        let value = read(Arguments { cursor: self.cursor, head })?;
        self.cursor.next.set(head);
        let ignored = self.inner.deserialize_ignored_any(self.cursor.skip(IgnoredAny));
        ignored.map(|_| value).map_err(DeError::custom)
    }

    fn handle<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let head = self.cursor.next.get();
        if !head.is_string() {
            return Err(self.cursor.expected("an object's name in double quotes", &head));
        }
        let visitor = self.cursor.enter(visitor, Form::Handle);
        self.inner.deserialize_str(visitor).map_err(DeError::custom)
    }
}
