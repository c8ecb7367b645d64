//! Saves: a registry's contents as plain data that later builds of the game can load.

mod disk;
mod encoding;
mod loading;
mod migration;
pub(crate) mod rebuild;
mod saving;
mod sections;
mod source;
mod stream;
pub(super) mod types;
mod vacant_slots;
mod value_reader;

use std::fmt;
use std::sync::Arc;

use self::source::Source;
use crate::data::state::DataState;
use crate::handle::{AnyHandle, RawHandle};
use crate::run::state::State;
use crate::value::{Node, Store, Stored};

/// The state that a game needs to resume exactly where it was saved.
///
/// [`AnyRegistry::save`](crate::AnyRegistry::save) creates a save, and
/// [`load`](crate::AnyRegistry::load) restores it. It round-trips exactly through any serde format;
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
/// Types are identified by name, without their module paths. A migration is a function that changes
/// a save before it is loaded: see [`rows_mut`](Self::rows_mut).
#[derive(Clone)]
pub struct Save {
    /// The format that the save was read in. It is written in the same one, because a missing
    /// relation means different things in each (see `Links::lacks_transient_parents`).
    format: u32,
    game_version: u32,
    /// The value of `game_version` when the save was created or read.
    original_version: u32,
    /// The packed sections (see `sections.rs`). Each type is stored apart, to be unpacked alone.
    contents: Stored,
    /// The strings and long containers that `contents` refers to by index.
    store: Arc<Store>,
    /// The type name for each table index that the save's handles use. `None` marks a removed type,
    /// whose handles are dead.
    tables: Vec<Option<String>>,
    /// A copy from before a migration's first change, to detect a needless migration: see
    /// `may_be_migrated_twice`.
    unedited: Option<Arc<Self>>,
    source: Source,
}

impl Save {
    /// The format version of new saves. This version and all earlier ones can be read.
    pub const FORMAT: u32 = 2;

    fn new(
        format: u32,
        game_version: u32,
        contents: Stored,
        store: Arc<Store>,
        tables: Vec<Option<String>>,
    ) -> Self {
        let original_version = game_version;
        Self {
            format,
            game_version,
            original_version,
            contents,
            store,
            tables,
            unedited: None,
            source: Source::default(),
        }
    }

    fn node(&self) -> Node<'_> {
        self.contents.node(&self.store)
    }

    fn has_contents_of(&self, other: &Self) -> bool {
        // Handles of transient rows compare as dead, since they are dead in any other registry.
        let [own, others] = [self, other]
            .map(|save| save.match_tables(|name| self.types().position(|own| own == name)));
        self.node().equals(other.node(), &|a, b| remap_table(a, &own) == remap_table(b, &others))
    }

    /// Maps each of the save's table indices to the index that `find` returns for its type name.
    fn match_tables(&self, find: impl Fn(&str) -> Option<usize>) -> Vec<Option<usize>> {
        self.tables.iter().map(|name| find(name.as_ref()?)).collect()
    }
}

/// The name that a save stores in place of the type name in a handle to a transient row. It
/// includes the registry's identity, so in any other registry the handle loads as dead.
fn transient_table(state: &State, table: usize) -> String {
    format!("{TRANSIENT}{table} of {:016x}", DataState::of(state).registry_id)
}

fn is_transient_table(name: &str) -> bool {
    name.starts_with(TRANSIENT)
}

/// No type's name starts with this.
const TRANSIENT: &str = "transient ";

/// No slot has this index. A save stores a default `Handle<T>` as this index in `T`'s table,
/// because the type is observable once the handle is converted to an `AnyHandle`.
const NO_SLOT: u32 = u32::MAX;
/// The generation that goes with [`NO_SLOT`]. It differs from the generation of `RawHandle::DEAD`.
const NO_ROW: u32 = 2;

/// Replaces a handle's table index with its entry in `tables`. With no entry the handle is dead.
fn remap_table(AnyHandle { raw, .. }: AnyHandle, tables: &[Option<usize>]) -> AnyHandle {
    let table = tables.get(raw.table()).copied().flatten().filter(|_| raw != RawHandle::DEAD);
    let raw = table.and_then(|to| RawHandle::from_parts(to, raw.index() as u32, raw.generation()));
    raw.map(AnyHandle::in_save).unwrap_or_default()
}

/// Ignores the file that a save was read from, and the order of its types.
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
