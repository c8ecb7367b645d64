//! The insides of lists, structs, maps and enums, as a type sees them.

use std::collections::BTreeSet;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::visitor::Form;
use super::{DeError, Reading};
use crate::data::scanner::Contents;
use crate::data::scanner::token::Head;

/// A list, or a tuple of a known length.
pub(super) struct Items<'r, 'de, A> {
    inner: A,
    reading: &'r Reading<'de>,
    start: usize,
    length: Option<usize>,
}

impl<'r, 'de, A: SeqAccess<'de>> Items<'r, 'de, A> {
    pub(super) fn new(
        inner: A,
        reading: &'r Reading<'de>,
        start: usize,
        length: Option<usize>,
    ) -> Self {
        Self { inner, reading, start, length }
    }

    pub(super) fn only<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, DeError> {
        self.next_element_seed(seed)?.ok_or_else(|| DeError::custom("a value is missing"))
    }

    /// Refuses items that the type has left unread.
    #[inline]
    pub(super) fn end(&mut self) -> Result<(), DeError> {
        if self.inner.next_element::<IgnoredAny>().map_err(DeError::custom)?.is_none() {
            return Ok(());
        }
        let length = self.length.map(|length| format!("; expected {length}")).unwrap_or_default();
        let cause = format_args!("there are too many values{length}");
        Err(self.reading.refuse(&self.reading.next.get(), cause))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Items<'_, 'de, A> {
    type Error = DeError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, DeError> {
        let next = self.reading.next.get();
        // Only the first item can have a name, and after an empty list this is someone else's.
        if next.is_key && self.reading.blamed.get() == self.start && self.length > Some(0) {
            let list = Head::at(self.reading.text, self.start);
            if self.reading.contents(&list) == Contents::Fields {
                return Err(self
                    .reading
                    .refuse(&next, "these values go without names, as in `(1, 2)`"));
            }
        }
        let item =
            self.inner.next_element_seed(self.reading.check(seed)).map_err(DeError::custom)?;
        if item.is_none() {
            self.reading.blamed.set(self.start);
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
    inner: A,
    start: usize,
    keys: Keys<'r, 'de>,
}

struct Keys<'r, 'de> {
    reading: &'r Reading<'de>,
    fields: Option<&'static [&'static str]>,
    /// A bit for each of the first fields. serde's derive watches the rest.
    given: u128,
    seen: BTreeSet<String>,
}

impl<'r, 'de, A> Entries<'r, 'de, A> {
    pub(super) fn new(
        inner: A,
        reading: &'r Reading<'de>,
        start: usize,
        fields: Option<&'static [&'static str]>,
    ) -> Self {
        Self { inner, start, keys: Keys { reading, fields, given: 0, seen: BTreeSet::new() } }
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Entries<'_, 'de, A> {
    type Error = DeError;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, DeError> {
        let key = self.inner.next_key_seed(Key(seed, &mut self.keys)).map_err(DeError::custom)?;
        if key.is_none() {
            self.keys.reading.blamed.set(self.start);
        }
        Ok(key)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, DeError> {
        self.inner.next_value_seed(self.keys.reading.check(seed)).map_err(DeError::custom)
    }
}

impl Keys<'_, '_> {
    #[inline]
    fn field(&mut self, head: &Head, fields: &'static [&'static str]) -> Result<(), DeError> {
        self.reading.blamed.set(head.start);
        let name = head.name();
        let Some(index) = fields.iter().position(|&field| field == name).filter(|_| head.is_key)
        else {
            return Err(match fields {
                [first, ..] if !head.is_key => {
                    self.reading.expected(format_args!("a field such as `{first}: ..`"), head)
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
        let Reading { next, open_keys, key, .. } = self.reading;
        let (head, start) = (next.get(), key.borrow().len());
        open_keys.update(|open| open + 1);
        let value = read();
        open_keys.update(|open| open - 1);
        let spelling = key.borrow()[start..].to_owned();
        if open_keys.get() == 0 {
            key.borrow_mut().clear();
        }
        if value.is_ok() && !self.seen.insert(spelling) {
            let cause = format_args!("the key {} is given twice", head.quote());
            return Err(E::custom(self.reading.refuse(&head, cause)));
        }
        value
    }
}

struct Key<'k, 'r, 'de, S>(S, &'k mut Keys<'r, 'de>);

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Key<'_, '_, 'de, S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<S::Value, D::Error> {
        let Self(seed, keys) = self;
        let reading = keys.reading;
        let read = || reading.check(seed).deserialize(parser);
        match keys.fields {
            Some(fields) => {
                keys.field(&reading.next.get(), fields).map_err(D::Error::custom)?;
                read()
            }
            None => keys.map_key(read),
        }
    }
}

/// An enum, before and after its variant is known. The variant's name takes the whole head.
pub(super) struct Variant<'r, 'de, A> {
    pub(super) inner: A,
    pub(super) reading: &'r Reading<'de>,
    pub(super) head: Head<'de>,
}

impl<'r, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Variant<'r, 'de, A> {
    type Error = DeError;
    type Variant = Variant<'r, 'de, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), DeError> {
        let Self { inner, reading, head } = self;
        let (variant, inner) = inner.variant_seed(reading.check(seed)).map_err(DeError::custom)?;
        Ok((variant, Variant { inner, reading, head }))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Variant<'_, 'de, A> {
    type Error = DeError;

    fn unit_variant(self) -> Result<(), DeError> {
        if self.head.has_parentheses() {
            return Err(self
                .reading
                .expected(format_args!("`{}` alone", self.head.word), &self.head));
        }
        self.inner.unit_variant().map_err(DeError::custom)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, DeError> {
        if !matches!(self.reading.contents(&self.head), Contents::One(..)) {
            let name = self.head.word;
            let cause =
                format_args!("`{name}` takes one value, as in `{name}(1)` or `{name}((..))`");
            return Err(self.reading.refuse(&self.head, cause));
        }
        self.inner.newtype_variant_seed(self.reading.check(seed)).map_err(DeError::custom)
    }

    fn tuple_variant<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, DeError> {
        let visitor = self.reading.watch(visitor, self.head, Form::Tuple(length));
        self.inner.tuple_variant(length, visitor).map_err(DeError::custom)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DeError> {
        let visitor = self.reading.watch(visitor, self.head, Form::Struct(fields));
        self.inner.struct_variant(fields, visitor).map_err(DeError::custom)
    }
}
