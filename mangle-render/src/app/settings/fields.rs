//! Reads RON one field at a time, so that a bad or missing field loses no other.

use std::fmt;

use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

/// Each part of the file's text that couldn't be used, and why.
pub(super) type Problems<'t> = Vec<(&'t str, String)>;

pub(super) fn ron() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// A struct's field names, each with the text of its value.
pub(super) struct Fields<'t>(pub(super) Vec<(String, &'t str)>);

impl<'t> Deserialize<'t> for Fields<'t> {
    fn deserialize<D: Deserializer<'t>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'t> Visitor<'t> for Fields<'t> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("named fields in parentheses")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
            self.0.push((name, value.trim().get_ron()));
        }
        Ok(self)
    }
}

/// Reads one value, or notes why it can't be read.
pub(super) fn parse<'t, T: Deserialize<'t>>(
    text: &'t str,
    problems: &mut Problems<'t>,
) -> Option<T> {
    ron().from_str(text).map_err(|error| problems.push((text, error.code.to_string()))).ok()
}

/// Returns `current` with as much of `given` in it as `fits`.
pub(super) fn merge<'t>(
    current: &str,
    given: &'t str,
    fits: &dyn Fn(&str) -> Result<(), String>,
    problems: &mut Problems<'t>,
) -> String {
    // Anything with a name in front is a variant, and only the whole of it has a meaning.
    let as_struct = |text| ron().from_str::<Fields<'_>>(text).ok();
    let old = current.starts_with('(').then(|| ron().from_str::<Fields<'_>>(current).ok());
    let new = given.starts_with('(').then(|| as_struct(given));
    let Some((Fields(old), Fields(new))) = old.flatten().zip(new.flatten()) else {
        let refused = fits(given).map_err(|cause| problems.push((given, cause)));
        return refused.map_or(current, |()| given).to_owned();
    };
    let mut fields: Vec<_> = old.into_iter().map(|(name, it)| (name, it.to_owned())).collect();
    for (name, value) in &new {
        let fits_at = |at: usize, value: &str| {
            let others = fields.iter().enumerate().filter(|(other, _)| *other != at);
            let others = others.map(|(_, (name, value))| (&**name, &**value));
            fits(&join(others.chain([(&**name, value)])))
        };
        let end = fields.len();
        if let Some(at) = fields.iter().position(|(known, _)| known == name) {
            fields[at].1 = merge(&fields[at].1, value, &|value| fits_at(at, value), problems);
        } else if let Err(cause) = fits_at(end, value) {
            // A `#[serde(alias)]` fits only in place of the field's new name.
            let is_absent = |at: usize| new.iter().all(|(given, _)| *given != fields[at].0);
            match (0..end).find(|&at| is_absent(at) && fits_at(at, value).is_ok()) {
                Some(at) => fields[at] = (name.clone(), (*value).to_owned()),
                None => problems.push((value, cause)),
            }
        } else {
            fields.push((name.clone(), (*value).to_owned()));
        }
    }
    join(fields.iter().map(|(name, value)| (&**name, &**value)))
}

fn join<'a>(fields: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let fields: String = fields.map(|(name, value)| format!("r#{name}: {value},")).collect();
    format!("({fields})")
}
