//! How a tilemap is written in scenes and saves.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Map, MapSource, Tilemap};
use crate::base::color::Color;
use crate::base::image::Filter;
use crate::d2::tilemap::edits::Edit;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tilemap", default, deny_unknown_fields)]
pub(super) struct Form {
    #[serde(skip_serializing_if = "Option::is_none")]
    asset: Option<Asset<Map>>,
    /// A map of its own, or a whole copy that is shown in place of the asset's.
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<Arc<Map>>,
    #[serde(skip_serializing_if = "<[Edit]>::is_empty")]
    edits: Arc<[Edit]>,
    color: Color,
    filter: Filter,
    draws_objects: bool,
    draws_background: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    announced_to: Option<AnyHandle>,
    #[serde(skip_serializing_if = "crate::base::serialization::is_default")]
    seconds: f64,
}

impl Default for Form {
    fn default() -> Self {
        Tilemap::of(MapSource::default()).into()
    }
}

impl From<Tilemap> for Form {
    fn from(tilemap: Tilemap) -> Self {
        let Tilemap { color, filter, draws_objects, draws_background, .. } = tilemap;
        let Tilemap { source, announced_to, seconds, .. } = tilemap;
        let (map, edits) = match source.edits().filter(|it| it.is_empty() || !source.is_generated) {
            Some(edits) => (None, edits),
            None => (source.map, Arc::default()),
        };
        Self {
            asset: source.asset,
            map,
            edits,
            color,
            filter,
            draws_objects,
            draws_background,
            announced_to,
            seconds,
        }
    }
}

impl TryFrom<Form> for Tilemap {
    type Error = &'static str;

    fn try_from(form: Form) -> Result<Self, Self::Error> {
        let Form { color, filter, draws_objects, draws_background, announced_to, seconds, .. } =
            form;
        let source = match (form.asset, form.map) {
            (Some(asset), None) => MapSource::edited(asset, form.edits),
            _ if !form.edits.is_empty() => {
                return Err("a tilemap's `edits` need an `asset`, and no `map`");
            }
            (asset, Some(map)) => MapSource::whole(asset, map),
            (None, None) => Self::default().source,
        };
        Ok(Self { color, filter, draws_objects, draws_background, source, announced_to, seconds })
    }
}
