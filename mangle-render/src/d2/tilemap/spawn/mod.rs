//! Makes rows of the game's types from a map's objects, and keeps them as long as the map.
//!
//! The systems here only call a [`Spawner`], which only a tilemap that asks for spawning has. So a
//! game that never asks doesn't link the other modules.

mod collider;
mod fields;
mod properties;
mod records;
mod resume;
mod rows;
mod settle;

use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_core::{Restored, Restoring, log};

use self::records::{Record, SpawnedMapObjects};
use super::{Map, MapLoaded, MapObject, Tilemap};

type Rows<'a> = World<'a, SpawnPlugin>;

/// The tilemap's plugin lists the two systems that must follow its own.
#[derive(Schema)]
#[mangle(plugin, extra(SpawnedMapObjects, MapSpawner))]
#[mangle(systems(spawn_before_step, drop_objects, announce_map, interrupt_objects))]
pub(super) struct SpawnPlugin;

#[derive(Debug)]
struct Spawner {
    settle: fn(&mut Rows),
    resume: fn(&mut Rows, Vec<Record>),
}

static SPAWNER: Spawner = Spawner { settle: settle::settle, resume: resume::resume };

#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub(super) struct MapSpawner {
    /// Kept from the first tilemap that had it, since rows must go after their tilemap has gone.
    spawner: Option<&'static Spawner>,
    /// The records as they were just before a load.
    interrupted: Vec<Record>,
}

/// What a [`Tilemap`] keeps for spawning. A save holds only whether it is on.
#[derive(Clone, Debug, Default)]
pub(super) struct Spawning {
    spawner: Option<&'static Spawner>,
    /// The event that waits for the rows.
    news: Option<MapLoaded>,
    /// Whether `respawn` was called.
    restarts: bool,
    /// The index at which the row's record was last found.
    slot: usize,
    /// These two are shared with the record.
    rows: Option<Arc<[AnyHandle]>>,
    error: Option<Arc<str>>,
    /// The classes whose rows have a sprite, once they are known.
    undrawn: Option<Arc<[String]>>,
}

impl Spawning {
    pub(super) fn new(is_on: bool) -> Self {
        Self { spawner: is_on.then_some(&SPAWNER), ..Self::default() }
    }

    /// Returns the event if it needn't wait for rows.
    pub(super) fn hold_back(&mut self, loaded: MapLoaded, is_in_row: bool) -> Option<MapLoaded> {
        if !is_in_row && self.spawner.take().is_some() {
            log::warn!("a `Tilemap` is in a part and not in a row, so it spawns no objects");
        }
        if self.spawner.is_none() {
            return Some(loaded);
        }
        self.news = Some(loaded);
        None
    }

    /// Whether an object's tile is left to the object's row.
    pub(super) fn hides(&self, map: &Map, object: &MapObject) -> bool {
        self.spawner.is_some() && {
            let class = class_of(map, object);
            let is_listed = |classes: &Arc<[String]>| classes.iter().any(|it| it == class);
            !class.is_empty() && self.undrawn.as_ref().is_none_or(is_listed)
        }
    }
}

/// An object's class, or else its tile's.
fn class_of<'a>(map: &'a Map, object: &'a MapObject) -> &'a str {
    let tile = object.tile.filter(|_| object.class.is_empty()).and_then(|tile| map.info(tile));
    tile.map_or(&object.class, |tile| &tile.class)
}

impl Tilemap {
    /// Makes a row for each object whose class is the name of one of the game's types. The object's
    /// place, shape and tile fill the fields that suit them, and its properties set fields by name.
    /// It needs the `scene` feature.
    ///
    /// The next frame or fixed step waits for the file, and the rows exist when this tilemap's row
    /// hears [`MapLoaded`]. They go when that row is dropped or gets another map, and are made
    /// again when the file changes.
    ///
    /// ```
    /// use mangle_core::prelude::*;
    /// use mangle_render::{MapObject, ObjectShape, Property, prelude::*};
    ///
    /// #[data] struct Level { transform: Transform2d, tilemap: Tilemap }
    /// #[data] struct Coin { transform: Transform2d, worth: u32 }
    /// #[derive(Schema)] #[mangle(types(Level, Coin), plugins(RenderPlugin))] struct Game;
    ///
    /// let mut coin = MapObject::new(ObjectShape::Point, vec2(40.0, -20.0));
    /// coin.class = "Coin".into();
    /// coin.properties.set("worth", Property::Int(5));
    /// let mut map = Map::new(vec2(16.0, 16.0));
    /// map.add_layer("things").objects.push(coin);
    ///
    /// let mut registry = Registry::<Game>::default();
    /// let tilemap = Tilemap::new(map).with_spawning();
    /// let level = registry.add(Level { transform: Transform2d::IDENTITY, tilemap });
    /// registry.process(0.0)?;
    /// assert!(registry.iter::<&u32>().eq(&[5]));
    /// registry.remove(level);
    /// assert!(registry.is_empty::<Coin>());
    /// # Ok::<(), mangle_core::Error>(())
    /// ```
    #[must_use]
    pub fn with_spawning(self) -> Self {
        Self { spawning: Spawning::new(true), ..self }
    }

    /// Whether [spawning](Self::with_spawning) is on.
    pub fn spawns_objects(&self) -> bool {
        self.spawning.spawner.is_some()
    }

    /// The rows that were made from the map's objects. The game may have dropped some since.
    pub fn spawned(&self) -> &[AnyHandle] {
        self.spawning.rows.as_deref().unwrap_or_default()
    }

    /// Why the map's objects couldn't be spawned, even if the rows of an earlier version remain.
    pub fn spawn_error(&self) -> Option<&str> {
        self.spawning.error.as_deref()
    }

    /// Replaces the [spawned](Self::with_spawning) rows with fresh ones when the next frame or
    /// fixed step starts. The row hears [`MapLoaded`] again, and edits to the map stay.
    pub fn respawn(&mut self) {
        (self.announced_to, self.spawning.restarts) = (None, true);
    }
}

fn map_spawner<'a>(rows: &'a mut Rows) -> &'a mut MapSpawner {
    rows.extra_of_mut().expect("the plugin lists it")
}

fn spawner(rows: &mut Rows) -> Option<&'static Spawner> {
    let known = map_spawner(rows).spawner;
    let found = known.or_else(|| rows.iter::<&Tilemap>().find_map(|it| it.spawning.spawner));
    map_spawner(rows).spawner = found;
    found
}

#[system(stage = First)]
pub(super) fn spawn_objects(mut world: World<SpawnPlugin>) {
    if let Some(spawner) = spawner(&mut world) {
        (spawner.settle)(&mut world);
    }
}

/// A map that one fixed step adds has its rows in the next, at any frame rate.
#[system(stage = PreFixedUpdate)]
fn spawn_before_step(world: World<SpawnPlugin>) {
    spawn_objects(world);
}

/// The rows aren't the map's children, since physics costs more for a child.
#[system(optional)]
fn drop_objects<R: Schema>(
    #[event] _: &Dropped,
    _: &Tilemap,
    #[extra] all: &mut SpawnedMapObjects,
    mut cx: Context<R>,
) {
    let is_held = |record: &Record| record.holder == cx.handle() && !record.is_resumed;
    if let Some(index) = all.records.iter().position(is_held) {
        all.records.swap_remove(index).rows.iter().rev().for_each(|&row| _ = cx.drop_deferred(row));
    }
}

/// Posted to a new row. A post to such a row waits for the flush, and so for all the other new rows.
struct ObjectsSpawned {
    holder: AnyHandle,
    loaded: MapLoaded,
}

#[system]
fn announce_map(#[event] spawned: &ObjectsSpawned, mut cx: Context<SpawnPlugin>) {
    cx.post_to(spawned.holder, spawned.loaded.clone());
}

#[system]
fn interrupt_objects(
    #[event] _: &Restoring,
    #[extra] all: &SpawnedMapObjects,
    #[extra] spawner: &mut MapSpawner,
) {
    spawner.interrupted.clone_from(&all.records);
}

#[system]
pub(super) fn resume_objects(#[event] _: &Restored, mut world: World<SpawnPlugin>) {
    let before = std::mem::take(&mut map_spawner(&mut world).interrupted);
    // With no tilemap that spawns, any record is that of a transient row which is yet to be added.
    for record in &mut SpawnedMapObjects::of(&mut world).records {
        (record.is_resumed, record.lacks_transient_rows) = (true, true);
    }
    if let Some(spawner) = spawner(&mut world) {
        (spawner.resume)(&mut world, before);
    }
}
