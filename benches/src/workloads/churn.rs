//! Of 100,000 rows, a scattered tenth is dropped and replaced each frame, through queues.

use mangle_core::prelude::*;

use super::and_peers;
use crate::parts::*;
use crate::{Engine, Workload};

const LIFETIME: u32 = 10;

components!(Life(u32));

type Parts = (Position, Velocity, Life);

fn rows() -> impl ExactSizeIterator<Item = Parts> {
    let lives = shuffled((0..100_000).map(|row| 1 + row % LIFETIME));
    things(lives.len())
        .zip(lives)
        .map(|((_, position, _, velocity), life)| (position, velocity, Life(life)))
}

/// Counts a life down, and at its end gives the row that takes over.
#[inline(always)]
fn successor(position: &Vec3, velocity: &Vec3, life: &mut u32) -> Option<Parts> {
    *life -= 1;
    (*life == 0).then(|| (Position(position + velocity), Velocity(*velocity), Life(LIFETIME)))
}

#[derive(Mangle)]
struct Spark(Position, Velocity, Life);

#[system]
fn expire(position: &Position, velocity: &Velocity, life: &mut Life, mut cx: Context<Game>) {
    if let Some((position, velocity, life)) = successor(position, velocity, life) {
        cx.drop_deferred(cx.handle());
        cx.append_deferred(Spark(position, velocity, life));
    }
}

#[derive(Schema)]
#[mangle(types(Spark), systems(expire))]
struct Game;

/// Columns with no handles at all.
#[derive(Default)]
struct ByHand {
    columns: (Vec<Position>, Vec<Velocity>, Vec<Life>),
    dead: Vec<usize>,
    born: Vec<Parts>,
}

fn by_hand(ByHand { columns, dead, born }: &mut ByHand) {
    let (positions, velocities, lives) = columns;
    for (row, ((position, velocity), life)) in
        positions.iter().zip(&*velocities).zip(&mut *lives).enumerate()
    {
        if let Some(next) = successor(position, velocity, life) {
            dead.push(row);
            born.push(next);
        }
    }
    for row in dead.drain(..).rev() {
        _ = (positions.swap_remove(row), velocities.swap_remove(row), lives.swap_remove(row));
    }
    columns.extend(born.drain(..));
}

pub(super) fn workload() -> Workload {
    let registry = || {
        registry_of::<Game, _>(
            rows().map(|(position, velocity, life)| Spark(position, velocity, life)),
        )
    };
    let workload = Workload::new("churn").mangle(registry, process, sum_positions).with(
        Engine::Plain,
        || ByHand { columns: rows().collect(), ..ByHand::default() },
        by_hand,
        |world| sum(world.columns.0.iter().map(|position| position.0)),
    );
    and_peers!(workload, add)
}

/// Each keeps its queues by hand, which is faster than its own command buffer.
#[cfg(feature = "peers")]
mod peers {
    use bevy_ecs::change_detection::DetectChangesMut;
    use gecs::prelude::*;

    use super::super::peer_worlds::*;
    use super::{Life, Parts, rows, successor};
    use crate::Workload;
    use crate::parts::{Position, Velocity, sum};

    ecs_world! { ecs_archetype!(Spark, dyn, Position, Velocity, Life); }

    fn gecs_frame((world, queue): &mut (EcsWorld, Vec<(Entity<Spark>, Parts)>)) {
        ecs_iter!(world, |entity: &Entity<Spark>,
                          position: &Position,
                          velocity: &Velocity,
                          life: &mut Life| {
            if let Some(next) = successor(position, velocity, life) {
                queue.push((*entity, next));
            }
        });
        for (dead, born) in queue.drain(..) {
            world.spark.destroy(dead);
            world.spark.create(born);
        }
    }

    fn hecs_frame((world, dead, born): &mut (hecs::World, Vec<hecs::Entity>, Vec<Parts>)) {
        for (entity, position, velocity, life) in
            world.query_mut::<(hecs::Entity, &Position, &Velocity, &mut Life)>()
        {
            if let Some(next) = successor(position, velocity, life) {
                dead.push(entity);
                born.push(next);
            }
        }
        dead.drain(..).for_each(|entity| world.despawn(entity).unwrap());
        world.spawn_batch(born.drain(..));
    }

    pub(super) fn add(workload: Workload) -> Workload {
        let gecs = || {
            let mut world = EcsWorld::default();
            rows().for_each(|row| _ = world.spark.create(row));
            (world, Vec::new())
        };
        workload
            .with(GECS, gecs, gecs_frame, |(world, _)| {
                sum(world.spark.get_slice::<Position>().iter().map(|position| position.0))
            })
            .with(
                HECS,
                || (hecs_world(rows()), Vec::new(), Vec::new()),
                hecs_frame,
                |(world, ..)| hecs_sum(world),
            )
            .with(
                BEVY,
                || {
                    let world =
                        with_query::<(bevy_ecs::entity::Entity, &Position, &Velocity, &mut Life)>(
                            bevy_world(rows()),
                        );
                    (world, Vec::new(), Vec::new())
                },
                |((world, query), dead, born)| {
                    query.iter_mut(world).for_each(|(entity, position, velocity, mut life)| {
                        if let Some(next) =
                            successor(position, velocity, life.bypass_change_detection())
                        {
                            dead.push(entity);
                            born.push(next);
                        }
                    });
                    dead.drain(..).for_each(|entity| _ = world.despawn(entity));
                    world.spawn_batch(born.drain(..));
                },
                |((world, _), ..)| bevy_sum(world),
            )
    }
}
