//! Where a tilemap's map comes from: code, or a file with edits on top.

use std::collections::BTreeSet;
use std::sync::Arc;

use mangle_assets::{Asset, Assets};

use crate::d2::tilemap::Map;
use crate::d2::tilemap::edits::{Edit, apply, diff};

#[derive(Clone, Debug, Default)]
pub(in crate::d2::tilemap) struct MapSource {
    pub(super) asset: Option<Asset<Map>>,
    /// The name of the one level or world of the asset that is shown.
    pub(super) level: Option<Arc<str>>,
    /// The latest version of the asset that was seen. It is not saved.
    pub(super) whole_file: Option<Arc<Map>>,
    /// The part of `whole_file` that `level` names, when it last had one.
    pub(super) file: Option<Arc<Map>>,
    /// Whether the asset was inserted from code. A later run may lack it, so saves copy the map.
    pub(super) is_generated: bool,
    /// The map that is shown.
    pub(super) map: Option<Arc<Map>>,
    /// The edits that turned `file` into `map`. `None` if `map` is made in code or is a full copy.
    pub(super) edits: Option<Arc<[Edit]>>,
    /// Whether `map` was borrowed mutably since `edits` was computed, which makes `edits` stale.
    pub(super) is_dirty: bool,
    /// The message that explains why some of `edits` couldn't be applied.
    pub(super) unapplied: Option<Arc<str>>,
}

impl MapSource {
    /// A source that holds a whole map, and no edits.
    pub(super) fn full(asset: Option<Asset<Map>>, map: Arc<Map>) -> Self {
        Self { asset, map: Some(map), ..Self::default() }
    }

    pub(super) fn edited(asset: Asset<Map>, edits: Arc<[Edit]>) -> Self {
        Self { asset: Some(asset), edits: Some(edits), ..Self::default() }
    }

    /// The up-to-date edits, or `None` if the map must be stored in full.
    pub(super) fn edits(&self) -> Option<Arc<[Edit]>> {
        match (&self.file, &self.map) {
            (Some(file), Some(map)) if self.is_dirty => {
                diff(file, map, self.edits.as_deref().unwrap_or_default()).map(Arc::from)
            }
            _ => self.edits.clone(),
        }
    }

    /// The part of a file that is to be shown, or `None` if the file lacks the level.
    pub(in crate::d2::tilemap) fn part_of(&self, file: &Arc<Map>) -> Option<Arc<Map>> {
        self.level
            .as_ref()
            .map_or_else(|| Some(file.clone()), |name| file.level(name).map(Arc::new))
    }

    /// Switches to a new version of the file. Returns whether the shown map was rebuilt from it.
    pub(super) fn sync_with_file(&mut self, whole: Arc<Map>, assets: &Assets) -> bool {
        whole.share_embedded_images(assets);
        self.whole_file = Some(whole.clone());
        let Some(file) = self.part_of(&whole) else {
            self.unapplied = self.level.as_ref().map(|name| no_such_level(&whole, name).into());
            return false;
        };
        self.is_generated = self.asset.as_ref().is_some_and(|asset| assets.is_inserted(asset));
        (self.edits, self.is_dirty, self.unapplied) = (self.edits(), false, None);
        if self.edits.is_some() {
            let (map, unapplied) = self.apply_edits(&file);
            (self.map, self.unapplied) = (Some(map), unapplied);
        }
        self.file = Some(file);
        self.edits.is_some()
    }

    /// Applies the edits to a version of the file. Also returns a message if some didn't apply.
    pub(in crate::d2::tilemap) fn apply_edits(
        &self,
        file: &Arc<Map>,
    ) -> (Arc<Map>, Option<Arc<str>>) {
        let Some(edits) = self.edits.as_ref().filter(|edits| !edits.is_empty()) else {
            return (file.clone(), None);
        };
        let (map, unapplied) = apply(file, edits);
        let missing: BTreeSet<_> = unapplied.iter().map(|(_, it)| it.to_string()).collect();
        let missing = Vec::from_iter(missing).join(", ");
        let why = format!("edits are kept but not shown, since the file lacks {missing}");
        (Arc::new(map), (!missing.is_empty()).then(|| why.into()))
    }
}

fn no_such_level(file: &Map, name: &str) -> String {
    const MOST_NAMES: usize = 32;
    let names = file.levels().iter().take(MOST_NAMES).map(|level| format!("`{}`", level.name));
    let more = if file.levels().len() > MOST_NAMES { " and more" } else { "" };
    match Vec::from_iter(names).join(", ").as_str() {
        "" => format!("there is no level `{name}`, nor any other"),
        names => format!("there is no level `{name}`; there are {names}{more}"),
    }
}

impl PartialEq for MapSource {
    fn eq(&self, other: &Self) -> bool {
        (&self.asset, &self.level) == (&other.asset, &other.level)
            && match (&self.map, &other.map) {
                (Some(mine), Some(theirs)) => Arc::ptr_eq(mine, theirs) || mine == theirs,
                (None, None) => self.edits == other.edits,
                _ => false,
            }
    }
}
