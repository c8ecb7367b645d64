//! Wraps ron's access to lists, maps, structs and enums, to check their lengths and keys.

use std::collections::BTreeSet;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::visitor::Form;
use super::{Cursor, DeError, Result};
use crate::data::scanner::Contents;
use crate::data::scanner::token::Head;

/// A list, or a tuple of a known length.
pub(super) struct Items<'r, 'de, A> {
    pub(super) inner: A,
    pub(super) cursor: &'r Cursor<'de>,
    pub(super) start: usize,
    pub(super) length: Option<usize>,
}

impl<'de, A: SeqAccess<'de>> Items<'_, 'de, A> {
    /// Refuses items that the type has left unread.
    #[inline]
    pub(super) fn end(&mut self) -> Result<()> {
        if self.inner.next_element::<IgnoredAny>().map_err(DeError::custom)?.is_none() {
            return Ok(());
        }
        let length = self.length.map(|length| format!("; expected {length}")).unwrap_or_default();
        let cause = format_args!("there are too many values{length}");
        Err(self.cursor.error(&self.cursor.next.get(), cause))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Items<'_, 'de, A> {
    type Error = DeError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let next = self.cursor.next.get();
        // Refuses field names in a tuple. Only the first item needs the check. After an empty
        // tuple, `next` may be a key of the enclosing struct.
        if next.is_key && self.cursor.error_offset.get() == self.start && self.length > Some(0) {
            let list = Head::at(self.cursor.text, self.start);
            if self.cursor.contents(&list) == Contents::Fields {
                let cause = "these values go without names, as in `(1, 2)`";
                return Err(self.cursor.error(&next, cause));
            }
        }
        let item = self.inner.next_element_seed(self.cursor.wrap(seed)).map_err(DeError::custom)?;
        if item.is_none() {
            self.cursor.error_offset.set(self.start);
        }
        Ok(item)
    }
}

/// Gives a newtype's visitor the value in its parentheses.
pub(super) struct Newtype<V>(pub(super) V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Newtype<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<V::Value, D::Error> {
        self.0.visit_newtype_struct(value)
    }
}

/// A map, or a struct with known fields.
pub(super) struct Entries<'r, 'de, A> {
    pub(super) inner: A,
    pub(super) start: usize,
    pub(super) keys: Keys<'r, 'de>,
}

/// The keys read so far, to find unknown and repeated ones.
pub(super) struct Keys<'r, 'de> {
    cursor: &'r Cursor<'de>,
    fields: Option<&'static [&'static str]>,
    /// Which of the first 128 `fields` were given, a bit each. serde's derive finds other repeats.
    given: u128,
    /// A map's keys so far, in the form of `Cursor::key`.
    seen: BTreeSet<String>,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Entries<'_, 'de, A> {
    type Error = DeError;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let key = self.inner.next_key_seed(Key(seed, &mut self.keys)).map_err(DeError::custom)?;
        if key.is_none() {
            self.keys.cursor.error_offset.set(self.start);
        }
        Ok(key)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.inner.next_value_seed(self.keys.cursor.wrap(seed)).map_err(DeError::custom)
    }
}

impl<'r, 'de> Keys<'r, 'de> {
    pub(super) fn new(cursor: &'r Cursor<'de>, fields: Option<&'static [&'static str]>) -> Self {
        Self { cursor, fields, given: 0, seen: BTreeSet::new() }
    }

    #[inline]
    fn field(&mut self, head: &Head, fields: &'static [&'static str]) -> Result<()> {
        self.cursor.error_offset.set(head.start);
        let name = head.name();
        let Some(index) = fields.iter().position(|&field| field == name).filter(|_| head.is_key)
        else {
            return Err(match fields {
                [first, ..] if !head.is_key => {
                    self.cursor.expected(format_args!("a field such as `{first}: ..`"), head)
                }
                _ => DeError::unknown_field(name, fields),
            });
        };
        let bit = 1_u128.checked_shl(index as u32).unwrap_or(0);
        if self.given & bit != 0 {
            return Err(DeError::duplicate_field(fields[index]));
        }
        self.given |= bit;
        Ok(())
    }

    fn map_key<T, E: Error>(&mut self, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let Cursor { next, key_depth, key, .. } = self.cursor;
        let (head, start) = (next.get(), key.borrow().len());
        key_depth.update(|open| open + 1);
        let value = read();
        key_depth.update(|open| open - 1);
        let text = key.borrow()[start..].to_owned();
        if key_depth.get() == 0 {
            key.borrow_mut().clear();
        }
        if value.is_ok() && !self.seen.insert(text) {
            let cause = format_args!("the key {} is given twice", head.quote());
            return Err(E::custom(self.cursor.error(&head, cause)));
        }
        value
    }
}

/// A seed that checks a key against [`Keys`].
struct Key<'k, 'r, 'de, S>(S, &'k mut Keys<'r, 'de>);

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Key<'_, '_, 'de, S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<S::Value, D::Error> {
        let Self(seed, keys) = self;
        let cursor = keys.cursor;
        let read = || cursor.wrap(seed).deserialize(parser);
        match keys.fields {
            Some(fields) => {
                keys.field(&cursor.next.get(), fields).map_err(D::Error::custom)?;
                read()
            }
            None => keys.map_key(read),
        }
    }
}

/// Both the `EnumAccess` and the `VariantAccess`. Reading the variant's name consumes all of
/// `head`, including its opening bracket.
pub(super) struct Variant<'r, 'de, A> {
    pub(super) inner: A,
    pub(super) cursor: &'r Cursor<'de>,
    pub(super) head: Head<'de>,
}

impl<'r, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Variant<'r, 'de, A> {
    type Error = DeError;
    type Variant = Variant<'r, 'de, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant)> {
        let Self { inner, cursor, head } = self;
        let (variant, inner) = inner.variant_seed(cursor.wrap(seed)).map_err(DeError::custom)?;
        Ok((variant, Variant { inner, cursor, head }))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Variant<'_, 'de, A> {
    type Error = DeError;

    fn unit_variant(self) -> Result<()> {
        if self.head.has_parentheses() {
            let wanted = format_args!("`{}` alone", self.head.word);
            return Err(self.cursor.expected(wanted, &self.head));
        }
        self.inner.unit_variant().map_err(DeError::custom)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        if !matches!(self.cursor.contents(&self.head), Contents::One(..)) {
            let name = self.head.word;
            let cause =
                format_args!("`{name}` takes one value, as in `{name}(1)` or `{name}((..))`");
            return Err(self.cursor.error(&self.head, cause));
        }
        self.inner.newtype_variant_seed(self.cursor.wrap(seed)).map_err(DeError::custom)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let visitor = self.cursor.wrap_visitor(visitor, self.head, Form::Tuple(length));
        self.inner.tuple_variant(length, visitor).map_err(DeError::custom)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let visitor = self.cursor.wrap_visitor(visitor, self.head, Form::Struct(fields));
        self.inner.struct_variant(fields, visitor).map_err(DeError::custom)
    }
}
