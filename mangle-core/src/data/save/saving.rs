//! From a registry to a save. Each value is packed, and then read back to prove that it will load.

use std::sync::Arc;

use serde::Serialize;

use super::sections::{HELD_POST, Named, POST, SECTIONS, TABLE};
use super::types::SavedTypes;
use super::value_reader::{ReadOptions, ValueReader};
use super::{Save, free_slots, sections, transient_table};
use crate::api::any_registry::AnyRegistry;
use crate::data::contents::{Delayed, Kept};
use crate::data::state::DataState;
use crate::file::error::FileError;
use crate::handle::RawHandle;
use crate::run::state::State;
use crate::storage::table::Table;
use crate::value::{Container, Packer, Step, Stored, ValueError};

type Result<T> = std::result::Result<T, FileError>;

impl AnyRegistry {
    /// Saves the rows, handles, relations, extra data, clocks and delayed events, except for types
    /// that are `#[mangle(transient)]`. The save gets the game's [version](Save::game_version).
    ///
    /// Each value is read back once with its type's `Deserialize`, and that copy is dropped. So a
    /// save that is made will load.
    ///
    /// # Errors
    ///
    /// A type of rows or of extra data is neither transient nor has serde's traits, even if it has
    /// no rows; or two such types have one name; or a value can't be written, or wouldn't load as
    /// it was.
    pub fn save(&mut self) -> Result<Save> {
        let state = &mut self.state;
        let catalogue = SavedTypes::of(state)?;
        state.prepare_export()?;
        let tables: Vec<_> = (0..catalogue.rows.len()).map(Some).collect();
        let handles = |handle| catalogue.handle_in_game(handle, &tables);
        let options = ReadOptions { handles: &handles, defaults: Some(&catalogue.defaults) };
        let mut saver = Saver { packer: Packer::default(), catalogue: &catalogue, options };
        let contents = saver.contents(state)?;

        let name = |(table, kept): (usize, &Kept)| match kept.is_transient {
            true => Some(transient_table(state, table)),
            false => Some(kept.name.clone()),
        };
        let tables = catalogue.rows.iter().enumerate().map(name).collect();
        let version = state.declared_version().unwrap_or(DataState::of(state).loaded_version.get());
        Ok(Save::new(Save::FORMAT, version, contents, Arc::new(saver.packer.into_store()), tables))
    }
}

struct Saver<'a> {
    packer: Packer,
    catalogue: &'a SavedTypes,
    options: ReadOptions<'a>,
}

fn record<const N: usize>(names: [&str; N], values: [Stored; N]) -> Stored {
    Stored::Record(names.into_iter().map(String::from).zip(values).collect())
}

/// An error in a type's value, or in one of its rows.
fn refusal(error: ValueError, kept: &Kept, row: Option<usize>) -> FileError {
    let path = Vec::from_iter([Step::field(&kept.name)].into_iter().chain(row.map(Step::Item)));
    FileError::new(error.inside(&path))
}

impl Saver<'_> {
    fn contents(&mut self, state: &mut State) -> Result<Stored> {
        let SavedTypes { rows, extras, events, .. } = self.catalogue;
        let (mut types, mut extra) = (Vec::new(), Vec::new());
        for (kept, table) in rows.iter().zip(&mut state.tables).filter(|it| !it.0.is_transient) {
            types.push((kept.name.clone(), self.table(kept, table)?));
        }
        for (index, kept) in extras.iter().enumerate().filter(|it| !it.1.is_transient) {
            let value = kept.writer()?(state.extras.whole(index));
            let written = self.value(value, &mut ValueReader::new(kept, self.options));
            written.map_err(|error| refusal(error, kept, None))?;
            extra.push((kept.name.clone(), self.packer.take()));
        }
        let mut builders =
            Vec::from_iter(events.iter().map(|it| ValueReader::new(it, self.options)));
        let (links, clock, posts) = state.export_ledger(|event_type, event| {
            let written = self.value(event, &mut builders[event_type]);
            written.map_err(|error| refusal(error, &events[event_type], None))?;
            Ok(self.packer.cut(0))
        })?;
        let sections = [
            Stored::Record(types),
            Stored::Record(extra),
            Stored::Record(self.delayed(posts)?),
            self.relations(&links.pairs),
            sections::clock_value(&clock).into(),
            Stored::Record(self.changes(state)),
        ];
        Ok(record(SECTIONS, sections))
    }

    fn pack(&mut self, value: &(impl Serialize + ?Sized)) -> std::result::Result<(), ValueError> {
        self.packer.pack(value, &|handle| self.catalogue.handle_in_save(handle))
    }

    fn value(
        &mut self,
        value: &dyn erased_serde::Serialize,
        builder: &mut ValueReader<'_>,
    ) -> std::result::Result<(), ValueError> {
        let start = self.packer.position();
        self.packer.skipped.clear();
        self.pack(value)?;
        builder.verify(self.packer.node(start), &self.packer.skipped).map_err(|mut error| {
            error.0.cause.insert_str(0, "this wouldn't load again: ");
            error
        })
    }

    fn table(&mut self, kept: &Kept, table: &mut Table) -> Result<Stored> {
        let (erase, mut builder) = (kept.writer()?, ValueReader::new(kept, self.options));
        let mut list = self.packer.open();
        for row in 0..table.len() {
            let mut pair = self.packer.open();
            self.packer.handle(table.rows[row]);
            let written = table.lend_row(row, |value| self.value(erase(value), &mut builder));
            written.map_err(|error| refusal(error, kept, Some(row)))?;
            self.packer.added(&mut pair, 2);
            self.packer.close(pair, Container::List);
            self.packer.added(&mut list, 1);
        }
        self.packer.close(list, Container::List);
        let rows = self.packer.take();

        let (slots, mut list) = (table.slots.get_mut(), self.packer.open());
        free_slots::write(slots.vacant(), |line| {
            self.packer.string(line);
            self.packer.added(&mut list, 1);
        });
        self.packer.close(list, Container::List);
        let vacant = self.packer.take();

        self.pack(&slots.retired()).map_err(FileError::new)?;
        Ok(record(TABLE, [rows, vacant, self.packer.take()]))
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
            Ok((self.catalogue.events[posts[0].event_type].name.clone(), self.packer.take()))
        });
        groups.collect()
    }

    fn post(&mut self, post: &Delayed<Box<[u8]>>) -> std::result::Result<(), ValueError> {
        let Delayed { due, number, target, held_for, value, .. } = post;
        let values: [&dyn erased_serde::Serialize; 4] = [due, number, target, held_for];
        let count = if held_for.is_empty() { POST.len() } else { HELD_POST.len() };
        let mut fields = self.packer.open();
        for (name, value) in HELD_POST[..count - 1].iter().zip(values) {
            self.packer.name(name);
            self.pack(value)?;
        }
        self.packer.name(sections::EVENT);
        self.packer.paste(value);
        self.packer.added(&mut fields, 2 * count);
        self.packer.close(fields, Container::Struct);
        Ok(())
    }

    fn relations(&mut self, links: &[(RawHandle, RawHandle)]) -> Stored {
        let mut list = self.packer.open();
        for &(child, parent) in links {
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

    /// What can't be written is left out, and those rows count as changed after a load.
    fn changes(&mut self, state: &State) -> Named<Stored> {
        let mut changes = Vec::new();
        for (watch, kept) in self.catalogue.watched.iter().enumerate() {
            let Ok(erase) = kept.writer() else { continue };
            let (mut list, mut is_empty) = (self.packer.open(), true);
            state.each_remembered(watch, |row, value| {
                let (start, mut pair) = (self.packer.position(), self.packer.open());
                self.packer.handle(row);
                if self.pack(erase(value)).is_err() {
                    return self.packer.truncate(start);
                }
                self.packer.added(&mut pair, 2);
                self.packer.close(pair, Container::List);
                self.packer.added(&mut list, 1);
                is_empty = false;
            });
            self.packer.close(list, Container::List);
            let rows = self.packer.take();
            changes.extend((!is_empty).then(|| (kept.name.clone(), rows)));
        }
        changes
    }
}
