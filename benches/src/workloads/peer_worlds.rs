//! Each peer's world of the usual rows, built and summed up in its fastest way.

use bevy_ecs::prelude::World as BevyWorld;
use gecs::prelude::*;
use legion::IntoQuery;
use shipyard::IntoIter;

use self::gecs_things::GecsThings;
use crate::Engine;
use crate::parts::{Position, ThingParts, sum};

pub(super) const BEVY: Engine = Engine::Peer("bevy_ecs");
pub(super) const GECS: Engine = Engine::Peer("gecs");
pub(super) const HECS: Engine = Engine::Peer("hecs");
pub(super) const LEGION: Engine = Engine::Peer("legion");
pub(super) const SHIPYARD: Engine = Engine::Peer("shipyard");

/// In a module of its own, because each gecs world brings query macros of the same names.
pub(super) mod gecs_things {
    use gecs::prelude::*;

    use crate::parts::{Position, Rotation, Transform, Velocity};

    ecs_world! {
        ecs_name!(GecsThings);
        ecs_archetype!(GecsThing, dyn, Transform, Position, Rotation, Velocity);
    }
}

pub(super) fn gecs_world(rows: impl ExactSizeIterator<Item = ThingParts>) -> GecsThings {
    let mut world = GecsThings::with_capacity(rows.len());
    rows.for_each(|row| _ = world.gecs_thing.create(row));
    world
}

pub(super) fn gecs_sum(world: &mut GecsThings) -> u64 {
    sum(world.gecs_thing.get_slice::<Position>().iter().map(|position| position.0))
}

pub(super) fn hecs_world<Row: hecs::Bundle + 'static>(
    rows: impl Iterator<Item = Row>,
) -> hecs::World {
    let mut world = hecs::World::new();
    world.spawn_batch(rows);
    world
}

pub(super) fn hecs_sum(world: &mut hecs::World) -> u64 {
    sum(world.query_mut::<&Position>().into_iter().map(|position| position.0))
}

pub(super) fn bevy_world<Row>(rows: impl Iterator<Item = Row>) -> BevyWorld
where
    Row: bevy_ecs::bundle::Bundle<Effect: bevy_ecs::bundle::NoBundleEffect>,
{
    let mut world = BevyWorld::new();
    world.spawn_batch(rows);
    world
}

/// A world with a query that is kept from frame to frame, as a system's is.
pub(super) fn with_query<D: bevy_ecs::query::QueryData>(
    mut world: BevyWorld,
) -> (BevyWorld, bevy_ecs::query::QueryState<D>) {
    let query = world.query();
    (world, query)
}

pub(super) fn bevy_sum(world: &mut BevyWorld) -> u64 {
    sum(world.query::<&Position>().iter(world).map(|position| position.0))
}

pub(super) fn legion_world(rows: impl Iterator<Item = ThingParts>) -> legion::World {
    let mut world = legion::World::default();
    world.extend(rows);
    world
}

pub(super) fn legion_sum(world: &mut legion::World) -> u64 {
    sum(<&Position>::query().iter(world).map(|position| position.0))
}

pub(super) fn shipyard_world(rows: impl Iterator<Item = ThingParts>) -> shipyard::World {
    let mut world = shipyard::World::new();
    world.bulk_add_entity(rows);
    world
}

pub(super) fn shipyard_sum(world: &mut shipyard::World) -> u64 {
    world
        .run(|positions: shipyard::View<Position>| sum(positions.iter().map(|position| position.0)))
}
