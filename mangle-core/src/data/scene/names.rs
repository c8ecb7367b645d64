//! Looks up a scene's objects by name.

use std::collections::HashMap;

use super::error::{NameError, unknown};
use crate::data::scanner::token::quote;

/// Maps full names, such as `left/gun`, to object indices. The name of an include maps to `None`.
///
/// Names inside an unnamed include start with `/` and a number, so no scene can refer to them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Names(pub(super) HashMap<Box<str>, Option<u32>>);

impl Names {
    /// The index of the object called `name` in a file whose full names start with `prefix`.
    pub(super) fn get(&self, prefix: &str, name: &str) -> Option<usize> {
        let found = match prefix {
            _ if name.starts_with('/') => None,
            "" => self.0.get(name),
            _ => self.0.get([prefix, name].concat().as_str()),
        };
        found.copied().flatten().map(|object| object as usize)
    }

    /// Like `get`, but explains a failure.
    pub(super) fn find(&self, prefix: &str, name: &str) -> Result<usize, NameError> {
        self.get(prefix, name).ok_or_else(|| {
            let objects = self.0.iter().filter(|(_, object)| object.is_some());
            let known = objects.filter_map(|(known, _)| known.strip_prefix(prefix));
            let known = known.filter(|known| !known.starts_with('/'));
            if !self.0.contains_key([prefix, name].concat().as_str()) || name.starts_with('/') {
                return unknown("object named", name, known);
            }
            let folder = format!("{name}/");
            let example = known.filter(|known| known.starts_with(&folder)).min();
            let hint = example.map(|known| format!(", such as {}", quote(known)));
            NameError::IsInclude { name: name.to_owned(), hint: hint.unwrap_or_default() }
        })
    }
}
