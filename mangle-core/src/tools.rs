//! What an editor or an importer needs from the core, and a game doesn't.

use crate::api::any_registry::AnyRegistry;
#[cfg(feature = "scene")]
pub use crate::data::save::rebuild::{check_saved_types, load_after_rebuild, run_init_stages};
#[cfg(feature = "scene")]
pub use crate::data::scene::{FieldEdit, SceneChange, SceneDraft, SceneEdit};
#[cfg(feature = "scene")]
pub use crate::data::scene::{RowBatch, RowDraft, RowField};
pub use crate::model::type_info::without_paths;
use crate::run::stage::Stage;

/// Whether an init stage has begun, in a frame or for a load.
///
/// ```
/// # use mangle_core::{prelude::*, tools::has_started};
/// # #[derive(Schema)] struct Game;
/// let mut registry = Registry::<Game>::default();
/// assert!(!has_started(&registry));
/// registry.process(0.1)?;
/// assert!(has_started(&registry));
/// # Ok::<(), mangle_core::Error>(())
/// ```
pub fn has_started(registry: &AnyRegistry) -> bool {
    registry.state.lifecycle.init_left.len() < Stage::INIT.len()
}

/// A hash that changes when a row is added, is removed or gets another parent. A tool rebuilds its
/// list of [`rows`](AnyRegistry::rows) when the hash changes.
///
/// Each call hashes every row's handle. A counter would slow down games that have no tools.
///
/// ```
/// # use mangle_core::{prelude::*, tools::rows_stamp};
/// #[derive(Mangle)] struct Coin;
/// # #[derive(Schema)] #[mangle(types(Coin))] struct Game;
/// let mut registry = Registry::<Game>::default();
/// let before = rows_stamp(&registry);
/// registry.add(Coin);
/// assert_ne!(rows_stamp(&registry), before);
/// ```
pub fn rows_stamp(registry: &AnyRegistry) -> u64 {
    let mut stamp = registry.state.relations.borrow().changes;
    for handle in registry.state.tables.iter().flat_map(|table| &table.rows) {
        let mixed = handle.bits().wrapping_mul(0x9e37_79b9_7f4a_7c15);
        stamp = stamp.wrapping_add(mixed ^ mixed >> 29);
    }
    stamp
}
