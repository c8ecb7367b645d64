//! A cache of assets by handle, which avoids taking the asset store's lock for each row.

use std::sync::Arc;

use mangle_assets::{Asset, AssetKind, AssetState, Assets};
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub(super) enum Lookup<T> {
    Ready(T),
    Loading,
    /// Loading failed, so the caller should draw a placeholder.
    Broken,
}

pub(super) struct AssetCache<T> {
    values: FxHashMap<u64, Lookup<Arc<T>>>,
    revision: u64,
}

impl<T> Default for AssetCache<T> {
    fn default() -> Self {
        Self { values: FxHashMap::default(), revision: 0 }
    }
}

impl<T: AssetKind> AssetCache<T> {
    /// Looks up an asset, and starts loading it if necessary.
    pub(super) fn get(&mut self, handle: &Asset<T>, assets: &Assets) -> Lookup<Arc<T>> {
        self.refresh(assets);
        let found = self.values.entry(handle.id()).or_insert_with(|| match assets.get(handle) {
            Some(value) => Lookup::Ready(value),
            None if matches!(assets.state(handle), AssetState::Failed(_)) => Lookup::Broken,
            None => Lookup::Loading,
        });
        found.clone()
    }

    /// Clears the cache if any asset has changed, which also frees unloaded assets.
    pub(super) fn refresh(&mut self, assets: &Assets) {
        let revision = assets.revision();
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.values.clear();
        }
    }
}
