//! From a save to a registry. Every value is built before anything is changed.

use std::any::Any;
use std::cell::OnceCell;

use serde::de::Error;

use super::layout::{self, Layout};
use super::saving::{Catalogue, dead_handle, find};
use super::{NO_SLOT, Save, is_transient_table, moved, transient_table};
use crate::contents::{Delayed, Image, Kept, Links, Part, Remembered, TableImage};
use crate::handle::RawHandle;
use crate::value::{Heeded, Reading, Step};
use crate::{AnyHandle, AnyRegistry, FileError, Value, ValueError};

type Result<T> = std::result::Result<T, ValueError>;

impl AnyRegistry {
    /// Puts a save in the place of all that isn't transient, and sends
    /// [`Restored`](crate::Restored). From there the same inputs give the same frames and handles
    /// as in the game that was saved.
    ///
    /// A field that the save lacks gets serde's default, or else its value in the `Default` of the
    /// row, or else zero. A type that it lacks has no rows, and extra data is reset to its default.
    /// Transient rows and the init stages are treated as in [`restore`](Self::restore).
    ///
    /// # Errors
    ///
    /// The save has a type or a field that the game lacks, or a value that doesn't fit, or is
    /// damaged. Then nothing has changed, as after a panic in a type's `Deserialize`. If a receiver
    /// of `Restored` fails, the save is loaded and the next call that runs systems has the error.
    pub fn load(&mut self, save: &Save) -> std::result::Result<(), FileError> {
        let catalogue = Catalogue::of(&self.state)?;
        let tables = save.match_tables(|name| match is_transient_table(name) {
            true => (0..catalogue.rows.len()).find(|&table| {
                catalogue.rows[table].is_transient && transient_table(&self.state, table) == name
            }),
            false => find(&catalogue.rows, name).ok()?,
        });
        let own = |handle| match moved(handle, &tables) {
            dead if dead.raw == RawHandle::DEAD => dead,
            typed if typed.raw.index() == NO_SLOT as usize => {
                dead_handle(&self.state, typed.raw.table())
            }
            live => self.state.any_handle(live.raw),
        };
        let layout = Layout::of(&save.contents).map_err(|error| save.error(error))?;
        let posts = (layout.delayed.iter())
            .flat_map(|(name, posts)| (0..posts.len()).map(|index| (name.clone(), index)));
        let posts: Vec<_> = posts.collect();
        let image = build(layout, save, &catalogue, &own).map_err(|error| save.error(error))?;

        self.import(image).map_err(|(part, cause)| {
            let (section, name, index) = match part {
                Part::Slots(table) => (layout::TYPES, Some(&catalogue.rows[table].name), None),
                Part::Link(index) => (layout::RELATIONS, None, Some(index)),
                Part::Clock => (layout::CLOCK, None, None),
                Part::Delayed(at) => (layout::DELAYED, Some(&posts[at].0), Some(posts[at].1)),
                Part::None => return FileError::new(cause),
            };
            let steps =
                [Some(Step::field(section)), name.map(|it| Step::field(it)), index.map(Step::Item)];
            save.error(ValueError::new(cause).inside(&Vec::from_iter(steps.into_iter().flatten())))
        })
    }
}

impl Save {
    fn error(&self, error: ValueError) -> FileError {
        match &self.source {
            Some(source) => source.error(error),
            None => FileError::new(layout::describe(error)),
        }
    }
}

type Handles<'a> = &'a dyn Fn(AnyHandle) -> AnyHandle;

fn build(
    layout: Layout<&Value>,
    save: &Save,
    Catalogue { rows, extras, events, watched }: &Catalogue,
    own: Handles<'_>,
) -> Result<Image<Box<dyn Any>>> {
    let raw = |raw| own(AnyHandle::in_save(raw)).raw;
    let transient = save
        .match_tables(|name| (is_transient_table(name) || is_transient(rows, name)).then_some(0));
    let is_left_out = |row: RawHandle| {
        transient.get(row.table()).is_some_and(Option::is_some) && raw(row) == RawHandle::DEAD
    };
    let mut links = Links::without(layout.relations, is_left_out);
    links.pairs.iter_mut().for_each(|link| *link = (raw(link.0), raw(link.1)));
    links.orphans.iter_mut().for_each(|link| link.0 = raw(link.0));
    let mut image = Image {
        tables: rows.iter().map(|_| TableImage::default()).collect(),
        extras: extras.iter().map(|_| None).collect(),
        links,
        clock: layout.clock,
        delayed: Vec::new(),
        remembered: Vec::new(),
    };

    for (name, table) in layout.types {
        if table.rows.is_empty() && rows.iter().all(|kept| kept.name != name) {
            continue;
        }
        let Some(index) = look_up(layout::TYPES, "type", rows, &name)? else { continue };
        let mut builder = Builder::new(&rows[index], own);
        let built = table.rows.into_iter().enumerate().map(|(row, (handle, value))| {
            Ok((raw(handle), builder.build(value, &layout::row_path(&name, row))?))
        });
        let (rows, vacant) = (built.collect::<Result<_>>()?, table.vacant.into_iter().map(raw));
        image.tables[index] = TableImage { rows, vacant: vacant.collect(), retired: table.retired };
    }
    for (name, value) in layout.extra {
        let Some(index) = look_up(layout::EXTRA, "extra data", extras, &name)? else { continue };
        let path = [layout::EXTRA, &name].map(Step::field);
        image.extras[index] = Some(Builder::new(&extras[index], own).build(value, &path)?);
    }
    for (name, posts) in layout.delayed.into_iter().filter(|(_, posts)| !posts.is_empty()) {
        let Some(event_type) = look_up(layout::DELAYED, "event", events, &name)? else { continue };
        let mut builder = Builder::new(&events[event_type], own);
        for (index, post) in posts.into_iter().enumerate() {
            let Delayed { due, number, target, held_for, value, .. } = post;
            let [section, name, event] = [layout::DELAYED, &name, layout::EVENT].map(Step::field);
            let value = builder.build(value, &[section, name, Step::Item(index), event])?;
            let target = target.map(own);
            image.delayed.push(Delayed { event_type, due, number, target, held_for, value });
        }
    }
    // What no longer fits is forgotten, and those rows count as changed.
    for (name, seen) in layout.changes {
        let Some(watch) = watched.iter().position(|kept| kept.name == name) else { continue };
        let builder = Builder::new(&watched[watch], own);
        image.remembered.extend(seen.into_iter().filter_map(|(row, value)| {
            Some(Remembered { watch, row: raw(row), value: builder.read(value).ok()? })
        }));
    }
    Ok(image)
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

/// Builds the values of one type.
struct Builder<'a> {
    kept: &'a Kept,
    reading: Reading<'a>,
    default: OnceCell<Option<Value>>,
    heeded: Heeded,
}

impl<'a> Builder<'a> {
    fn new(kept: &'a Kept, own: Handles<'a>) -> Self {
        let (reading, heeded) = (Reading::of_save(own), Heeded::default());
        Self { kept, reading, default: OnceCell::new(), heeded }
    }

    fn write(&self, built: &dyn Any) -> Option<Value> {
        Value::of(self.kept.abilities.write?(built)).ok()
    }

    fn read(&self, value: &Value) -> Result<Box<dyn Any>> {
        let Some(read) = self.kept.abilities.read else {
            let cure = "derive `Deserialize` on it, or mark it `#[mangle(transient)]`";
            return Err(ValueError::new(format_args!("this type can't be loaded: {cure}")));
        };
        let make_default = || self.write(&*self.kept.abilities.default?());
        self.reading.filling(
            value,
            || self.default.get_or_init(make_default).as_ref(),
            |reader| {
                read(&mut <dyn erased_serde::Deserializer>::erase(reader)).map_err(Error::custom)
            },
        )
    }

    /// Reads a value, and refuses a field that the type doesn't have.
    fn build(&mut self, value: &Value, path: &[Step<'_>]) -> Result<Box<dyn Any>> {
        let built = self.read(value).map_err(|error| error.inside(path))?;
        if let Some(again) = self.reading.is_doubtful().then(|| self.write(&*built)).flatten() {
            let mut heeded = std::mem::take(&mut self.heeded);
            let checked = heeded.check(value, &again, |value| self.read(value).is_ok());
            self.heeded = heeded;
            checked.map_err(|error| error.inside(path))?;
        }
        Ok(built)
    }
}
