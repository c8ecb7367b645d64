//! A cache of assets by handle, which avoids taking the asset store's lock for each row.

use std::sync::Arc;

use mangle_assets::{Asset, AssetKind, AssetState, Assets};
use rustc_hash::FxHashMap;

use crate::canvas::image_cache::LoadState;

pub(super) struct AssetCache<T> {
    values: FxHashMap<u64, LoadState<Arc<T>>>,
    revision: u64,
}

impl<T> Default for AssetCache<T> {
    fn default() -> Self {
        Self { values: FxHashMap::default(), revision: 0 }
    }
}

impl<T: AssetKind> AssetCache<T> {
    /// Looks up an asset, and starts loading it if necessary.
    pub(super) fn get(&mut self, handle: &Asset<T>, assets: &Assets) -> LoadState<Arc<T>> {
        self.refresh(assets);
        let found = self.values.entry(handle.id()).or_insert_with(|| match assets.get(handle) {
            Some(value) => LoadState::Ready(value),
            None if matches!(assets.state(handle), AssetState::Failed(_)) => LoadState::Broken,
            None => LoadState::Loading,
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
