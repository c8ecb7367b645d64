//! Looks up each of 100,000 rows by its handle, in a shuffled order, and changes one field.

use mangle_core::prelude::*;

use super::and_peers;
use crate::parts::*;
use crate::{Engine, Workload};

const ROWS: usize = 100_000;

#[derive(Schema)]
#[mangle(types(Thing))]
struct Game;

pub(super) fn workload() -> Workload {
    let registry = || {
        let registry = registry_of::<Game, _>(things(ROWS).map(Thing::from));
        (shuffled(registry.handles::<Thing>()), registry)
    };
    let workload = Workload::new("random_access")
        .with(
            Engine::Mangle,
            registry,
            |(handles, registry)| {
                handles
                    .iter()
                    .for_each(|&handle| registry.get_mut(handle).unwrap().position.x += 1.0)
            },
            |(_, registry)| sum_positions(registry),
        )
        .with(
            Engine::Plain,
            || (shuffled(0..ROWS), Columns::of(things(ROWS))),
            |(rows, columns)| rows.iter().for_each(|&row| columns.positions[row].x += 1.0),
            |(_, columns)| columns.checksum(),
        );
    and_peers!(workload, add)
}

#[cfg(feature = "peers")]
mod peers {
    use bevy_ecs::change_detection::DetectChangesMut;
    use gecs::prelude::*;
    use shipyard::{Get, ViewMut};

    use super::super::peer_worlds::gecs_things::*;
    use super::super::peer_worlds::*;
    use super::ROWS;
    use crate::Workload;
    use crate::parts::{Position, shuffled, things};

    pub(super) fn add(workload: Workload) -> Workload {
        workload
            .with(
                GECS,
                || {
                    let world = gecs_world(things(ROWS));
                    (shuffled(world.gecs_thing.get_slice_entities().to_vec()), world)
                },
                |(entities, world)| {
                    for &entity in &*entities {
                        ecs_find!(world, entity, |position: &mut Position| position.x += 1.0)
                            .unwrap();
                    }
                },
                |(_, world)| gecs_sum(world),
            )
            .with(
                HECS,
                || {
                    let mut world = hecs::World::new();
                    (shuffled(world.spawn_batch(things(ROWS))), world)
                },
                |(entities, world)| {
                    let mut view = world.view_mut::<&mut Position>();
                    entities.iter().for_each(|&entity| view.get_mut(entity).unwrap().x += 1.0);
                },
                |(_, world)| hecs_sum(world),
            )
            .with(
                BEVY,
                || {
                    let mut world = bevy_ecs::world::World::new();
                    (shuffled(world.spawn_batch(things(ROWS))), with_query::<&mut Position>(world))
                },
                |(entities, (world, query))| {
                    let mut query = query.query_mut(world);
                    entities.iter().for_each(|&entity| {
                        query.get_mut(entity).unwrap().bypass_change_detection().x += 1.0
                    });
                },
                |(_, (world, _))| bevy_sum(world),
            )
            .with(
                SHIPYARD,
                || {
                    let mut world = shipyard::World::new();
                    (shuffled(world.bulk_add_entity(things(ROWS))), world)
                },
                |(entities, world)| {
                    let mut positions = world.borrow::<ViewMut<Position>>().unwrap();
                    entities
                        .iter()
                        .for_each(|&entity| (&mut positions).get(entity).unwrap().x += 1.0);
                },
                |(_, world)| shipyard_sum(world),
            )
    }
}
