//! Which rows each tilemap has spawned. Saves and snapshots hold the records.
//!
//! A record isn't kept in the field, because a game may overwrite that, and the rows must still be
//! found.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::Rows;
use crate::d2::tilemap::{Map, Tilemap};

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[mangle(leaf)]
#[serde(default)]
pub(in crate::d2::tilemap) struct SpawnedMapObjects {
    pub(super) records: Vec<Record>,
}

impl SpawnedMapObjects {
    pub(super) fn of<'a>(rows: &'a mut Rows) -> &'a mut Self {
        rows.extra_of_mut().expect("the plugin lists it")
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Record {
    /// The tilemap's row, or the default handle if a load brought back the saved rows of a transient
    /// row that is gone.
    pub(super) holder: AnyHandle,
    pub(super) asset: Option<Asset<Map>>,
    pub(super) level: Option<Arc<str>>,
    pub(super) rows: Arc<[AnyHandle]>,
    /// The id of each row's object.
    pub(super) ids: Arc<[u32]>,
    /// Whether any version of the map has been spawned.
    pub(super) has_spawned: bool,
    /// Whether any of the rows has a tilemap of its own.
    pub(super) has_tilemaps: bool,
    #[serde(skip)]
    pub(super) error: Option<Arc<str>>,
    /// Set by a load if the holder is transient. A game may then make its holder or the holder's
    /// field again, and the new one adopts the record.
    #[serde(skip)]
    pub(super) is_resumed: bool,
    #[serde(skip)]
    pub(super) lacks_transient_rows: bool,
    /// Whether this frame has found the holder's tilemap.
    #[serde(skip)]
    pub(super) is_seen: bool,
}

impl Record {
    pub(super) fn new(holder: AnyHandle, tilemap: &Tilemap) -> Self {
        let (asset, level) = (tilemap.asset().cloned(), tilemap.level().map(Arc::from));
        Self { holder, asset, level, is_seen: true, ..Self::default() }
    }

    pub(super) fn source(&self) -> (Option<&Asset<Map>>, Option<&str>) {
        (self.asset.as_ref(), self.level.as_deref())
    }

    pub(super) fn is_of(&self, tilemap: &Tilemap) -> bool {
        self.source() == (tilemap.asset(), tilemap.level())
    }

    pub(super) fn is_vacant(&self) -> bool {
        self.holder == AnyHandle::default()
    }

    /// Gives the field what a game may ask of it.
    pub(super) fn tell(&self, tilemap: &mut Tilemap) {
        tilemap.spawning.rows = Some(self.rows.clone());
        tilemap.spawning.error.clone_from(&self.error);
    }

    /// Backwards, so that few rows have to move into the gaps.
    pub(super) fn drop_rows(&self, rows: &mut Rows) {
        self.rows.iter().rev().for_each(|&row| _ = rows.drop_deferred(row));
    }
}

/// A transient row of another registry loads as the default handle.
pub(super) fn is_saved(row: AnyHandle, rows: &Rows) -> bool {
    row != AnyHandle::default() && !rows.is_transient(row)
}

/// A load drops no saved row, so any that hang from these rows lose their parent first.
pub(super) fn drop_transient_rows(rows: &mut Rows, record: &Record) {
    let mut stack = Vec::from_iter(record.rows.iter().copied().filter(|&it| rows.is_transient(it)));
    while let Some(row) = stack.pop() {
        if !rows.is_transient(row) {
            rows.remove_parent(row);
        } else if rows.drop_deferred(row) {
            stack.extend(rows.children(row));
        }
    }
}
