//! What each name in a scene stands for.

use std::collections::HashMap;

use super::error::unknown;
use crate::data::scanner::token::quote;

/// Full names, such as `left/gun`, with the number of each one's object. An include has none.
///
/// The names in an include that has no name of its own begin with `/`, and a number for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Names(pub(super) HashMap<Box<str>, Option<u32>>);

impl Names {
    /// The object that `name` means in a file whose own names begin with `prefix`.
    pub(super) fn get(&self, prefix: &str, name: &str) -> Option<usize> {
        let found = match prefix {
            _ if name.starts_with('/') => None,
            "" => self.0.get(name),
            _ => self.0.get([prefix, name].concat().as_str()),
        };
        found.copied().flatten().map(|object| object as usize)
    }

    /// Like `get`, with the cause of a failure.
    pub(super) fn find(&self, prefix: &str, name: &str) -> Result<usize, String> {
        self.get(prefix, name).ok_or_else(|| {
            let objects = self.0.iter().filter(|(_, object)| object.is_some());
            let known = objects.filter_map(|(known, _)| known.strip_prefix(prefix));
            let known = known.filter(|known| !known.starts_with('/'));
            if !self.0.contains_key([prefix, name].concat().as_str()) || name.starts_with('/') {
                return unknown("object named", name, known);
            }
            let folder = format!("{name}/");
            let example = known.filter(|known| known.starts_with(&folder)).min();
            let example = example.map(|known| format!(", such as {}", quote(known)));
            let (name, example) = (quote(name), example.unwrap_or_default());
            format!("{name} is an include; name an object in it{example}")
        })
    }
}
