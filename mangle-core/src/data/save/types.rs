//! The types that a save can hold, and the conversion of handles to and from a save.

use std::collections::HashSet;
use std::rc::Rc;

use super::{NO_ROW, NO_SLOT, remap_table};
use crate::data::catalogue::{Catalogue, NamedType};
use crate::file::error::FileError;
use crate::handle::{AnyHandle, RawHandle};
use crate::model::description::{Form, Member};
use crate::run::state::State;
use crate::schema::declaration::{Model, SchemaList};
use crate::storage::vtable::TypeVtable;
use crate::value::{DefaultValue, Defaults};

pub(super) struct SavedTypes {
    pub(super) catalogue: Rc<Catalogue>,
    pub(super) defaults: Defaults,
    /// For each table, the default `Handle<T>` of its type.
    dead: Vec<AnyHandle>,
}

impl SavedTypes {
    pub(super) fn of(state: &State) -> Result<Self, FileError> {
        let (catalogue, model) = (Rc::clone(Catalogue::of(state)), state.model);
        for list in [&catalogue.rows, &catalogue.extras] {
            list.iter().try_for_each(|ty| find(list, &ty.name).map(drop))?;
        }
        let dead = state.tables.iter().map(|it| AnyHandle::new(RawHandle::DEAD, it.shape.ty.key));
        let defaults = Defaults::new(move || all_defaults(model));
        Ok(Self { catalogue, defaults, dead: dead.collect() })
    }

    /// Converts one of the registry's handles to the form that a new save stores.
    pub(super) fn handle_to_save(&self, handle: AnyHandle) -> RawHandle {
        if handle.raw != RawHandle::DEAD {
            return if handle.raw.table() < self.dead.len() { handle.raw } else { RawHandle::DEAD };
        }
        (self.dead.iter().position(|&typed| typed == handle))
            .filter(|&table| !self.catalogue.rows[table].is_transient)
            .and_then(|table| RawHandle::from_parts(table, NO_SLOT, NO_ROW))
            .unwrap_or(RawHandle::DEAD)
    }

    /// Converts a save's handle to the registry's. `tables` maps the save's table indices.
    pub(super) fn handle_from_save(
        &self,
        handle: AnyHandle,
        tables: &[Option<usize>],
    ) -> AnyHandle {
        match remap_table(handle, tables).raw {
            RawHandle::DEAD => AnyHandle::default(),
            raw if raw.index() == NO_SLOT as usize => self.dead[raw.table()],
            raw => AnyHandle { raw, ..self.dead[raw.table()] },
        }
    }
}

/// The index of the non-transient type called `name`. Fails if there are two.
pub(super) fn find(list: &[NamedType], name: &str) -> Result<Option<usize>, FileError> {
    let mut matches = (0..list.len()).filter(|&at| list[at].name == name && !list[at].is_transient);
    let (first, second) = (matches.next(), matches.next());
    let Some(pair) = first.zip(second) else { return Ok(first) };
    let [one, other] = [pair.0, pair.1].map(|index| (list[index].vtable.type_name)());
    Err(FileError::new(format_args!(
        "a save can't tell `{one}` from `{other}`: rename one, or leave it out with \
         `#[mangle(transient)]`"
    )))
}

/// The schema's `version`, or else a plugin's. So a schema that only adds tools to a game, which it
/// lists as a plugin, has the game's version.
pub(super) fn declared_version(model: &Model) -> Option<u32> {
    SchemaList::of(model.host).as_slice().iter().rev().find_map(|schema| schema.version)
}

/// The default values of the rows, the extra data, and the types of their fields at any depth.
pub(in crate::data) fn all_defaults(model: &Model) -> Vec<DefaultValue> {
    let rows = model.tables.iter().map(|table| (table.description.get(), &table.vtable));
    let extras = model.declared_extras().into_iter().map(|it| (it.description.get(), &it.vtable));
    let (mut stack, vtables): (Vec<_>, Vec<&TypeVtable>) = rows.chain(extras).unzip();
    let (mut seen, mut defaults) = (HashSet::new(), Vec::new());
    while let Some(description) = stack.pop() {
        if matches!(description.form, Form::Truncated) || !seen.insert(description.ty.id) {
            continue;
        }
        defaults.extend(description.codecs.iter().filter_map(|codec| codec.default));
        let type_of = |member: &Member| Some(member.description?.get());
        match description.form {
            Form::Struct { members, .. } => stack.extend(members.iter().filter_map(type_of)),
            Form::Enum { variants, .. } => {
                stack.extend(variants.iter().flat_map(|it| it.members).filter_map(type_of));
            }
            Form::Container { element, .. } => stack.push(element.get()),
            Form::Opaque | Form::Truncated => {}
        }
    }
    defaults.extend(vtables.iter().filter_map(|vtable| vtable.codec.default));
    defaults
}
