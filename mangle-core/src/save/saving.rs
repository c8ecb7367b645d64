//! From a registry to a save.

use super::layout::{Layout, Named};
use super::{NO_ROW, NO_SLOT, Save, moved, transient_table};
use crate::contents::{Image, Kept, Piece};
use crate::handle::RawHandle;
use crate::state::State;
use crate::{AnyHandle, AnyRegistry, FileError, Value};

/// The types that a registry keeps values of.
pub(super) struct Catalogue {
    pub(super) rows: Vec<Kept>,
    pub(super) extras: Vec<Kept>,
    pub(super) events: Vec<Kept>,
    pub(super) watched: Vec<Kept>,
}

impl Catalogue {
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
        Ok(Self { rows, extras, events: state.event_types(), watched })
    }
}

/// The one type of this name that isn't transient.
pub(super) fn find(list: &[Kept], name: &str) -> Result<Option<usize>, FileError> {
    let mut namesakes =
        (0..list.len()).filter(|&it| list[it].name == name && !list[it].is_transient);
    let (first, second) = (namesakes.next(), namesakes.next());
    let Some(pair) = first.zip(second) else { return Ok(first) };
    let [one, other] = [pair.0, pair.1].map(|index| (list[index].abilities.type_name)());
    Err(FileError::new(format_args!(
        "a save can't tell `{one}` from `{other}`: rename one, or leave it out with \
         `#[mangle(transient)]`"
    )))
}

/// The default `Handle<T>` of a table's type.
pub(super) fn dead_handle(state: &State, table: usize) -> AnyHandle {
    AnyHandle::new(RawHandle::DEAD, state.tables[table].shape.label.key)
}

impl AnyRegistry {
    /// Saves the rows, handles, relations, extra data, clocks and delayed events, except for types
    /// that are `#[mangle(transient)]`.
    ///
    /// # Errors
    ///
    /// A type of rows or of extra data is neither transient nor has serde's traits, even if it has
    /// no rows; or two such types have one name; or a delayed event can't be saved.
    pub fn save(&mut self) -> Result<Save, FileError> {
        let catalogue = Catalogue::of(&self.state)?;
        let Catalogue { rows, extras, events, watched } = &catalogue;
        let image = self.export(|piece, value| {
            Value::of(value).map_err(|error| {
                FileError::new(match piece {
                    Piece::Row { table, row } => format!("{}[{row}]: {error}", rows[table].name),
                    Piece::Extra(index) => format!("{}: {error}", extras[index].name),
                    Piece::Event(index) => format!("{}: {error}", events[index].name),
                    Piece::Watched(index) => format!("{}: {error}", watched[index].name),
                })
            })
        })?;
        let mut contents = Value::from(lay_out(image, &catalogue));

        let tables: Vec<_> = (0..rows.len()).map(Some).collect();
        let dead: Vec<_> = (0..rows.len()).map(|table| dead_handle(&self.state, table)).collect();
        contents.map_handles(|handle| {
            let no_row = (handle.raw == RawHandle::DEAD)
                .then(|| dead.iter().position(|&typed| typed == handle))
                .and_then(|table| table.filter(|&table| !rows[table].is_transient))
                .and_then(|table| RawHandle::from_parts(table, NO_SLOT, NO_ROW));
            moved(no_row.map_or(handle, AnyHandle::in_save), &tables)
        });
        let name = |(table, kept): (usize, &Kept)| match kept.is_transient {
            true => Some(transient_table(&self.state, table)),
            false => Some(kept.name.clone()),
        };
        let tables = rows.iter().enumerate().map(name).collect();
        Ok(Save { game_version: 0, contents, tables, source: None })
    }
}

fn lay_out(image: Image<Value>, catalogue: &Catalogue) -> Layout<Value> {
    let Catalogue { rows, extras, events, watched } = catalogue;
    let Image { tables, extras: values, links, clock, delayed, remembered } = image;
    let types = rows.iter().zip(tables).filter(|(kept, _)| !kept.is_transient);
    let extra = extras.iter().zip(values).filter_map(|(kept, it)| Some((kept.name.clone(), it?)));
    let delayed = grouped(events, delayed.into_iter().map(|post| (post.event_type, post)));
    Layout {
        types: types.map(|(kept, table)| (kept.name.clone(), table)).collect(),
        extra: extra.collect(),
        delayed,
        relations: links.pairs,
        clock,
        changes: grouped(watched, remembered.into_iter().map(|it| (it.watch, (it.row, it.value)))),
    }
}

/// Items under the names of their types, for the types that have any.
fn grouped<T>(types: &[Kept], items: impl Iterator<Item = (usize, T)>) -> Named<Vec<T>> {
    let mut groups: Vec<_> = types.iter().map(|kept| (kept.name.clone(), Vec::new())).collect();
    items.for_each(|(index, item)| groups[index].1.push(item));
    groups.retain(|(_, items)| !items.is_empty());
    groups
}
