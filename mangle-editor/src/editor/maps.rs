//! Keeps the rows that maps have spawned as the maps' files give them.

use std::collections::HashMap;

use mangle_core::prelude::*;
use mangle_render::{Placement2d, Tilemap, Transform2d};

use super::Editor;

/// Where each map that spawns was last seen while editing.
pub(super) type MapPlaces = HashMap<AnyHandle, Placement2d>;

impl Editor<'_> {
    /// Spawned rows aren't their map's children, so they don't follow it by themselves.
    pub(super) fn respawn_moved_maps(&mut self) {
        if !self.is_in_schema::<Tilemap>() {
            return;
        }
        let before = std::mem::take(&mut self.state.map_places);
        self.state.map_places = self.world(|world| {
            let maps = world.iter::<(&Tilemap, &Transform2d, AnyHandle, Root)>();
            let maps = maps.filter(|(tilemap, ..)| tilemap.spawns_objects());
            let places = MapPlaces::from_iter(maps.map(|(_, at, row, _)| (row, at.world())));
            for (row, place) in &places {
                if before.get(row).is_some_and(|old| old != place) {
                    world.find::<&mut Tilemap>(*row).into_iter().for_each(Tilemap::respawn);
                }
            }
            places
        });
    }

    /// A restore leaves transient rows as the play has left them, and without one all rows are so.
    pub(super) fn respawn_stale_maps(&mut self, has_restored: bool) {
        self.world(|world| {
            let is_stale = |&(tilemap, row, _): &(&Tilemap, AnyHandle, Root)| {
                let mut rows = tilemap.spawned().iter().chain([&row]);
                tilemap.spawns_objects()
                    && (!has_restored || rows.any(|&it| world.is_transient(it)))
            };
            let maps = world.iter::<(&Tilemap, AnyHandle, Root)>();
            for row in Vec::from_iter(maps.filter(is_stale).map(|(_, row, _)| row)) {
                world.find::<&mut Tilemap>(row).into_iter().for_each(Tilemap::respawn);
            }
        });
    }
}
