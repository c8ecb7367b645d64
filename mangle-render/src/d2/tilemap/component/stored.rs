//! The serialized form of a tilemap, for scenes and saves.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Map, MapSource, Tilemap};
use crate::base::{Color, Filter};
use crate::d2::tilemap::edits::Edit;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tilemap", default, deny_unknown_fields)]
pub(super) struct StoredTilemap {
    #[serde(skip_serializing_if = "Option::is_none")]
    asset: Option<Asset<Map>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<Arc<str>>,
    /// A map made in code, or a full copy that replaces the asset's map.
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<Arc<Map>>,
    #[serde(skip_serializing_if = "<[Edit]>::is_empty")]
    edits: Arc<[Edit]>,
    color: Color,
    filter: Filter,
    draws_objects: bool,
    draws_background: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    collides: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    announced_to: Option<AnyHandle>,
    #[serde(skip_serializing_if = "crate::base::serialization::is_default")]
    seconds: f64,
}

impl Default for StoredTilemap {
    fn default() -> Self {
        Tilemap::from_source(MapSource::default()).into()
    }
}

impl From<Tilemap> for StoredTilemap {
    fn from(tilemap: Tilemap) -> Self {
        let source = tilemap.source;
        let (map, edits) = match source.edits().filter(|it| it.is_empty() || !source.is_generated) {
            Some(edits) => (None, edits),
            None => (source.map, Arc::default()),
        };
        Self {
            asset: source.asset,
            level: source.level,
            map,
            edits,
            color: tilemap.color,
            filter: tilemap.filter,
            draws_objects: tilemap.draws_objects,
            draws_background: tilemap.draws_background,
            collides: tilemap.collides,
            announced_to: tilemap.announced_to,
            seconds: tilemap.seconds,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("a tilemap's `edits` need an `asset`, and no `map`")]
pub(super) struct StrayEdits;

impl TryFrom<StoredTilemap> for Tilemap {
    type Error = StrayEdits;

    fn try_from(stored: StoredTilemap) -> Result<Self, Self::Error> {
        let StoredTilemap { color, filter, draws_objects, draws_background, .. } = stored;
        let (announced_to, seconds) = (stored.announced_to, stored.seconds);
        let source = match (stored.asset, stored.map) {
            (Some(asset), None) => MapSource::edited(asset, stored.edits),
            _ if !stored.edits.is_empty() => return Err(StrayEdits),
            (asset, Some(map)) => MapSource::full(asset, map),
            (None, None) => Self::default().source,
        };
        let source = MapSource { level: stored.level, ..source };
        let (collides, ground) = (stored.collides, Default::default());
        Ok(Self {
            color,
            filter,
            draws_objects,
            draws_background,
            collides,
            ground,
            source,
            announced_to,
            seconds,
        })
    }
}
