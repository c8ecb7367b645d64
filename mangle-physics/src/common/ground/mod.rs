//! The colliders of maps. The renderer makes each map a tree of convex pieces.
//!
//! Queries read the trees. rapier gets only the pieces that are near something, so that the size of a
//! map costs nothing in a step, a snapshot or a save.

mod laying;
mod queries;
mod tile;
mod watching;

use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_transform::ground::{Ground, GroundConnected, GroundLink, GroundSource};

use self::laying::Laying;
pub(super) use self::queries::map_outlines;
use super::physics::{lend, physics};
use super::simulation::Simulation;
use super::sync_colliders::Attached;

#[derive(Clone, Default)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Grounds {
    /// The maps that collide, by the numbers of their records.
    #[cfg_attr(feature = "scene", serde(skip))]
    maps: Vec<(usize, Arc<Ground>)>,
    /// The rows that have been told that their own colliders replace the map's.
    #[cfg_attr(feature = "scene", serde(skip))]
    warned: Vec<AnyHandle>,
    laying: Laying,
}

#[derive(Schema)]
#[mangle(extra(GroundLink), systems(find_maps_for_queries, find_restored_maps))]
pub(super) struct GroundPlugin;

fn source<R: Schema>(world: &World<R>) -> Option<GroundSource> {
    world.extra_of::<GroundLink>()?.0
}

/// So that a step's queries depend only on the rows, and are the same after a load.
#[system(stage = PreFixedUpdate)]
fn find_maps_for_queries<R: Schema>(mut world: World<R>) {
    if source(&world).is_some() && physics(&mut world).simulation.is_some() {
        super::resume::resume(&mut world);
        lend(&mut world, find_maps);
    }
}

#[system]
fn find_restored_maps<R: Schema>(#[event] _: &GroundConnected, mut world: World<R>) {
    lend(&mut world, find_maps);
}

/// Gets the tree of each map that is beside a body. Waits for a map that is still loading, since
/// bodies would fall through it.
pub(super) fn find_maps<R: Schema>(world: &mut World<R>, simulation: &mut Simulation) {
    let Some(source) = source(world) else { return };
    simulation.grounds.maps.clear();
    simulation.grounds.warned.retain(|&row| world.contains(row));
    for (row, is_asked_for) in (source.rows)(&world.as_plugin()) {
        let Some(number) = simulation.find(row) else { continue };
        let (record, motion) = (&simulation.records[number], &simulation.motions[number]);
        let is_solid = |it: &Attached| !it.collider.sensor;
        let is_replaced =
            !is_asked_for && record.collider.iter().chain(&record.parts).any(is_solid);
        let is_skipped = is_replaced && simulation.grounds.warned.contains(&row);
        if motion.kind.is_none() || motion.is_gone || is_skipped {
            continue;
        }
        (source.wait)(world.as_plugin(), row);
        match (source.ground)(&world.as_plugin(), row) {
            Some(_) if is_replaced => {
                simulation.grounds.warned.push(row);
                let warning = "it has solid colliders of its own, so its map adds none. Set the \
                    tilemap's `collides` to have both, or to silence this";
                simulation.warn(row, warning.into());
            }
            ground => simulation.grounds.maps.extend(ground.map(|ground| (number, ground))),
        }
    }
    simulation.grounds.maps.sort_unstable_by_key(|it| it.0);
}
