//! Events over 10,000 rows: one that all hear, and one for each.

use std::hint::black_box;

use mangle_core::prelude::*;

use super::and_peers;
use crate::parts::*;
use crate::{Engine, Workload};

const ROWS: i32 = 10_000;

struct Damage(i32);

#[derive(Mangle)]
struct Creature(Health);

#[system]
fn hurt(#[event] damage: &Damage, health: &mut Health) {
    *health = health.wrapping_sub(damage.0);
}

#[derive(Schema)]
#[mangle(types(Creature), systems(hurt))]
struct Game;

fn damage() -> Damage {
    Damage(black_box(3))
}

fn registry() -> Registry<Game> {
    registry_of((0..ROWS).map(|health| Creature(Health(health))))
}

fn checksum(registry: &mut Registry<Game>) -> u64 {
    sum(registry.iter::<&Health>().copied())
}

#[inline(always)]
fn hurt_all(column: &mut impl AsMut<[i32]>) {
    let damage = damage();
    column.as_mut().iter_mut().for_each(|health| hurt(&damage, health));
}

pub(super) fn broadcast() -> Workload {
    let workload = Workload::new("broadcast")
        .mangle(registry, |registry| registry.emit(damage()).unwrap(), checksum)
        .by_hand(|| Vec::from_iter(0..ROWS), hurt_all, |column| sum(column.clone()));
    and_peers!(workload, add_broadcast)
}

pub(super) fn targeted() -> Workload {
    let with_handles = || {
        let registry = registry();
        (shuffled(registry.handles::<Creature>()), registry)
    };
    let workload = Workload::new("targeted")
        .with(
            Engine::Mangle,
            with_handles,
            |(handles, registry)| {
                handles.iter().for_each(|&handle| registry.emit_to(handle, damage()).unwrap())
            },
            |(_, registry)| checksum(registry),
        )
        .with(
            Engine::Plain,
            || (shuffled(0..ROWS as usize), Vec::from_iter(0..ROWS)),
            |(rows, column)| rows.iter().for_each(|&row| hurt(&damage(), &mut column[row])),
            |(_, column)| sum(column.clone()),
        );
    and_peers!(workload, add_targeted)
}

/// gecs and hecs have no events, so they call the receiver by hand.
#[cfg(feature = "peers")]
mod peers {
    use bevy_ecs::prelude::{DetectChangesMut, EntityEvent, Event, On, Query, World as BevyWorld};
    use gecs::prelude::*;

    use super::super::peer_worlds::*;
    use super::{Damage, ROWS, damage, hurt};
    use crate::Workload;
    use crate::parts::{Health, shuffled, sum};

    ecs_world! { ecs_archetype!(Creature, dyn, Health); }

    #[derive(Event)]
    struct ToAll(Damage);

    #[derive(EntityEvent)]
    struct ToOne {
        entity: bevy_ecs::entity::Entity,
        damage: Damage,
    }

    fn rows() -> impl Iterator<Item = (Health,)> {
        (0..ROWS).map(|health| (Health(health),))
    }

    fn gecs() -> (Vec<Entity<Creature>>, EcsWorld) {
        let mut world = EcsWorld::default();
        (shuffled(rows().map(|row| world.creature.create(row))), world)
    }

    fn gecs_sum((_, world): &mut (Vec<Entity<Creature>>, EcsWorld)) -> u64 {
        sum(world.creature.get_slice::<Health>().iter().map(|health| health.0))
    }

    fn bevy() -> (Vec<bevy_ecs::entity::Entity>, BevyWorld) {
        let mut world = BevyWorld::new();
        world.add_observer(|event: On<ToAll>, mut query: Query<&mut Health>| {
            for mut column in query.contiguous_iter_mut().unwrap() {
                column
                    .bypass_change_detection()
                    .iter_mut()
                    .for_each(|health| hurt(&event.0, health));
            }
        });
        world.add_observer(|event: On<ToOne>, mut query: Query<&mut Health>| {
            hurt(&event.damage, query.get_mut(event.entity).unwrap().bypass_change_detection());
        });
        (shuffled(world.spawn_batch(rows())), world)
    }

    fn bevy_sum((_, world): &mut (Vec<bevy_ecs::entity::Entity>, BevyWorld)) -> u64 {
        sum(world.query::<&Health>().iter(world).map(|health| health.0))
    }

    pub(super) fn add_broadcast(workload: Workload) -> Workload {
        workload
            .with(
                GECS,
                gecs,
                |(_, world)| {
                    let damage = damage();
                    ecs_iter!(world, |health: &mut Health| hurt(&damage, health));
                },
                gecs_sum,
            )
            .with(
                HECS,
                || hecs_world(rows()),
                |world| {
                    let damage = damage();
                    world
                        .query_mut::<&mut Health>()
                        .into_iter()
                        .for_each(|health| hurt(&damage, health));
                },
                |world| sum(world.query_mut::<&Health>().into_iter().map(|health| health.0)),
            )
            .with(BEVY, bevy, |(_, world)| world.trigger(ToAll(damage())), bevy_sum)
    }

    pub(super) fn add_targeted(workload: Workload) -> Workload {
        workload
            .with(
                GECS,
                gecs,
                |(entities, world)| {
                    for &entity in &*entities {
                        ecs_find!(world, entity, |health: &mut Health| hurt(&damage(), health))
                            .unwrap();
                    }
                },
                gecs_sum,
            )
            .with(
                BEVY,
                bevy,
                |(entities, world)| {
                    entities
                        .iter()
                        .for_each(|&entity| world.trigger(ToOne { entity, damage: damage() }))
                },
                bevy_sum,
            )
    }
}
