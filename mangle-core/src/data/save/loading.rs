//! From a save to a registry. Every value is built before anything is changed.

use super::sections::Sections;
use super::types::{SavedTypes, find};
use super::value_reader::{ReadOptions, ValueReader};
use super::{Save, free_slots, is_transient_table, sections, transient_table};
use crate::api::any_registry::AnyRegistry;
use crate::data::contents::{Delayed, Image, Kept, Links, Part};
use crate::file::error::FileError;
use crate::handle::{AnyHandle, RawHandle};
use crate::run::state::State;
use crate::value::{Defaults, Step, ValueError};

type Result<T> = std::result::Result<T, ValueError>;

impl AnyRegistry {
    /// Puts a save in the place of all that isn't transient, and sends
    /// [`Restored`](crate::Restored). From there the same inputs give the same frames and handles
    /// as in the game that was saved.
    ///
    /// A field that the save lacks gets serde's default, or else its value in the `Default` of the
    /// row or of its struct, or else the `Default` of its own type. A type that the save lacks has
    /// no rows, and extra data is reset to its default. Transient rows and the init stages are
    /// treated as in [`restore`](Self::restore).
    ///
    /// # Errors
    ///
    /// The save is of a newer [version](Save::game_version) of the game, or has a type or a field
    /// that the game lacks, or lacks a field that has no default, or has a value that doesn't fit,
    /// or is damaged. Then nothing has changed, as after a panic in a type's `Deserialize`. If a
    /// receiver of `Restored` fails, the save is loaded and the next call that runs systems has the
    /// error.
    pub fn load(&mut self, save: &Save) -> std::result::Result<(), FileError> {
        let (state, catalogue) = (&self.state, SavedTypes::of(&self.state)?);
        let fits_as_it_is = |save: &Save| stage(state, save, &catalogue, None).is_ok();
        save.check_version(state.declared_version(), fits_as_it_is)?;
        let staged = stage(state, save, &catalogue, Some(&catalogue.defaults));
        let (image, posts) = staged.map_err(|error| save.error(error))?;

        self.import(image).map_err(|(part, cause)| {
            let path = match part {
                Part::Link(index) => vec![Step::field(sections::RELATIONS), Step::Item(index)],
                Part::Clock => vec![Step::field(sections::CLOCK)],
                Part::Delayed(at) => {
                    let (event_type, index) = posts[at];
                    let name = &catalogue.events[event_type].name;
                    vec![Step::field(sections::DELAYED), Step::field(name), Step::Item(index)]
                }
                Part::None => return FileError::new(cause),
            };
            save.error(ValueError::new(cause).inside(&path))
        })
    }
}

impl Save {
    fn error(&self, error: ValueError) -> FileError {
        match &self.source {
            Some(source) => source.error(error),
            None => FileError::new(sections::describe(error)),
        }
    }
}

/// For each delayed event of an image, its type and its place among those of that type.
type Posts = Vec<(usize, usize)>;

/// Builds all the contents beside the registry's own.
fn stage(
    state: &State,
    save: &Save,
    catalogue: &SavedTypes,
    defaults: Option<&Defaults>,
) -> Result<(Image, Posts)> {
    let SavedTypes { rows, extras, events, watched, .. } = catalogue;
    let tables = save.match_tables(|name| match is_transient_table(name) {
        true => (0..rows.len())
            .find(|&table| rows[table].is_transient && transient_table(state, table) == name),
        false => find(rows, name).ok()?,
    });
    let own = |handle| catalogue.handle_in_game(handle, &tables);
    let raw = |raw| own(AnyHandle::in_save(raw)).raw;
    let options = ReadOptions { handles: &own, defaults };

    let layout = Sections::of(save.node())?;
    let links = links(save, layout.relations, rows, raw);
    let mut image = Image::new(state, links, layout.clock, save.game_version);

    for (name, table) in layout.types {
        if table.rows.len() == 0 && rows.iter().all(|kept| kept.name != name) {
            continue;
        }
        let Some(index) = look_up(sections::TYPES, "type", rows, name)? else { continue };
        let handles = Vec::from_iter(table.rows.iter().map(|(handle, _)| raw(handle)));
        let vacant = free_slots::expand(&table.vacant, index, handles.len() + table.retired.len());
        if !vacant.is_some_and(|vacant| image.start_table(index, handles, vacant, &table.retired)) {
            let error = ValueError::new("its handles repeat a slot, or leave one out");
            return Err(error.inside(&[sections::TYPES, name].map(Step::field)));
        }
        let mut builder = ValueReader::new(&rows[index], options);
        for (row, (handle, value)) in table.rows.iter().enumerate() {
            let built =
                builder.build(value).map_err(|it| it.inside(&sections::row_path(name, row)))?;
            image.push_row(raw(handle), built, table.rows.len());
        }
    }
    for (name, value) in layout.extra {
        let Some(index) = look_up(sections::EXTRA, "extra data", extras, name)? else { continue };
        let built = ValueReader::new(&extras[index], options).build(value);
        let path = [sections::EXTRA, name].map(Step::field);
        image.extras[index] = Some(built.map_err(|error| error.inside(&path))?);
    }
    let mut places = Posts::new();
    for (name, posts) in layout.delayed.into_iter().filter(|(_, posts)| !posts.is_empty()) {
        let Some(event_type) = look_up(sections::DELAYED, "event", events, name)? else { continue };
        let mut builder = ValueReader::new(&events[event_type], options);
        for (index, post) in posts.into_iter().enumerate() {
            let Delayed { due, number, target, held_for, value, .. } = post;
            let [section, name, event] =
                [sections::DELAYED, name, sections::EVENT].map(Step::field);
            let path = [section, name, Step::Item(index), event];
            let value = builder.build(value).map_err(|error| error.inside(&path))?;
            let target = target.map(own);
            image.delayed.push(Delayed { event_type, due, number, target, held_for, value });
            places.push((event_type, index));
        }
    }
    // What no longer fits is forgotten, and those rows count as changed.
    for (name, seen) in layout.changes {
        let Some(watch) = watched.iter().position(|kept| kept.name == name) else { continue };
        let builder = ValueReader::new(&watched[watch], options);
        for (row, value) in seen.iter() {
            if let Ok(value) = builder.read(value) {
                image.remember(state, watch, raw(row), &*value);
            }
        }
    }
    Ok((image, places))
}

/// The save's relations with the registry's handles, less the transient rows of other registries.
fn links(
    save: &Save,
    relations: Vec<(RawHandle, RawHandle)>,
    rows: &[Kept],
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

fn is_transient(list: &[Kept], name: &str) -> bool {
    let mut namesakes = list.iter().filter(|kept| kept.name == name).peekable();
    namesakes.peek().is_some() && namesakes.all(|kept| kept.is_transient)
}

/// Gives `None` for a type that has become transient.
fn look_up(section: &str, what: &str, list: &[Kept], name: &str) -> Result<Option<usize>> {
    let error = match find(list, name) {
        Ok(None) if !is_transient(list, name) => {
            ValueError::unknown(what, name, &Vec::from_iter(list.iter().map(|it| &*it.name)))
        }
        Ok(found) => return Ok(found),
        Err(error) => ValueError::new(error),
    };
    Err(error.inside(&[section, name].map(Step::field)))
}
