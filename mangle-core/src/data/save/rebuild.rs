//! Carries a running game over to its next build, for `cargo mangle watch`.

use std::collections::HashMap;

use super::sections::{RELATIONS, Sections, TYPES};
use super::types::SavedTypes;
use super::{Save, remap_table};
use crate::api::any_registry::AnyRegistry;
use crate::error::Error;
use crate::file::error::FileError;
use crate::handle::{AnyHandle, RawHandle};
use crate::run::time::Delta;
use crate::value::{Node, Value};

/// Checks that the game's types allow a save, without making one.
///
/// # Errors
///
/// A type is neither transient nor has serde's traits, or two such types have one name.
pub fn check_saved_types(registry: &AnyRegistry) -> Result<(), FileError> {
    let catalogue = SavedTypes::of(&registry.state)?.catalogue;
    let mut saved = catalogue.rows.iter().chain(&catalogue.extras).filter(|ty| !ty.is_transient);
    saved.try_for_each(|ty| ty.writer().map(drop))
}

/// Runs the init stages that haven't begun and enters the first states, as the first frame would.
///
/// # Errors
///
/// A system failed.
pub fn run_init_stages(registry: &mut AnyRegistry) -> Result<(), Error> {
    registry.state.begin_call()?;
    registry.initialise(Delta::default(), 0)?;
    registry.state.change_states(true)
}

/// Loads a save from an earlier build. Whatever is new in this build keeps its current value,
/// where a plain [`load`](AnyRegistry::load) would reset it:
///
/// - New extra data stays, and so do the rows of a new type unless one has a parent of an old type.
/// - A new field with no default of serde's is copied from the row with the same handle, or else
///   from the type's first row.
///
/// ```
/// use mangle_core::{prelude::*, tools};
/// # use serde::{Deserialize, Serialize};
///
/// mod old {
/// #   use super::*;
///     #[derive(Mangle, Serialize, Deserialize)] pub struct Hero { pub x: f32 }
///     #[derive(Schema)] #[mangle(types(Hero))] pub struct Game;
/// }
/// #[derive(Mangle, Serialize, Deserialize)] struct Hero { x: f32, lives: u8 }
/// #[derive(Schema)] #[mangle(types(Hero))] struct Game;
///
/// # fn main() -> Result<(), mangle_core::FileError> {
/// let mut before = Registry::<old::Game>::default();
/// before.add(old::Hero { x: 70.0 });
/// let save = before.save()?;
///
/// let mut after = Registry::<Game>::default();
/// after.add(Hero { x: 0.0, lives: 3 });
/// tools::load_after_rebuild(&mut after, &save)?;
/// assert!(after.iter::<(&f32, &u8)>().eq([(&70.0, &3)]));
/// # Ok(())
/// # }
/// ```
///
/// # Errors
///
/// As for `load`.
pub fn load_after_rebuild(registry: &mut AnyRegistry, save: &Save) -> Result<(), FileError> {
    let Ok(current) = registry.save() else { return registry.load(save) };
    let mut save = save.clone();
    let donor = Donor::new(&current, &mut save)?;
    donor.add_new_types(&mut save);
    registry.load_with(&save, |reader, type_name, row| {
        if let Some(node) = donor.counterpart(type_name, row) {
            reader.set_default(donor.value(node));
        }
    })
}

/// A save of the current build, from which an older save gets what it lacks.
struct Donor<'a> {
    save: &'a Save,
    sections: Sections<'a>,
    /// The older save's index for each of this save's tables.
    tables: Vec<Option<usize>>,
    /// By their handles in the older save.
    rows: HashMap<AnyHandle, Node<'a>>,
}

impl<'a> Donor<'a> {
    fn new(save: &'a Save, older: &mut Save) -> Result<Self, FileError> {
        let index_in_older = |name: &Option<String>| {
            older.tables.iter().position(|known| known == name).or_else(|| {
                older.tables.push(name.clone());
                Some(older.tables.len() - 1)
            })
        };
        let tables = Vec::from_iter(save.tables.iter().map(index_in_older));
        let sections = Sections::of(save.node()).map_err(FileError::new)?;
        let rows = sections.types.iter().flat_map(|(_, table)| table.rows.iter());
        let rows = rows.map(|(row, node)| (remap_table(AnyHandle::in_save(row), &tables), node));
        Ok(Self { rows: rows.collect(), save, sections, tables })
    }

    fn value(&self, node: Node<'_>) -> Value {
        let mut value = node.to_value();
        value.map_handles(|handle| remap_table(handle, &self.tables));
        value
    }

    /// The value that corresponds to a row of the older save, or with no row to its extra data.
    fn counterpart(&self, type_name: &str, row: Option<RawHandle>) -> Option<Node<'a>> {
        let Sections { types, extra, .. } = &self.sections;
        let Some(row) = row else { return Some(extra.iter().find(|it| it.0 == type_name)?.1) };
        let first = || Some(types.iter().find(|it| it.0 == type_name)?.1.rows.iter().next()?.1);
        self.rows.get(&AnyHandle::in_save(row)).copied().or_else(first)
    }

    fn add_new_types(&self, older: &mut Save) -> Option<()> {
        let Sections { types, extra, relations, .. } = &self.sections;
        for &(name, node) in extra {
            if older.extra(name).is_none() {
                older.set_extra(name, self.value(node));
            }
        }
        let mut new_types = Vec::from_iter(types.iter().map(|(name, _)| *name));
        new_types.retain(|&name| older.types().all(|known| known != name));
        let type_of = |row: RawHandle| self.save.tables[row.table()].as_deref().unwrap_or_default();
        // A parent of an old type may be gone, or hold a scene whose record lacks the new rows.
        while let Some(&(child, _)) = relations.iter().find(|&&(child, parent)| {
            new_types.contains(&type_of(child)) && !new_types.contains(&type_of(parent))
        }) {
            new_types.retain(|&name| name != type_of(child));
        }
        for &name in &new_types {
            let table = self.value(self.save.node().get(TYPES)?.get(name)?);
            older.section_mut(TYPES)?.push((name.to_owned(), table.into()));
        }
        for &(child, parent) in relations.iter().filter(|it| new_types.contains(&type_of(it.0))) {
            let pair =
                [child, parent].map(|row| remap_table(AnyHandle::in_save(row), &self.tables));
            let pair = Value::List(pair.map(Value::Handle).into());
            older.unpacked_mut(&[RELATIONS])?.as_list_mut()?.push(pair);
        }
        Some(())
    }
}
