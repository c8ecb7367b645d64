//! The tree that a file is parsed into. It has the names of Tiled's XML.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::error::{Result, TiledError, excerpt};
use super::limits::{MAX_ATTRIBUTES, MAX_NESTING};
use crate::d2::tilemap::reading::limits::Quota;

/// The name of an attribute.
pub(super) type Key = &'static str;

#[derive(Default)]
pub(super) struct Element {
    pub(super) name: Cow<'static, str>,
    /// The byte at which the element starts in its file.
    pub(super) offset: usize,
    attributes: Vec<(String, String)>,
    pub(super) children: Vec<Self>,
    pub(super) text: String,
}

impl Element {
    /// An element that has `depth` others around it.
    pub(super) fn new(
        name: impl Into<Cow<'static, str>>,
        offset: usize,
        depth: usize,
        elements: &mut Quota,
    ) -> Result<Self> {
        elements.spend(1)?;
        if depth >= MAX_NESTING {
            return Err(TiledError::TooDeep { what: "elements may be nested", limit: MAX_NESTING });
        }
        Ok(Self { name: name.into(), offset, ..Self::default() })
    }

    pub(super) fn set(&mut self, key: impl Into<String>, value: impl Into<String>) -> Result {
        if self.attributes.len() == MAX_ATTRIBUTES {
            return Err(TiledError::TooManyAttributes(excerpt(&self.name)));
        }
        self.attributes.push((key.into(), value.into()));
        Ok(())
    }

    /// An attribute's value, even if it is empty.
    pub(super) fn raw(&self, key: Key) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// Tiled takes an empty attribute for a missing one.
    pub(super) fn get(&self, key: Key) -> Option<&str> {
        self.raw(key).filter(|value| !value.is_empty())
    }

    pub(super) fn string(&self, key: Key) -> String {
        self.get(key).unwrap_or_default().to_owned()
    }

    /// Tiled 1.9 wrote `class`, and other versions write `type`.
    pub(super) fn class(&self) -> Option<String> {
        self.get("class").or(self.get("type")).map(str::to_owned)
    }

    pub(super) fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub(super) fn child(&self, name: &'static str) -> Option<&Self> {
        self.all(name).next()
    }

    /// An attribute that the map can't do without, if it is there.
    pub(super) fn integer(&self, key: Key, range: RangeInclusive<i64>) -> Result<Option<i64>> {
        let Some(text) = self.get(key) else { return Ok(None) };
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        let expected = || format!("a whole number from {} to {}", range.start(), range.end());
        number.map(Some).ok_or_else(|| self.bad_attribute(key, expected()))
    }

    pub(super) fn required(&self, key: Key, range: RangeInclusive<i64>) -> Result<i64> {
        let missing = || TiledError::MissingAttribute { tag: excerpt(&self.name), key };
        self.integer(key, range)?.ok_or_else(|| missing().at(self.offset))
    }

    pub(super) fn bad_attribute(&self, key: Key, expected: impl Into<String>) -> TiledError {
        let (tag, value) = (excerpt(&self.name), excerpt(self.raw(key).unwrap_or_default()));
        TiledError::BadAttribute { tag, key, value, expected: expected.into() }.at(self.offset)
    }
}
