//! Reads JSON piece by piece, so that a flawed value costs only itself, and has a line.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;

use mangle_core::prelude::*;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::excerpt;
use super::limits::MAX_NUMBER;
use crate::d2::tilemap::origin::Origins;

/// A file's text, and the flaws that were found in it.
pub(in crate::d2::tilemap) struct Document<'a> {
    pub(in crate::d2::tilemap) text: &'a str,
    /// By message, the byte at which each flaw was first found.
    flaws: RefCell<BTreeMap<String, usize>>,
    #[cfg_attr(not(feature = "ldtk"), expect(dead_code))]
    origins: Origins,
}

/// A JSON object, whose members are parsed when they are asked for.
pub(in crate::d2::tilemap) struct Object<'a> {
    document: &'a Document<'a>,
    pub(in crate::d2::tilemap) offset: usize,
    members: BTreeMap<String, &'a RawValue>,
}

impl<'a> Document<'a> {
    pub(in crate::d2::tilemap) fn new(path: &str, text: &'a str) -> Self {
        Self { text, flaws: RefCell::default(), origins: Origins::new(path) }
    }

    /// Checks the syntax of the whole text.
    pub(in crate::d2::tilemap) fn root(&'a self) -> serde_json::Result<Object<'a>> {
        Ok(Object { document: self, offset: 0, members: serde_json::from_str(self.text)? })
    }

    /// The flaws with their offsets, in the order of the file.
    pub(in crate::d2::tilemap) fn take_flaws(&self) -> Vec<(usize, String)> {
        let mut flaws = Vec::from_iter(self.flaws.take().into_iter().map(|(flaw, at)| (at, flaw)));
        flaws.sort();
        flaws
    }

    fn warn(&self, offset: usize, flaw: impl Display) {
        /// More than are ever shown.
        const MOST: usize = 64;
        let mut flaws = self.flaws.borrow_mut();
        if flaws.len() < MOST {
            flaws.entry(flaw.to_string()).or_insert(offset);
        }
    }

    fn offset(&self, value: &RawValue) -> usize {
        value.get().as_ptr().addr() - self.text.as_ptr().addr()
    }
}

impl<'a> Object<'a> {
    pub(in crate::d2::tilemap) fn warn(&self, flaw: impl Display) {
        self.document.warn(self.offset, flaw);
    }

    #[cfg(feature = "ldtk")]
    pub(in crate::d2::tilemap) fn origin(&self) -> crate::d2::tilemap::origin::Origin {
        self.document.origins.at(self.document.text, self.offset)
    }

    /// A member, unless it is missing or null. One of another type is ignored, with a warning.
    pub(in crate::d2::tilemap) fn get<T: Deserialize<'a>>(&self, key: &str) -> Option<T> {
        self.parse(key, self.members.get(key)?)
    }

    /// Like [`get`](Self::get), for a value somewhere inside the member `key`.
    pub(in crate::d2::tilemap) fn parse<T: Deserialize<'a>>(
        &self,
        key: &str,
        value: &'a RawValue,
    ) -> Option<T> {
        let retry =
            |_| serde_json::from_str(value.get()).map(with_integers).and_then(Option::deserialize);
        serde_json::from_str(value.get()).or_else(retry).unwrap_or_else(|_| self.ignore(key, value))
    }

    fn ignore<T>(&self, key: &str, value: &RawValue) -> Option<T> {
        let shown = excerpt(value.get()).replace(['\n', '\r', '\t'], "");
        let flaw = format_args!("`{key}` can't have `{shown}`; it is ignored");
        self.document.warn(self.document.offset(value), flaw);
        None
    }

    pub(in crate::d2::tilemap) fn text(&self, key: &str) -> String {
        self.get(key).unwrap_or_default()
    }

    /// A number that is small enough to compute with.
    pub(in crate::d2::tilemap) fn number(&self, key: &str) -> Option<f32> {
        let number = self.get::<f32>(key)?;
        if number.abs() <= MAX_NUMBER { Some(number) } else { self.ignore(key, self.members[key]) }
    }

    /// Two numbers that are 0 unless given.
    pub(in crate::d2::tilemap) fn pair(&self, keys: [&str; 2]) -> Vec2 {
        keys.map(|key| self.number(key).unwrap_or(0.0)).into()
    }

    pub(in crate::d2::tilemap) fn items(&self, key: &str) -> Vec<&'a RawValue> {
        self.get(key).unwrap_or_default()
    }

    /// A value inside the member `key`, as an object.
    pub(in crate::d2::tilemap) fn nested(&self, key: &str, value: &'a RawValue) -> Option<Self> {
        let (document, members) = (self.document, self.parse(key, value)?);
        Some(Self { document, offset: document.offset(value), members })
    }

    /// The objects in an array.
    pub(in crate::d2::tilemap) fn objects(
        &self,
        key: &'static str,
    ) -> impl DoubleEndedIterator<Item = Self> {
        self.items(key).into_iter().filter_map(move |item| self.nested(key, item))
    }
}

/// Turns `16.0` into `16`. Some tools write every number so, and the editors don't mind.
fn with_integers(value: Value) -> Value {
    match (value.as_f64(), value) {
        (Some(number), _) if number == number as i64 as f64 => (number as i64).into(),
        (_, Value::Array(items)) => items.into_iter().map(with_integers).collect(),
        (_, Value::Object(all)) => {
            all.into_iter().map(|(key, it)| (key, with_integers(it))).collect()
        }
        (_, value) => value,
    }
}
