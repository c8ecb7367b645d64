//! Carries spawned rows across a load or a restore, which replaces the records and the saved rows,
//! but no transient row, be that a tilemap's own or one of its objects.

use std::sync::Arc;

use mangle_assets::Assets;
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::Rows;
use super::records::{Record, SpawnedMapObjects, drop_transient_rows, is_saved};
use super::settle::fill;
use crate::d2::tilemap::Tilemap;

/// `before` has the records from before the load.
pub(super) fn resume(rows: &mut Rows, before: Vec<Record>) {
    let mut records = std::mem::take(&mut SpawnedMapObjects::of(rows).records);
    // A map that failed is tried again, since its file or the game may have been fixed.
    records.retain(|record| record.has_spawned);
    for record in &mut records {
        record.is_resumed = !is_saved(record.holder, rows);
        if record.is_resumed && !rows.contains(record.holder) {
            record.holder = AnyHandle::default();
        }
    }
    records.retain(|record| !record.is_vacant() || saved_rows(record, rows).next().is_some());

    let held = records.iter().enumerate().filter(|(_, record)| !record.is_vacant());
    let by_holder = FxHashMap::from_iter(held.map(|(index, record)| (record.holder, index)));
    for earlier in before {
        let stays = rows.is_transient(earlier.holder) && rows.contains(earlier.holder);
        let adoptable = |it: &Record| stays && it.is_vacant() && it.source() == earlier.source();
        let index = by_holder.get(&earlier.holder).copied();
        let restored =
            index.or_else(|| records.iter().position(adoptable)).map(|it| &mut records[it]);
        let has_saved_rows = |record: &Record| saved_rows(record, rows).next().is_some();
        match restored {
            Some(restored) if is_same_spawning(restored, &earlier, rows) => {
                *restored = Record { is_resumed: restored.is_resumed, ..earlier };
            }
            // No save has any part of these, so they stay as they are.
            Some(restored) if stays && !has_saved_rows(restored) && !has_saved_rows(&earlier) => {
                *restored = earlier;
            }
            None if stays && !has_saved_rows(&earlier) => records.push(earlier),
            restored => {
                restored.into_iter().for_each(|restored| restored.holder = earlier.holder);
                drop_transient_rows(rows, &earlier);
            }
        }
    }

    for record in records.iter_mut().filter(|record| !record.is_vacant()) {
        if record.is_resumed {
            show_saved_map(rows, record);
        }
        if record.lacks_transient_rows {
            fill(rows, record, false);
        }
        rows.find::<&mut Tilemap>(record.holder).into_iter().for_each(|it| record.tell(it));
    }
    SpawnedMapObjects::of(rows).records = records;
}

fn saved_rows(record: &Record, rows: &Rows) -> impl Iterator<Item = AnyHandle> {
    record.rows.iter().copied().filter(|&row| is_saved(row, rows))
}

/// Also true of another registry's spawning, if the two games began alike.
fn is_same_spawning(restored: &Record, earlier: &Record, rows: &Rows) -> bool {
    Arc::ptr_eq(&restored.rows, &earlier.rows) && !restored.rows.is_empty()
        || earlier.has_spawned
            && restored.source() == earlier.source()
            && saved_rows(restored, rows).eq(saved_rows(earlier, rows))
}

/// A transient tilemap isn't restored. If it showed another map, the restored rows would go.
fn show_saved_map(rows: &mut Rows, record: &Record) -> Option<()> {
    let (asset, assets) = (record.asset.clone()?, rows.extra_of::<Assets>()?.clone());
    let tilemap = rows.find::<&mut Tilemap>(record.holder).filter(|it| !record.is_of(it))?;
    let mut saved = Tilemap::from_asset(asset);
    if let Some(level) = &record.level {
        saved = saved.with_level(level);
    }
    (tilemap.source, tilemap.announced_to) = (saved.source, Some(record.holder));
    tilemap.spawning.undrawn = None;
    tilemap.reattach(&assets);
    Some(())
}
