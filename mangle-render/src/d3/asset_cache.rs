//! Assets by their handles, without taking the store's lock for each row.

use std::sync::Arc;

use mangle_assets::{Asset, AssetKind, AssetState, Assets};
use rustc_hash::FxHashMap;

#[derive(Debug)]
pub(crate) enum Found<T> {
    Ready(T),
    Loading,
    /// Show a placeholder instead.
    Broken,
}

pub(crate) struct Known<T> {
    values: FxHashMap<u64, Found<Arc<T>>>,
    revision: u64,
}

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self { values: FxHashMap::default(), revision: 0 }
    }
}

impl<T: AssetKind> Known<T> {
    /// Starts loading it if need be.
    pub(crate) fn get(&mut self, handle: &Asset<T>, assets: &Assets) -> Found<&Arc<T>> {
        self.refresh(assets);
        let found = self.values.entry(handle.id()).or_insert_with(|| match assets.get(handle) {
            Some(value) => Found::Ready(value),
            None if matches!(assets.state(handle), AssetState::Failed(_)) => Found::Broken,
            None => Found::Loading,
        });
        match found {
            Found::Ready(value) => Found::Ready(value),
            Found::Loading => Found::Loading,
            Found::Broken => Found::Broken,
        }
    }

    /// Lets go of everything if any asset has changed, so that what was unloaded is freed.
    pub(crate) fn refresh(&mut self, assets: &Assets) {
        let revision = assets.revision();
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.values.clear();
        }
    }
}
