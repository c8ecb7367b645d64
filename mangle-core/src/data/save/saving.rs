//! Creates a save. Each value is serialized, and then deserialized to prove that it will load.

use std::sync::Arc;

use serde::Serialize;

use super::encoding::List;
use super::sections::{HELD_POST, Named, POST, SECTIONS, TABLE};
use super::types::{SavedTypes, declared_version};
use super::value_reader::{ReadOptions, ValueReader};
use super::{Save, sections, transient_table, vacant_slots};
use crate::api::any_registry::AnyRegistry;
use crate::data::catalogue::{Catalogue, NamedType};
use crate::data::snapshot::{Clock, Delayed, Links, each_seen, prepare_to_save};
use crate::data::state::DataState;
use crate::file::error::FileError;
use crate::run::state::State;
use crate::storage::table::Table;
use crate::value::erased::Item;
use crate::value::{Container, Packer, Step, Stored, ValueError};

type Result<T, E = FileError> = std::result::Result<T, E>;

impl AnyRegistry {
    /// Saves the rows, handles, relations, extra data, clocks and delayed events, except for types
    /// that are `#[mangle(transient)]`. The save gets the game's [version](Save::game_version).
    ///
    /// Each value is read back once with its type's `Deserialize`, and that copy is dropped. So any
    /// save that this returns will load.
    ///
    /// # Errors
    ///
    /// A type of rows or of extra data is neither transient nor has serde's traits, even if it has
    /// no rows; or two such types have one name; or a value can't be written, or wouldn't load as
    /// it was.
    pub fn save(&mut self) -> Result<Save> {
        let state = &mut self.state;
        let types = SavedTypes::of(state)?;
        prepare_to_save(state).map_err(FileError::new)?;
        let tables: Vec<_> = (0..types.catalogue.rows.len()).map(Some).collect();
        let handles = |handle| types.handle_from_save(handle, &tables);
        let options = ReadOptions { handles: &handles, defaults: Some(&types.defaults) };
        let mut saver = Saver { packer: Packer::default(), types: &types, options };
        let contents = saver.contents(state)?;

        let name = |(table, ty): (usize, &NamedType)| match ty.is_transient {
            true => Some(transient_table(state, table)),
            false => Some(ty.name.clone()),
        };
        let tables = types.catalogue.rows.iter().enumerate().map(name).collect();
        let version =
            declared_version(state.model).unwrap_or(DataState::of(state).loaded_version.get());
        Ok(Save::new(Save::FORMAT, version, contents, Arc::new(saver.packer.into_store()), tables))
    }
}

struct Saver<'a> {
    packer: Packer,
    types: &'a SavedTypes,
    options: ReadOptions<'a>,
}

fn record<const N: usize>(names: [&str; N], values: [Stored; N]) -> Stored {
    Stored::Record(names.into_iter().map(String::from).zip(values).collect())
}

/// Prefixes an error's path with the type's name, and with the row's index if it has one.
fn error_in_type(error: ValueError, ty: &NamedType, row: Option<usize>) -> FileError {
    let path = Vec::from_iter([Step::Field(&*ty.name)].into_iter().chain(row.map(Step::Item)));
    FileError::new(error.inside(&path))
}

impl Saver<'_> {
    fn contents(&mut self, state: &mut State) -> Result<Stored> {
        let Catalogue { rows, extras, events, .. } = &*self.types.catalogue;
        let (mut tables, mut extra) = (Vec::new(), Vec::new());
        for (ty, table) in rows.iter().zip(&mut state.tables).filter(|it| !it.0.is_transient) {
            tables.push((ty.name.clone(), self.table(ty, table)?));
        }
        for (index, ty) in extras.iter().enumerate().filter(|it| !it.1.is_transient) {
            let value = ty.writer()?.item(state.extras.whole(index));
            let written = self.value(value, &mut ValueReader::new(ty, self.options));
            written.map_err(|error| error_in_type(error, ty, None))?;
            extra.push((ty.name.clone(), self.packer.take()));
        }
        let mut readers =
            Vec::from_iter(events.iter().map(|it| ValueReader::new(it, self.options)));
        let posts = Delayed::to_save(state, |event_type, event| {
            let written = self.value(event, &mut readers[event_type]);
            written.map_err(|error| error_in_type(error, &events[event_type], None))?;
            Ok(self.packer.cut(0))
        })?;
        let sections = [
            Stored::Record(tables),
            Stored::Record(extra),
            Stored::Record(self.delayed(posts)?),
            self.relations(&Links::to_save(state)),
            self.store(&Clock::of(state))?,
            Stored::Record(self.changes(state)),
        ];
        Ok(record(SECTIONS, sections))
    }

    fn pack(&mut self, value: &(impl Serialize + ?Sized)) -> Result<(), ValueError> {
        self.packer.pack(value, &|handle| self.types.handle_to_save(handle))
    }

    /// Packs one of the engine's own values as a separate part of the save.
    fn store(&mut self, value: &impl Serialize) -> Result<Stored> {
        self.pack(value).map(|()| self.packer.take()).map_err(FileError::new)
    }

    /// Packs one of the game's values, and checks that it will load.
    fn value(&mut self, value: Item<'_>, reader: &mut ValueReader<'_>) -> Result<(), ValueError> {
        let start = self.packer.position();
        self.packer.skipped.clear();
        self.pack(&value)?;
        reader.verify(self.packer.node(start), &self.packer.skipped).map_err(|mut error| {
            error.0.cause.insert_str(0, "this wouldn't load again: ");
            error
        })
    }

    fn table(&mut self, ty: &NamedType, table: &mut Table) -> Result<Stored> {
        let (erase, mut reader) = (ty.writer()?, ValueReader::new(ty, self.options));
        let mut list = self.packer.open();
        for row in 0..table.len() {
            let mut pair = self.packer.open();
            self.packer.handle(table.rows[row]);
            let written = table.lend_row(row, |value| self.value(erase.item(value), &mut reader));
            written.map_err(|error| error_in_type(error, ty, Some(row)))?;
            self.packer.added(&mut pair, 2);
            self.packer.close(pair, Container::List);
            self.packer.added(&mut list, 1);
        }
        self.packer.close(list, Container::List);
        let (rows, slots) = (self.packer.take(), table.slots.get_mut());
        let vacant = self.store(&List(vacant_slots::lines(slots.vacant())))?;
        Ok(record(TABLE, [rows, vacant, self.store(&slots.retired())?]))
    }

    /// Packs the handles directly, which is several times faster than through serde.
    fn relations(&mut self, links: &Links) -> Stored {
        let mut list = self.packer.open();
        for &(child, parent) in &links.pairs {
            let mut pair = self.packer.open();
            self.packer.handle(child);
            self.packer.handle(parent);
            self.packer.added(&mut pair, 2);
            self.packer.close(pair, Container::List);
            self.packer.added(&mut list, 1);
        }
        self.packer.close(list, Container::List);
        self.packer.take()
    }

    fn delayed(&mut self, mut posts: Vec<Delayed<Box<[u8]>>>) -> Result<Named<Stored>> {
        posts.sort_by_key(|post| post.event_type);
        let groups = posts.chunk_by(|a, b| a.event_type == b.event_type).map(|posts| {
            let mut list = self.packer.open();
            for post in posts {
                self.post(post).map_err(FileError::new)?;
                self.packer.added(&mut list, 1);
            }
            self.packer.close(list, Container::List);
            Ok((self.types.catalogue.events[posts[0].event_type].name.clone(), self.packer.take()))
        });
        groups.collect()
    }

    fn post(&mut self, post: &Delayed<Box<[u8]>>) -> Result<(), ValueError> {
        let Delayed { due, number, target, held_for, value, .. } = post;
        let values =
            [Item::new(&due), Item::new(&number), Item::new(&target), Item::new(&held_for)];
        let count = if held_for.is_empty() { POST.len() } else { HELD_POST.len() };
        let mut fields = self.packer.open();
        for (name, value) in HELD_POST[..count - 1].iter().zip(values) {
            self.packer.name(name);
            self.pack(&value)?;
        }
        self.packer.name(sections::EVENT);
        self.packer.paste(value);
        self.packer.added(&mut fields, 2 * count);
        self.packer.close(fields, Container::Struct);
        Ok(())
    }

    /// Packs the values that `#[changed]` parameters last saw. A value that can't be serialized is
    /// left out, so its row counts as changed after a load.
    fn changes(&mut self, state: &State) -> Named<Stored> {
        let mut changes = Vec::new();
        for (watch, ty) in self.types.catalogue.watched.iter().enumerate() {
            let Ok(erase) = ty.writer() else { continue };
            let (mut list, mut is_empty) = (self.packer.open(), true);
            each_seen(state, watch, |row, value| {
                let (start, mut pair) = (self.packer.position(), self.packer.open());
                self.packer.handle(row);
                if self.pack(&erase.item(value)).is_err() {
                    return self.packer.truncate(start);
                }
                self.packer.added(&mut pair, 2);
                self.packer.close(pair, Container::List);
                self.packer.added(&mut list, 1);
                is_empty = false;
            });
            self.packer.close(list, Container::List);
            let rows = self.packer.take();
            changes.extend((!is_empty).then(|| (ty.name.clone(), rows)));
        }
        changes
    }
}
