//! From a type's name in a scene to its table.

use std::collections::BTreeMap;

use super::error::unknown;
use crate::data::contents::Kept;
use crate::data::scanner::token::quote;

/// The types of a registry's rows, one for each table.
pub(super) struct TypeNames<'a> {
    kept: &'a [Kept],
    found: BTreeMap<&'a str, usize>,
}

impl<'a> TypeNames<'a> {
    pub(super) fn new(kept: &'a [Kept]) -> Self {
        Self { kept, found: BTreeMap::new() }
    }

    /// The table of the one type that is spelt so.
    pub(super) fn find(&mut self, spelling: &'a str) -> Result<usize, String> {
        if let Some(&table) = self.found.get(spelling) {
            return Ok(table);
        }
        match self.candidates(spelling)[..] {
            [] => {
                let with_arguments = spelling.contains('<');
                let known = self.kept.iter().map(|kept| &*kept.name);
                let known = known.map(|name| if with_arguments { name } else { split(name).0 });
                Err(unknown("type", spelling, known))
            }
            [table] => Ok(*self.found.entry(spelling).or_insert(table)),
            ref several => {
                let choices: Vec<_> = several.iter().map(|&table| self.spell(table)).collect();
                Err(format!(
                    "{} could be `{}`; say which, as in `(type: \"{}\", object: (..))`",
                    quote(spelling),
                    choices.join("` or `"),
                    choices[0],
                ))
            }
        }
    }

    /// Whether an object of this table may begin with `word`.
    pub(super) fn is_called(&self, table: usize, word: &str) -> bool {
        word.is_empty() || split(&self.kept[table].name).0 == word
    }

    /// A spelling has as much of the end of the path as it likes, and the arguments or none.
    fn candidates(&self, spelling: &str) -> Vec<usize> {
        let (path, arguments) = split(spelling);
        let path = format!("::{}", path.trim());
        let fits = |kept: &Kept| {
            let (full_path, full_arguments) = split((kept.vtable.type_name)());
            let lists = ["", split(&kept.name).1, full_arguments];
            format!("::{full_path}").ends_with(&path)
                && lists.iter().any(|list| without_spaces(list).eq(without_spaces(arguments)))
        };
        (0..self.kept.len()).filter(|&table| fits(&self.kept[table])).collect()
    }

    /// The shortest spelling that is this table's alone.
    pub(super) fn spell(&self, table: usize) -> String {
        let full = (self.kept[table].vtable.type_name)();
        let (path, arguments) = (split(full).0, split(&self.kept[table].name).1);
        let endings = path.rmatch_indices("::").map(|(start, _)| &path[start + 2..]);
        let mut spellings = endings.map(|ending| format!("{ending}{arguments}"));
        spellings.find(|it| self.candidates(it) == [table]).unwrap_or_else(|| full.to_owned())
    }
}

/// A type's path, and its arguments in their brackets.
fn split(name: &str) -> (&str, &str) {
    name.split_at(name.find('<').unwrap_or(name.len()))
}

fn without_spaces(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !character.is_whitespace())
}
