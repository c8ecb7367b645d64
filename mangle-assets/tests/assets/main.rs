//! The store, through its public API.

mod files;
mod handles;
#[cfg(feature = "hot-reload")]
mod hot_reload;
mod model;
mod packs;
mod plugin;
#[cfg(feature = "hot-reload")]
mod scene_edits;
mod scene_saves;
mod scenes;
mod sources;
mod store;
mod support;
