//! An XML element's name and attributes, with checked accessors.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use quick_xml::escape::escape;
use quick_xml::events::BytesStart;

use super::limits::{MAX_ATTRIBUTES, MAX_NUMBER};
use crate::d2::tilemap::tmx::error::{Result, TmxError};

/// The name of an attribute.
type Key = &'static str;

#[derive(Default)]
pub(super) struct Tag {
    pub(super) name: String,
    attributes: BTreeMap<String, String>,
}

impl Tag {
    pub(super) fn read(start: &BytesStart<'_>) -> Result<Self> {
        let text = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
        let mut tag = Self { name: text(start.name().as_ref()), ..Self::default() };
        for (count, attribute) in start.attributes().enumerate() {
            let malformed = |cause| TmxError::MalformedTag { tag: tag.name.clone(), cause };
            let attribute = attribute.map_err(|cause| malformed(cause.into()))?;
            let value = attribute.unescape_value().map_err(malformed)?;
            if count == MAX_ATTRIBUTES {
                return Err(TmxError::TooManyAttributes(tag.name));
            }
            // Skip namespaced attributes such as `xsi:type`, which belong to other tools.
            let key = text(attribute.key.as_ref());
            if key.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                tag.attributes.insert(key, value.into_owned());
            }
        }
        Ok(tag)
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.attributes.get(key).map(String::as_str)
    }

    pub(super) fn set(&mut self, key: &str, value: impl Display) {
        self.attributes.insert(key.to_owned(), value.to_string());
    }

    pub(super) fn take(&mut self, key: &str) -> Option<String> {
        self.attributes.remove(key)
    }

    pub(super) fn required(&self, key: Key) -> Result<&str> {
        self.get(key).ok_or_else(|| TmxError::MissingAttribute { tag: self.name.clone(), key })
    }

    /// Parses a required integer attribute.
    pub(super) fn integer(&self, key: Key, range: RangeInclusive<i64>) -> Result<i64> {
        let number = self.required(key)?.parse().ok().filter(|number| range.contains(number));
        let expected = || format!("a whole number from {} to {}", range.start(), range.end());
        number.ok_or_else(|| self.bad_attribute(key, expected()))
    }

    /// Checks optional integer attributes.
    pub(super) fn check_integers(&self, keys: &[Key], range: RangeInclusive<i64>) -> Result {
        let mut present = keys.iter().filter(|key| self.get(key).is_some());
        present.try_for_each(|key| self.integer(key, range.clone()).map(drop))
    }

    /// Checks optional floating-point attributes.
    pub(super) fn check_numbers(&self, keys: &[Key]) -> Result {
        let bad = keys.iter().find(|key| self.get(key).is_some_and(|text| !is_number(text)));
        let Some(key) = bad else { return Ok(()) };
        Err(self.bad_attribute(key, format!("a number from -{MAX_NUMBER} to {MAX_NUMBER}")))
    }

    /// Checks that an optional attribute has a supported value. The error calls it `what`.
    pub(super) fn check_one_of(
        &self,
        key: Key,
        what: &'static str,
        supported: &'static [&str],
    ) -> Result {
        let Some(value) = self.get(key).filter(|it| !supported.contains(it)) else { return Ok(()) };
        Err(TmxError::UnsupportedValue { what, value: excerpt(value), supported })
    }

    pub(super) fn bad_attribute(&self, key: Key, expected: String) -> TmxError {
        let value = excerpt(self.get(key).unwrap_or_default());
        TmxError::BadAttribute { tag: self.name.clone(), key, value, expected }
    }

    /// Formats the start tag as XML. An `ending` of `/` makes it self-closing.
    pub(super) fn to_xml(&self, ending: &str) -> String {
        let each = self.attributes.iter().map(|(key, it)| format!(" {key}=\"{}\"", escape(it)));
        format!("<{}{}{ending}>", self.name, each.collect::<String>())
    }
}

pub(super) fn is_number(text: &str) -> bool {
    text.parse::<f32>().is_ok_and(|number| number.abs() <= MAX_NUMBER)
}

/// Truncates a value for an error message.
pub(super) fn excerpt(text: &str) -> String {
    text[..text.floor_char_boundary(40)].to_owned()
}
