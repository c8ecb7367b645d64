//! Spawns, replaces and drops rows until each tilemap has those of its map.

use std::sync::Arc;

use mangle_assets::Assets;
use mangle_core::log;
use mangle_core::prelude::*;
use mangle_transform::{Hierarchy, Placement2d, Transform2d};

use super::records::{Record, SpawnedMapObjects, drop_transient_rows, is_saved};
use super::rows::{Site, classes_with_sprites, spawn};
use super::{ObjectsSpawned, Rows};
use crate::d2::tilemap::{MapLoaded, Tilemap};

pub(super) fn settle(rows: &mut Rows) {
    let mut records = std::mem::take(&mut SpawnedMapObjects::of(rows).records);
    let mut unsettled = Vec::new();
    rows.each::<(&mut Tilemap, AnyHandle, Root)>(|(tilemap, holder, _)| {
        if !tilemap.spawns_objects() {
            return;
        }
        let record = find(&records, holder, tilemap).map(|index| &mut records[index]);
        let is_settled = record.is_some_and(|record| {
            record.is_seen = true;
            record.tell(tilemap);
            record.is_of(tilemap) && !record.is_resumed && !record.lacks_transient_rows
        });
        let has_news = tilemap.announced_to != Some(holder) || tilemap.spawning.news.is_some();
        if !is_settled || has_news || tilemap.spawning.undrawn.is_none() {
            unsettled.push(holder);
        }
    });
    unsettled.into_iter().for_each(|holder| _ = settle_holder(rows, &mut records, holder));
    records.retain_mut(|record| {
        let waits = record.is_vacant() && record.rows.iter().any(|&row| rows.contains(row));
        let stays = std::mem::take(&mut record.is_seen) || waits;
        if !stays {
            record.drop_rows(rows);
        }
        stays
    });
    SpawnedMapObjects::of(rows).records = records;
}

fn find(records: &[Record], holder: AnyHandle, tilemap: &mut Tilemap) -> Option<usize> {
    let slot = &mut tilemap.spawning.slot;
    if records.get(*slot).is_none_or(|record| record.holder != holder) {
        *slot = records.iter().position(|record| record.holder == holder)?;
    }
    Some(*slot)
}

fn settle_holder(rows: &mut Rows, records: &mut Vec<Record>, holder: AnyHandle) -> Option<()> {
    let (is_transient, is_dropping) = (rows.is_transient(holder), rows.is_dropping(holder));
    let assets = rows.extra_of::<Assets>()?.clone();
    let tilemap = rows.find::<&mut Tilemap>(holder).filter(|_| !is_dropping)?;
    if tilemap.announced_to != Some(holder) {
        load_now(tilemap, holder, &assets);
    }
    let (news, restarts) = (tilemap.spawning.news.take(), tilemap.spawning.restarts);
    let is_ready = tilemap.announced_to == Some(holder) && tilemap.map().is_some();
    let is_new = !is_ready || news.as_ref().is_some_and(|news| !news.is_reload);
    let is_reload = news.as_ref().is_some_and(|news| news.is_reload);
    (tilemap.spawning.rows, tilemap.spawning.error, tilemap.spawning.restarts) = Default::default();

    let adoptable = |it: &Record| is_transient && it.is_resumed && !it.is_seen && it.is_of(tilemap);
    let adoptable = records.iter().position(adoptable);
    let mut index = find(records, holder, tilemap).or(adoptable);
    // A saved tilemap whose file is missing is announced, but has no map. Its rows stay.
    let is_lost = tilemap.announced_to == Some(holder) && !is_ready;
    let is_stale =
        |it: &Record| !it.is_of(tilemap) || restarts || is_new && !is_lost && !it.is_resumed;
    let stale = index.take_if(|index| is_stale(&records[*index]));
    let (new, source) = (Record::new(holder, tilemap), tilemap.shared_map().cloned());
    let knows_classes = tilemap.spawning.undrawn.is_some() && news.is_none() && index.is_some();
    if let Some(stale) = stale {
        records.swap_remove(stale).drop_rows(rows);
    }
    if let Some(record) = index.map(|index| &mut records[index]) {
        if record.holder != holder {
            drop_transient_rows(rows, record);
            record.lacks_transient_rows = true;
        }
        (record.holder, record.is_seen) = (holder, true);
        record.is_resumed &= !is_ready;
    }
    let map = source.filter(|_| is_ready)?;

    let spawns = index.is_none() || is_reload;
    let is_endless = spawns && is_inside_itself(records, &new);
    let record = match index {
        Some(index) => &mut records[index],
        None => records.push_mut(new),
    };
    if is_endless {
        let name = record.asset.as_ref().map_or("the map", |asset| asset.path());
        fail(record, format!("{name}: one of the map's objects spawns the same map again"));
    } else if spawns || record.lacks_transient_rows {
        fill(rows, record, spawns);
    }
    let undrawn = (!knows_classes).then(|| classes_with_sprites(rows, &map));
    let tilemap = rows.find::<&mut Tilemap>(holder)?;
    record.tell(tilemap);
    tilemap.spawning.undrawn = undrawn.or(tilemap.spawning.undrawn.take());
    match (news, record.rows.iter().rfind(|&&row| rows.is_appending(row))) {
        (Some(loaded), Some(&last)) => rows.post_to(last, ObjectsSpawned { holder, loaded }),
        (Some(loaded), None) => rows.post_to(holder, loaded),
        (None, _) => {}
    }
    Some(())
}

/// Waits for a new tilemap's file, so that no step of the game depends on how long a load takes.
fn load_now(tilemap: &mut Tilemap, holder: AnyHandle, assets: &Assets) {
    if tilemap.lacks_file() {
        tilemap.wait(assets);
    }
    if let Some(map) = tilemap.shared_map().cloned() {
        tilemap.announced_to = Some(holder);
        tilemap.spawning.news = Some(MapLoaded { map, is_reload: false });
    }
}

/// Whether a holder was spawned, through any number of maps, by the map that it asks for.
fn is_inside_itself(records: &[Record], new: &Record) -> bool {
    let outer = |inner: &Record| {
        records.iter().find(|outer| outer.has_tilemaps && outer.rows.contains(&inner.holder))
    };
    let outers = std::iter::successors(outer(new), |inner| outer(inner)).take(records.len());
    new.asset.is_some() && outers.into_iter().any(|outer| outer.source() == new.source())
}

/// Replaces all of a record's rows, or only makes the transient ones. A failure changes no row.
pub(super) fn fill(rows: &mut Rows, record: &mut Record, replaces: bool) -> Option<()> {
    let tilemap = rows.peek::<&Tilemap>(record.holder)?;
    let (map, filter, color) = (tilemap.shared_map().cloned()?, tilemap.filter, tilemap.color);
    record.lacks_transient_rows = false;
    let all = record.ids.iter().copied().zip(record.rows.iter().copied());
    let kept = Vec::from_iter(all.filter(|&(_, row)| !replaces && is_saved(row, rows)));
    if !replaces && kept.len() == record.rows.len() {
        return None;
    }
    let at = rows.placement_of::<Transform2d>(record.holder).unwrap_or(Placement2d::IDENTITY);
    let assets = rows.extra_of::<Assets>()?.clone();
    let name = record.asset.as_ref().map(|asset| asset.path());
    let site = Site { map: &map, name, at, filter, color, assets };
    match spawn(rows, &site, (!replaces).then_some(&kept)) {
        Ok(spawned) => {
            if replaces {
                record.drop_rows(rows);
                (record.has_spawned, record.has_tilemaps, record.error) = (true, false, None);
            }
            record.has_tilemaps |= spawned.has_tilemaps;
            let (ids, handles): (Vec<_>, Vec<_>) = kept.into_iter().chain(spawned.rows).unzip();
            (record.ids, record.rows) = (ids.into(), handles.into());
        }
        Err(message) => fail(record, message),
    }
    Some(())
}

fn fail(record: &mut Record, message: String) {
    log::error!("{message}");
    record.error = Some(Arc::from(message));
}
