//! A registry's contents as plain data, which outlives the build that made it.

mod disk;
mod encoding;
mod free_slots;
mod loading;
mod migration;
mod saving;
mod sections;
mod source;
mod stream;
mod types;
mod value_reader;
mod version;

use std::fmt;
use std::sync::Arc;

use self::source::Source;
use crate::data::state::DataState;
use crate::handle::{AnyHandle, RawHandle};
use crate::run::state::State;
use crate::value::{Node, Store, Stored};

/// All that a game needs in order to go on, bit for bit, from where it was saved.
///
/// [`AnyRegistry::save`](crate::AnyRegistry::save) makes one, and
/// [`load`](crate::AnyRegistry::load) puts it back. It is exact in any serde format;
/// [`write`](Self::write) and [`read`](Self::read) use RON.
///
/// ```
/// # use mangle_core::{Save, prelude::*};
/// # use serde::{Deserialize, Serialize};
/// #[derive(Mangle, Serialize, Deserialize)] struct Coin { value: u32 }
/// # #[derive(Schema)] #[mangle(types(Coin))] struct Game;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("saves/quick.ron");
/// let mut registry = Registry::<Game>::default();
/// let coin = registry.add(Coin { value: 5 });
/// registry.save()?.write(&path)?;
///
/// registry.clear();
/// registry.load(&Save::read(&path)?)?;
/// assert_eq!(registry.peek::<&u32>(coin), Some(&5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Types go by their names, without paths. A migration is a function that changes a save before it
/// is loaded: see [`rows_mut`](Self::rows_mut).
#[derive(Clone)]
pub struct Save {
    /// A save is written in the format that it was read in, since the formats differ in meaning.
    format: u32,
    game_version: u32,
    /// The game version that it was made or read with.
    first_version: u32,
    /// Always as `layout` describes and splits it.
    contents: Stored,
    store: Arc<Store>,
    /// The type that the table of a handle in here stands for. With none, the handle is dead.
    tables: Vec<Option<String>>,
    /// The save as it was before a migration first touched it.
    unedited: Option<Arc<Self>>,
    source: Option<Source>,
}

impl Save {
    /// The version of the format that new saves have. This and all earlier ones are read.
    pub const FORMAT: u32 = 2;

    fn new(
        format: u32,
        game_version: u32,
        contents: Stored,
        store: Arc<Store>,
        tables: Vec<Option<String>>,
    ) -> Self {
        let first_version = game_version;
        Self {
            format,
            game_version,
            first_version,
            contents,
            store,
            tables,
            unedited: None,
            source: None,
        }
    }

    fn node(&self) -> Node<'_> {
        self.contents.node(&self.store)
    }

    fn has_contents_of(&self, other: &Self) -> bool {
        // Handles of transient rows count as dead, as they are in any other registry.
        let [own, others] = [self, other]
            .map(|save| save.match_tables(|name| self.types().position(|own| own == name)));
        self.node().equals(other.node(), &|a, b| moved(a, &own) == moved(b, &others))
    }

    /// For each of its own tables, the one that `find` gives for that name.
    fn match_tables(&self, find: impl Fn(&str) -> Option<usize>) -> Vec<Option<usize>> {
        self.tables.iter().map(|name| find(name.as_ref()?)).collect()
    }
}

/// What a handle of a transient row has in place of its type's name. Only the registry that made the
/// save knows this name, so in any other the handle loads as dead.
fn transient_table(state: &State, table: usize) -> String {
    format!("{TRANSIENT}{table} of {:016x}", DataState::of(state).registry_id)
}

fn is_transient_table(name: &str) -> bool {
    name.starts_with(TRANSIENT)
}

/// No type's name starts with this.
const TRANSIENT: &str = "transient ";

/// No slot has this index. With [`NO_ROW`] a save keeps the type of a default `Handle<T>`, which
/// shows once it has become an `AnyHandle`.
const NO_SLOT: u32 = u32::MAX;
/// A generation that the default handle doesn't have.
const NO_ROW: u32 = 2;

/// The same slot and generation in the table that `tables` gives for its own, or else dead.
fn moved(AnyHandle { raw, .. }: AnyHandle, tables: &[Option<usize>]) -> AnyHandle {
    let table = tables.get(raw.table()).copied().flatten().filter(|_| raw != RawHandle::DEAD);
    let raw = table.and_then(|it| RawHandle::from_parts(it, raw.index() as u32, raw.generation()));
    raw.map(AnyHandle::in_save).unwrap_or_default()
}

/// Where a save was read from doesn't count, and nor does the order of its types.
impl PartialEq for Save {
    fn eq(&self, other: &Self) -> bool {
        self.game_version == other.game_version && self.has_contents_of(other)
    }
}

impl Eq for Save {}

impl fmt::Debug for Save {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Save").field("game_version", &self.game_version))
            .field("contents", &format_args!("{}", self.node().to_value()))
            .finish_non_exhaustive()
    }
}
