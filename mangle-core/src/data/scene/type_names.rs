//! Finds the table for a type name in a scene.

use std::collections::BTreeMap;

use super::error::{NameError, unknown};
use super::expand::Expanded;
use crate::data::catalogue::NamedType;
use crate::data::scanner::token::Head;
use crate::file::error::FileError;

/// Looks up a registry's row types by name, with a cache.
pub(super) struct TypeNames<'a> {
    types: &'a [NamedType],
    cache: BTreeMap<&'a str, usize>,
}

impl<'a> TypeNames<'a> {
    pub(super) fn new(types: &'a [NamedType]) -> Self {
        Self { types, cache: BTreeMap::new() }
    }

    /// The table of the only type that `spelling` can mean.
    pub(super) fn find(&mut self, spelling: &'a str) -> Result<usize, NameError> {
        if let Some(&table) = self.cache.get(spelling) {
            return Ok(table);
        }
        match self.candidates(spelling)[..] {
            [] => {
                let with_arguments = spelling.contains('<');
                let known = self.types.iter().map(|ty| &*ty.name);
                let known = known.map(|name| if with_arguments { name } else { split(name).0 });
                Err(unknown("type", spelling, known))
            }
            [table] => Ok(*self.cache.entry(spelling).or_insert(table)),
            ref several => {
                let choices = several.iter().map(|&table| self.spell(table)).collect();
                Err(NameError::AmbiguousType { name: spelling.to_owned(), choices })
            }
        }
    }

    /// The tables that `spelling` can mean. It may shorten a type's path and omit its arguments.
    pub(super) fn candidates(&self, spelling: &str) -> Vec<usize> {
        let (path, arguments) = split(spelling);
        let path = format!("::{}", path.trim());
        let fits = |ty: &NamedType| {
            let (full_path, full_arguments) = split((ty.vtable.type_name)());
            let lists = ["", split(&ty.name).1, full_arguments];
            format!("::{full_path}").ends_with(&path)
                && lists.iter().any(|list| without_spaces(list).eq(without_spaces(arguments)))
        };
        (0..self.types.len()).filter(|&table| fits(&self.types[table])).collect()
    }

    /// The shortest name that identifies this table's type.
    pub(super) fn spell(&self, table: usize) -> String {
        let full = (self.types[table].vtable.type_name)();
        let (path, arguments) = (split(full).0, split(&self.types[table].name).1);
        let endings = path.rmatch_indices("::").map(|(start, _)| &path[start + 2..]);
        let mut spellings = endings.map(|ending| format!("{ending}{arguments}"));
        spellings.find(|name| self.candidates(name) == [table]).unwrap_or_else(|| full.to_owned())
    }
}

/// The table of each of a scene's objects.
pub(super) fn object_tables(
    scene: &Expanded,
    types: &[NamedType],
) -> Result<Vec<usize>, FileError> {
    let mut names = TypeNames::new(types);
    let tables = scene.objects.iter().map(|object| {
        let (head, start) = (Head::at(scene.text(object), 0), scene.origin(object, 0));
        let (name, origin) = scene.stated_type(object).unwrap_or((head.name(), start));
        let table = names.find(name).map_err(|cause| scene.error(origin, cause))?;
        if ![name, "", split(&types[table].name).0].contains(&head.name()) {
            let cause = format_args!("{} is not the entry's `type`, `{name}`", head.quote());
            return Err(scene.error(start, cause));
        }
        Ok(table)
    });
    tables.collect()
}

/// Splits a type name into its path and its generic arguments, such as `<u64>`.
fn split(name: &str) -> (&str, &str) {
    name.split_at(name.find('<').unwrap_or(name.len()))
}

fn without_spaces(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !character.is_whitespace())
}
