//! How a tilemap is written in scenes and saves.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Map, Tilemap, is_same};
use crate::{Color, Filter};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tilemap", default, deny_unknown_fields)]
pub(super) struct Form {
    #[serde(skip_serializing_if = "Option::is_none")]
    asset: Option<Asset<Map>>,
    /// A map of its own, or the asset's once the game has changed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<Arc<Map>>,
    color: Color,
    filter: Filter,
    draws_objects: bool,
    draws_background: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    announced_to: Option<AnyHandle>,
    #[serde(skip_serializing_if = "crate::forms::is_default")]
    seconds: f64,
}

impl Default for Form {
    fn default() -> Self {
        Tilemap::of(None, None).into()
    }
}

impl From<Tilemap> for Form {
    fn from(tilemap: Tilemap) -> Self {
        let Tilemap { color, filter, draws_objects, draws_background, .. } = tilemap;
        let Tilemap { asset, original, map, announced_to, seconds, .. } = tilemap;
        let map = if is_same(&map, &original) { None } else { map };
        Self { asset, map, color, filter, draws_objects, draws_background, announced_to, seconds }
    }
}

impl From<Form> for Tilemap {
    fn from(form: Form) -> Self {
        let Form { color, filter, draws_objects, draws_background, announced_to, seconds, .. } =
            form;
        let plain = match (form.asset, form.map) {
            (None, None) => Self::default(),
            (asset, map) => Self::of(asset, map),
        };
        Self { color, filter, draws_objects, draws_background, announced_to, seconds, ..plain }
    }
}
