//! The types that a registry keeps values of, under the names that a save has for them.

use super::{NO_ROW, NO_SLOT, moved};
use crate::data::contents::Kept;
use crate::file::error::FileError;
use crate::handle::{AnyHandle, RawHandle};
use crate::run::state::State;
use crate::value::Defaults;

pub(super) struct SavedTypes {
    pub(super) rows: Vec<Kept>,
    pub(super) extras: Vec<Kept>,
    pub(super) events: Vec<Kept>,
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
        // Plugins may well have systems of one name, and a mix-up here costs only an extra run.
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

    /// What a new save holds for one of the registry's handles.
    pub(super) fn handle_in_save(&self, handle: AnyHandle) -> RawHandle {
        if handle.raw != RawHandle::DEAD {
            return if handle.raw.table() < self.rows.len() { handle.raw } else { RawHandle::DEAD };
        }
        (self.dead.iter().position(|&typed| typed == handle))
            .filter(|&table| !self.rows[table].is_transient)
            .and_then(|table| RawHandle::from_parts(table, NO_SLOT, NO_ROW))
            .unwrap_or(RawHandle::DEAD)
    }

    /// The reverse. `tables` has the registry's table for each of the save's.
    pub(super) fn handle_in_game(&self, handle: AnyHandle, tables: &[Option<usize>]) -> AnyHandle {
        match moved(handle, tables).raw {
            RawHandle::DEAD => AnyHandle::default(),
            raw if raw.index() == NO_SLOT as usize => self.dead[raw.table()],
            raw => AnyHandle { raw, ..self.dead[raw.table()] },
        }
    }
}

/// The one type of this name that isn't transient.
pub(super) fn find(list: &[Kept], name: &str) -> Result<Option<usize>, FileError> {
    let mut namesakes =
        (0..list.len()).filter(|&it| list[it].name == name && !list[it].is_transient);
    let (first, second) = (namesakes.next(), namesakes.next());
    let Some(pair) = first.zip(second) else { return Ok(first) };
    let [one, other] = [pair.0, pair.1].map(|index| (list[index].vtable.type_name)());
    Err(FileError::new(format_args!(
        "a save can't tell `{one}` from `{other}`: rename one, or leave it out with \
         `#[mangle(transient)]`"
    )))
}
