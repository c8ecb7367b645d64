//! Loads a save into a registry. Every value is deserialized before anything is changed.

use super::sections::{CLOCK, DELAYED, EVENT, EXTRA, RELATIONS, Sections, TYPES, row_path};
use super::types::{SavedTypes, declared_version, find};
use super::value_reader::{ReadOptions, ValueReader};
use super::{Save, is_transient_table, transient_table, vacant_slots};
use crate::api::any_registry::AnyRegistry;
use crate::data::catalogue::{Catalogue, NamedType};
use crate::data::snapshot::{Delayed, Links, LoadError, StagedLoad};
use crate::file::error::FileError;
use crate::handle::{AnyHandle, RawHandle};
use crate::run::state::State;
use crate::value::{Defaults, Step, ValueError};

type Result<T, E = ValueError> = std::result::Result<T, E>;

impl AnyRegistry {
    /// Replaces all that isn't transient with a save's contents, and sends
    /// [`Restored`](crate::Restored). The same inputs then give the same frames and handles as in
    /// the game that was saved.
    ///
    /// A field that the save lacks gets serde's default, or else its value in the `Default` of the
    /// row or of its struct, or else the `Default` of its own type. A row type that the save lacks
    /// has no rows, and missing extra data is reset to its `Default` if it has one. Transient rows
    /// and the init stages are treated as in [`restore`](Self::restore).
    ///
    /// # Errors
    ///
    /// The save is of a newer [version](Save::game_version) of the game, or has a type or a field
    /// that the game lacks, or lacks a field that has no default, or has a value that doesn't fit,
    /// or is damaged. Then nothing has changed, as after a panic in a type's `Deserialize`. If a
    /// receiver of `Restored` fails, the save is loaded and the next call that runs systems has the
    /// error.
    pub fn load(&mut self, save: &Save) -> Result<(), FileError> {
        self.load_with(save, no_preparation)
    }

    /// Calls `prepare` before each row and each extra data is read.
    pub(super) fn load_with(
        &mut self,
        save: &Save,
        prepare: impl Prepare,
    ) -> Result<(), FileError> {
        let (state, types) = (&self.state, SavedTypes::of(&self.state)?);
        let loads_unchanged =
            |save: &Save| stage(state, save, &types, None, no_preparation).is_ok();
        save.check_version(declared_version(state.model), loads_unchanged)?;
        let built = stage(state, save, &types, Some(&types.defaults), prepare);
        let (staged, posts) = built.map_err(|error| save.source.error(error))?;

        staged.apply(self).map_err(|cause| {
            let path = match cause {
                LoadError::LinkToMissingRow(index) | LoadError::MisplacedLink(index) => {
                    vec![Step::Field(RELATIONS), Step::Item(index)]
                }
                LoadError::InvalidClock => vec![Step::Field(CLOCK)],
                LoadError::InvalidDelay(at) => {
                    let (event_type, index) = posts[at];
                    let name = &types.catalogue.events[event_type].name;
                    vec![Step::Field(DELAYED), Step::Field(name), Step::Item(index)]
                }
                LoadError::MissingOrphan | LoadError::Registry(_) => return FileError::new(cause),
            };
            save.source.error(ValueError::new(cause).inside(&path))
        })
    }
}

/// Gets a value's reader, the name of its type, and for a row its handle in the save.
pub(super) trait Prepare: Fn(&mut ValueReader<'_>, &str, Option<RawHandle>) {}
impl<F: Fn(&mut ValueReader<'_>, &str, Option<RawHandle>)> Prepare for F {}

fn no_preparation(_: &mut ValueReader<'_>, _: &str, _: Option<RawHandle>) {}

/// For each staged delayed event, its event type and its index among the events of that type.
type DelayedIndices = Vec<(usize, usize)>;

/// Deserializes the whole save, without changing the registry.
fn stage(
    state: &State,
    save: &Save,
    types: &SavedTypes,
    defaults: Option<&Defaults>,
    prepare: impl Prepare,
) -> Result<(StagedLoad, DelayedIndices)> {
    let Catalogue { rows, extras, events, watched, .. } = &*types.catalogue;
    let tables = save.match_tables(|name| match is_transient_table(name) {
        true => (0..rows.len())
            .find(|&table| rows[table].is_transient && transient_table(state, table) == name),
        false => find(rows, name).ok()?,
    });
    let to_game = |handle| types.handle_from_save(handle, &tables);
    let raw = |raw| to_game(AnyHandle::in_save(raw)).raw;
    let options = ReadOptions { handles: &to_game, defaults };

    let contents = Sections::of(save.node())?;
    let links = links(save, contents.relations, rows, raw);
    let mut staged = StagedLoad::new(state, links, contents.clock, save.game_version);

    for (name, table) in contents.types {
        if table.rows.len() == 0 && rows.iter().all(|ty| ty.name != name) {
            continue;
        }
        let Some(index) = look_up(TYPES, "type", rows, name)? else { continue };
        let handles = Vec::from_iter(table.rows.iter().map(|(handle, _)| raw(handle)));
        let vacant =
            vacant_slots::expand(&table.vacant, index, handles.len() + table.retired.len());
        if !vacant.is_some_and(|vacant| staged.start_table(index, handles, vacant, &table.retired))
        {
            let error = ValueError::new("its handles repeat a slot, or leave one out");
            return Err(error.inside(&[TYPES, name].map(Step::Field)));
        }
        let mut reader = ValueReader::new(&rows[index], options);
        for (row, (handle, value)) in table.rows.iter().enumerate() {
            prepare(&mut reader, name, Some(handle));
            let built =
                reader.read_strict(value).map_err(|error| error.inside(&row_path(name, row)))?;
            staged.push_row(raw(handle), built, table.rows.len());
        }
    }
    for (name, value) in contents.extra {
        let Some(index) = look_up(EXTRA, "extra data", extras, name)? else { continue };
        let mut reader = ValueReader::new(&extras[index], options);
        prepare(&mut reader, name, None);
        let built = reader.read_strict(value);
        let path = [EXTRA, name].map(Step::Field);
        staged.extras[index] = Some(built.map_err(|error| error.inside(&path))?);
    }
    let mut indices = DelayedIndices::new();
    for (name, posts) in contents.delayed.into_iter().filter(|(_, posts)| !posts.is_empty()) {
        let Some(event_type) = look_up(DELAYED, "event", events, name)? else { continue };
        let mut reader = ValueReader::new(&events[event_type], options);
        for (index, post) in posts.into_iter().enumerate() {
            let Delayed { due, number, target, held_for, value, .. } = post;
            let path =
                [Step::Field(DELAYED), Step::Field(name), Step::Item(index), Step::Field(EVENT)];
            let value = reader.read_strict(value).map_err(|error| error.inside(&path))?;
            let target = target.map(to_game);
            staged.delayed.push(Delayed { event_type, due, number, target, held_for, value });
            indices.push((event_type, index));
        }
    }
    // A `#[changed]` value that doesn't fit its type is skipped, so its row counts as changed.
    for (name, seen) in contents.changes {
        let Some(watch) = watched.iter().position(|ty| ty.name == name) else { continue };
        let reader = ValueReader::new(&watched[watch], options);
        for (row, value) in seen.iter() {
            if let Ok(value) = reader.read(value) {
                staged.set_seen(state, watch, raw(row), &*value);
            }
        }
    }
    Ok((staged, indices))
}

/// Converts relations to the registry's handles, without the transient rows of other registries.
fn links(
    save: &Save,
    relations: Vec<(RawHandle, RawHandle)>,
    rows: &[NamedType],
    raw: impl Fn(RawHandle) -> RawHandle,
) -> Links {
    let transient = save
        .match_tables(|name| (is_transient_table(name) || is_transient(rows, name)).then_some(0));
    let is_left_out = |row: RawHandle| {
        transient.get(row.table()).is_some_and(Option::is_some) && raw(row) == RawHandle::DEAD
    };
    let mut links = Links::without(relations, is_left_out);
    links.pairs.iter_mut().for_each(|link| *link = (raw(link.0), raw(link.1)));
    links.orphans.iter_mut().for_each(|link| link.0 = raw(link.0));
    links.lacks_transient_parents = save.format == 1;
    links
}

fn is_transient(list: &[NamedType], name: &str) -> bool {
    let mut matches = list.iter().filter(|ty| ty.name == name).peekable();
    matches.peek().is_some() && matches.all(|ty| ty.is_transient)
}

/// The index of the type called `name`, or `None` if that type has become transient.
fn look_up(section: &str, what: &str, list: &[NamedType], name: &str) -> Result<Option<usize>> {
    let error = match find(list, name) {
        Ok(None) if !is_transient(list, name) => {
            ValueError::unknown(what, name, &Vec::from_iter(list.iter().map(|it| &*it.name)))
        }
        Ok(found) => return Ok(found),
        Err(error) => ValueError::new(error),
    };
    Err(error.inside(&[section, name].map(Step::Field)))
}
