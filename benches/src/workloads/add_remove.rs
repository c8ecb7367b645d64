//! A state is switched off and on again in each of 10,000 rows, by handle. In Mangle the state is
//! an `Option` field, and the peers remove and add a component.

use mangle_core::prelude::*;

use super::and_peers;
use crate::parts::*;
use crate::{Engine, Workload};

const ROWS: usize = 10_000;

#[derive(Alias, Clone, Copy)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component, shipyard::Component))]
#[cfg_attr(feature = "peers", component(storage = "SparseSet"))]
struct Stunned(f32);

#[derive(Mangle)]
struct Creature {
    position: Position,
    stunned: Option<Stunned>,
}

#[derive(Schema)]
#[mangle(types(Creature))]
struct Game;

fn positions() -> impl Iterator<Item = (Position,)> {
    things(ROWS).map(|(_, position, ..)| (position,))
}

/// A world, the handles of its rows, and how to set the state of one.
fn switching<World: 'static, Id: Copy + 'static>(
    workload: Workload,
    engine: Engine,
    build: impl Fn() -> (Vec<Id>, World) + 'static,
    set: impl Fn(&mut World, &[Id], Option<Stunned>) + Copy + 'static,
    checksum: fn(&mut World) -> u64,
) -> Workload {
    let frame = move |(rows, world): &mut (Vec<Id>, World)| {
        set(world, rows, None);
        set(std::hint::black_box(world), rows, Some(Stunned(step())));
    };
    workload.with(engine, build, frame, move |(_, world)| checksum(world))
}

pub(super) fn workload() -> Workload {
    let registry = || {
        let rows = positions().map(|(position,)| Creature { position, stunned: None });
        let registry = registry_of::<Game, _>(rows);
        (registry.handles::<Creature>().collect(), registry)
    };
    let workload = switching(
        Workload::new("add_remove"),
        Engine::Mangle,
        registry,
        |registry, rows, state| {
            rows.iter().for_each(|&row| *registry.get_mut(row).unwrap().stunned = state)
        },
        |registry| sum(registry.iter::<&Stunned>().copied()),
    );
    let workload = switching(
        workload,
        Engine::Plain,
        || ((0..ROWS).collect(), vec![None; ROWS]),
        |states, rows, state| rows.iter().for_each(|&row| states[row] = state),
        |states| sum(states.iter().flatten().map(|state| state.0)),
    );
    and_peers!(workload, add)
}

/// gecs can't add or remove components.
#[cfg(feature = "peers")]
mod peers {
    use shipyard::{AddComponent, IntoIter, Remove, View, ViewMut};

    use super::super::peer_worlds::*;
    use super::{Stunned, positions, switching};
    use crate::Workload;
    use crate::parts::sum;

    pub(super) fn add(workload: Workload) -> Workload {
        let workload = switching(
            workload,
            HECS,
            || {
                let mut world = hecs::World::new();
                (world.spawn_batch(positions()).collect(), world)
            },
            |world, rows, state| match state {
                Some(state) => rows.iter().for_each(|&row| world.insert_one(row, state).unwrap()),
                None => rows.iter().for_each(|&row| _ = world.remove_one::<Stunned>(row)),
            },
            |world| sum(world.query_mut::<&Stunned>().into_iter().map(|state| state.0)),
        );
        let workload = switching(
            workload,
            BEVY,
            || {
                let mut world = bevy_ecs::world::World::new();
                (world.spawn_batch(positions()).collect(), world)
            },
            |world, rows, state| match state {
                Some(state) => world.insert_batch(rows.iter().map(|&row| (row, state))),
                None => rows.iter().for_each(|&row| _ = world.entity_mut(row).remove::<Stunned>()),
            },
            |world| sum(world.query::<&Stunned>().iter(world).map(|state| state.0)),
        );
        switching(
            workload,
            SHIPYARD,
            || {
                let mut world = shipyard::World::new();
                (world.bulk_add_entity(positions()).collect(), world)
            },
            |world, rows, state| {
                world.run(|mut states: ViewMut<Stunned>| match state {
                    Some(state) => {
                        rows.iter().for_each(|&row| states.add_component_unchecked(row, state))
                    }
                    None => rows.iter().for_each(|&row| _ = states.remove(row)),
                });
            },
            |world| world.run(|states: View<Stunned>| sum(states.iter().map(|state| state.0))),
        )
    }
}
