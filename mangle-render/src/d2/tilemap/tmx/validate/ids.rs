//! Tracks which tile ids exist, within a tileset and as global ids (gids) within a map.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::limits::MAX_TILESETS;
use super::rules::MAX_ID;
use crate::d2::tilemap::tmx::error::{Result, TmxError};

/// The ids that exist in one tileset.
#[derive(Default)]
pub(super) struct TileIds {
    pub(super) name: String,
    /// The number of tiles in the sheet, or 0 without a sheet.
    pub(super) sheet_count: i64,
    /// The ids of tiles that have their own image.
    pub(super) with_image: BTreeSet<i64>,
}

impl TileIds {
    pub(super) fn check(&self, id: i64) -> Result {
        let exists = id < self.sheet_count || self.with_image.contains(&id);
        exists.then_some(()).ok_or_else(|| TmxError::NoSuchTile { tileset: self.name.clone(), id })
    }
}

/// The tilesets that a file has listed so far, each with its `firstgid`.
#[derive(Default)]
pub(super) struct GidTable(Vec<(i64, Rc<TileIds>)>);

impl GidTable {
    pub(super) fn add(&mut self, first: i64, ids: Rc<TileIds>) -> Result {
        if self.0.len() as u64 == MAX_TILESETS {
            return Err(TmxError::OverLimit { limit: MAX_TILESETS, what: "tilesets" });
        }
        if self.0.last().is_some_and(|(before, _)| first < *before) {
            return Err(TmxError::TilesetOrder);
        }
        self.0.push((first, ids));
        Ok(())
    }

    /// Checks the gid of a cell or an object, ignoring its flip bits.
    pub(super) fn check(&self, bits: u32) -> Result {
        let number = i64::from(bits) & MAX_ID;
        match self.0[..self.0.partition_point(|(first, _)| *first <= number)].last() {
            _ if number == 0 => Ok(()),
            Some((first, ids)) => ids.check(number - first),
            None => Err(TmxError::NoSuchGid(number)),
        }
    }
}
