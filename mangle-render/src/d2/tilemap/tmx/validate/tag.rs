//! An element's name and attributes.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use quick_xml::escape::escape;
use quick_xml::events::BytesStart;

use super::limits::{MAX_ATTRIBUTES, MAX_NUMBER};

#[derive(Default)]
pub(super) struct Tag {
    pub(super) name: String,
    attributes: BTreeMap<String, String>,
}

impl Tag {
    pub(super) fn read(start: &BytesStart<'_>) -> Result<Self, String> {
        let text = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
        let mut tag = Self { name: text(start.name().as_ref()), ..Self::default() };
        for (count, attribute) in start.attributes().enumerate() {
            let malformed = |cause: &dyn Display| format!("<{}> is malformed: {cause}", tag.name);
            let attribute = attribute.map_err(|cause| malformed(&cause))?;
            let value = attribute.unescape_value().map_err(|cause| malformed(&cause))?;
            if count == MAX_ATTRIBUTES {
                return Err(format!("<{}> has more than {MAX_ATTRIBUTES} attributes", tag.name));
            }
            // One with a prefix, as in `xsi:type`, belongs to some other tool.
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

    pub(super) fn need(&self, key: &str) -> Result<&str, String> {
        self.get(key).ok_or_else(|| format!("<{}> has no `{key}`", self.name))
    }

    /// A whole number that must be there.
    pub(super) fn whole(&self, key: &str, range: RangeInclusive<i64>) -> Result<i64, String> {
        let number = self.need(key)?.parse().ok().filter(|number| range.contains(number));
        let (low, high) = range.into_inner();
        number.ok_or_else(|| self.wrong(key, format_args!("a whole number from {low} to {high}")))
    }

    /// Checks those of these whole numbers that are there.
    pub(super) fn wholes(&self, keys: &[&str], range: RangeInclusive<i64>) -> Result<(), String> {
        let mut present = keys.iter().filter(|key| self.get(key).is_some());
        present.try_for_each(|key| self.whole(key, range.clone()).map(drop))
    }

    /// Checks those of these numbers that are there.
    pub(super) fn numbers(&self, keys: &[&str]) -> Result<(), String> {
        let bad = keys.iter().find(|key| self.get(key).is_some_and(|text| !is_number(text)));
        let expected = format_args!("a number from -{MAX_NUMBER} to {MAX_NUMBER}");
        bad.map_or(Ok(()), |key| Err(self.wrong(key, expected)))
    }

    /// Refuses an attribute by name, unless it is absent or has one of these values.
    pub(super) fn only(&self, key: &str, what: &str, supported: &[&str]) -> Result<(), String> {
        let Some(value) = self.get(key).filter(|it| !supported.contains(it)) else { return Ok(()) };
        let choices = supported.iter().filter(|it| !it.is_empty()).map(|it| format!("`{it}`"));
        let choices = choices.collect::<Vec<_>>().join(" or ");
        Err(format!("the {what} `{}` is not supported; use {choices}", excerpt(value)))
    }

    pub(super) fn wrong(&self, key: &str, expected: impl Display) -> String {
        let value = excerpt(self.get(key).unwrap_or_default());
        format!("the `{key}` of <{}> is `{value}`, and must be {expected}", self.name)
    }

    /// As XML, with this before the closing bracket.
    pub(super) fn write(&self, ending: &str) -> String {
        let each = self.attributes.iter().map(|(key, it)| format!(" {key}=\"{}\"", escape(it)));
        format!("<{}{}{ending}>", self.name, each.collect::<String>())
    }
}

pub(super) fn is_number(text: &str) -> bool {
    text.parse::<f32>().is_ok_and(|number| number.abs() <= MAX_NUMBER)
}

/// As much of a value as a message should show.
pub(super) fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(40)]
}
