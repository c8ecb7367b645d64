//! Where a tilemap's map comes from: code, or a file and the edits that lie over it.

use std::collections::BTreeSet;
use std::sync::Arc;

use mangle_assets::{Asset, Assets};

use crate::d2::tilemap::Map;
use crate::d2::tilemap::edits::{Edit, apply, diff};

const IS_A_COPY: &str = "a whole copy of the map is shown, and not the changes to its file";

#[derive(Clone, Debug, Default)]
pub(super) struct MapSource {
    pub(super) asset: Option<Asset<Map>>,
    /// The asset's value, as last seen. A save leaves it out.
    pub(super) file: Option<Arc<Map>>,
    /// Whether that value was made in code. A later run may lack it, so a save can't rely on it.
    pub(super) is_generated: bool,
    /// What is shown.
    pub(super) map: Option<Arc<Map>>,
    /// What made `map` of `file`. `None` if `map` is made in code, or is a whole copy.
    edits: Option<Arc<[Edit]>>,
    /// Whether `map` has been lent since, so that `edits` may be out of date.
    is_changed: bool,
    /// Why some of `edits` don't show.
    unplaced: Option<Arc<str>>,
}

impl MapSource {
    pub(super) fn whole(asset: Option<Asset<Map>>, map: Arc<Map>) -> Self {
        Self { asset, map: Some(map), ..Self::default() }
    }

    pub(super) fn edited(asset: Asset<Map>, edits: Arc<[Edit]>) -> Self {
        Self { asset: Some(asset), edits: Some(edits), ..Self::default() }
    }

    pub(super) fn map_mut(&mut self) -> Option<&mut Map> {
        self.is_changed |= self.map.is_some();
        self.map.as_mut().map(Arc::make_mut)
    }

    /// All that has been done to the file's map, or `None` if the map must be kept whole.
    pub(super) fn edits(&self) -> Option<Arc<[Edit]>> {
        match (&self.file, &self.map) {
            (Some(file), Some(map)) if self.is_changed => {
                diff(file, map, self.edits.as_deref().unwrap_or_default()).map(Arc::from)
            }
            _ => self.edits.clone(),
        }
    }

    /// Takes a new version of the file. Returns whether that shows.
    pub(super) fn follow(&mut self, file: Arc<Map>, assets: &Assets) -> bool {
        self.is_generated = self.asset.as_ref().is_some_and(|asset| assets.is_inserted(asset));
        (self.edits, self.is_changed, self.unplaced) = (self.edits(), false, None);
        if self.edits.is_some() {
            let (map, unplaced) = self.over(&file);
            (self.map, self.unplaced) = (Some(map), unplaced);
        }
        self.file = Some(file);
        self.edits.is_some()
    }

    /// The map that its edits make of a version of the file, and why some of them don't show.
    pub(super) fn over(&self, file: &Arc<Map>) -> (Arc<Map>, Option<Arc<str>>) {
        let Some(edits) = self.edits.as_ref().filter(|edits| !edits.is_empty()) else {
            return (file.clone(), None);
        };
        let (map, unplaced) = apply(file, edits);
        let lacking: BTreeSet<_> = unplaced.into_iter().map(|it| it.lacking).collect();
        let lacking = Vec::from_iter(lacking).join(", ");
        let why = format!("edits are kept but not shown, since the file lacks {lacking}");
        (Arc::new(map), (!lacking.is_empty()).then(|| why.into()))
    }

    pub(super) fn revert(&mut self) {
        if let Some(asset) = self.asset.clone() {
            let (file, map) = (self.file.clone(), self.file.clone());
            *self = Self {
                file,
                map,
                is_generated: self.is_generated,
                ..Self::edited(asset, Arc::default())
            };
        }
    }

    pub(super) fn conflict(&self) -> Option<&str> {
        let is_copy =
            self.asset.is_some() && self.edits.is_none() && !self.is_changed && !self.is_generated;
        if is_copy { Some(IS_A_COPY) } else { self.unplaced.as_deref() }
    }
}

impl PartialEq for MapSource {
    fn eq(&self, other: &Self) -> bool {
        self.asset == other.asset
            && match (&self.map, &other.map) {
                (Some(mine), Some(theirs)) => Arc::ptr_eq(mine, theirs) || mine == theirs,
                (None, None) => self.edits == other.edits,
                _ => false,
            }
    }
}
