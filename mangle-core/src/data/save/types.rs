//! The types that a save can hold, and the conversion of handles to and from a save.

use super::{NO_ROW, NO_SLOT, remap_table};
use crate::data::snapshot::Kept;
use crate::file::error::FileError;
use crate::handle::{AnyHandle, RawHandle};
use crate::run::state::State;
use crate::value::Defaults;

pub(super) struct SavedTypes {
    pub(super) rows: Vec<Kept>,
    pub(super) extras: Vec<Kept>,
    pub(super) events: Vec<Kept>,
    /// One for each `#[changed]` parameter.
    pub(super) watched: Vec<Kept>,
    pub(super) defaults: Defaults,
    /// For each table, the default `Handle<T>` of its type.
    dead: Vec<AnyHandle>,
}

impl SavedTypes {
    pub(super) fn of(state: &State) -> Result<Self, FileError> {
        let (rows, extras, mut watched) =
            (state.row_types(), state.extra_types(), state.watched_types());
        for list in [&rows, &extras] {
            list.iter().try_for_each(|kept| find(list, &kept.name).map(drop))?;
        }
        // Two plugins may have systems of the same name, so repeats are numbered. A wrong match
        // after a load only makes a system run once more.
        for index in (0..watched.len()).rev() {
            let earlier = watched[..index].iter().filter(|it| it.name == watched[index].name);
            if let count @ 1.. = earlier.count() {
                watched[index].name += &format!(".{}", count + 1);
            }
        }
        let dead = state.tables.iter().map(|it| AnyHandle::new(RawHandle::DEAD, it.shape.ty.key));
        let (events, defaults) = (state.event_types(), state.defaults());
        Ok(Self { rows, extras, events, watched, defaults, dead: dead.collect() })
    }

    /// Converts one of the registry's handles to the form that a new save stores.
    pub(super) fn handle_to_save(&self, handle: AnyHandle) -> RawHandle {
        if handle.raw != RawHandle::DEAD {
            return if handle.raw.table() < self.rows.len() { handle.raw } else { RawHandle::DEAD };
        }
        (self.dead.iter().position(|&typed| typed == handle))
            .filter(|&table| !self.rows[table].is_transient)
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
pub(super) fn find(list: &[Kept], name: &str) -> Result<Option<usize>, FileError> {
    let mut matches = (0..list.len()).filter(|&at| list[at].name == name && !list[at].is_transient);
    let (first, second) = (matches.next(), matches.next());
    let Some(pair) = first.zip(second) else { return Ok(first) };
    let [one, other] = [pair.0, pair.1].map(|index| (list[index].vtable.type_name)());
    Err(FileError::new(format_args!(
        "a save can't tell `{one}` from `{other}`: rename one, or leave it out with \
         `#[mangle(transient)]`"
    )))
}
