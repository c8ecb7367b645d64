//! Four types of 10,000 rows, and three systems that each swap two fields.

use std::mem::swap;

use mangle_core::prelude::*;

use super::and_peers;
use crate::Workload;
use crate::parts::*;

const ROWS: usize = 10_000;

components!(A(f32), B(f32), C(f32), D(f32), E(f32));

#[derive(Mangle)]
struct Ab(A, B);
#[derive(Mangle)]
struct Abc(A, B, C);
#[derive(Mangle)]
struct Abcd(A, B, C, D);
#[derive(Mangle)]
struct Abce(A, B, C, E);

#[system]
fn swap_ab(a: &mut A, b: &mut B) {
    swap(a, b);
}

#[system]
fn swap_cd(c: &mut C, d: &mut D) {
    swap(c, d);
}

#[system]
fn swap_ce(c: &mut C, e: &mut E) {
    swap(c, e);
}

#[derive(Schema)]
#[mangle(types(Ab, Abc, Abcd, Abce), systems(swap_ab, swap_cd, swap_ce))]
struct Game;

/// Calls `$add` with each type's name and a row of it.
macro_rules! each_row {
    ($add:ident) => {
        for _ in 0..ROWS {
            $add!(Ab(A(1.0), B(2.0)));
            $add!(Abc(A(1.0), B(2.0), C(3.0)));
            $add!(Abcd(A(1.0), B(2.0), C(3.0), D(4.0)));
            $add!(Abce(A(1.0), B(2.0), C(3.0), E(5.0)));
        }
    };
}

fn registry() -> Registry<Game> {
    let mut registry = Registry::default();
    macro_rules! add {
        ($row:expr) => {
            registry.add($row)
        };
    }
    each_row!(add);
    registry
}

/// The pairs of columns that are swapped: four of A and B, one of C and D, one of C and E.
type Pairs = [(Vec<f32>, Vec<f32>); 6];

#[inline(always)]
fn by_hand(pairs: &mut Pairs) {
    for (left, right) in pairs {
        left.iter_mut().zip(right).for_each(|(left, right)| swap(left, right));
    }
}

pub(super) fn workload() -> Workload {
    let pairs = || [(2.0, 1.0), (2.0, 1.0), (2.0, 1.0), (2.0, 1.0), (3.0, 4.0), (3.0, 5.0)];
    let workload = Workload::new("schedule")
        .mangle(registry, process, |registry| {
            sum(registry
                .iter::<&A>()
                .chain(registry.iter::<&D>())
                .chain(registry.iter::<&E>())
                .copied())
        })
        .by_hand(
            move || pairs().map(|(left, right)| (vec![left; ROWS], vec![right; ROWS])),
            by_hand,
            |pairs| sum(pairs.iter().flat_map(|(_, right)| right).copied()),
        );
    and_peers!(workload, add)
}

#[cfg(feature = "peers")]
mod peers {
    use std::mem::swap;

    use bevy_ecs::component::{Component, Mutable};
    use bevy_ecs::query::QueryState;
    use bevy_ecs::world::World as BevyWorld;
    use gecs::prelude::*;
    use std::ops::DerefMut;

    use super::super::peer_worlds::*;
    use super::{A, B, C, D, E, ROWS};
    use crate::Workload;
    use crate::parts::sum;

    ecs_world! {
        ecs_archetype!(Ab, dyn, A, B);
        ecs_archetype!(Abc, dyn, A, B, C);
        ecs_archetype!(Abcd, dyn, A, B, C, D);
        ecs_archetype!(Abce, dyn, A, B, C, E);
    }

    pub(super) fn add(workload: Workload) -> Workload {
        workload.with(GECS, gecs, gecs_frame, gecs_sum).with(HECS, hecs, hecs_frame, hecs_sum).with(
            BEVY,
            || {
                let mut world = bevy();
                (world.query(), world.query(), world.query(), world)
            },
            |(ab, cd, ce, world)| {
                bevy_swap::<A, B>(ab, world);
                bevy_swap::<C, D>(cd, world);
                bevy_swap::<C, E>(ce, world);
            },
            |(ab, cd, ce, world)| {
                let (a, d) = (ab.iter(world).map(|row| row.0.0), cd.iter(world).map(|row| row.1.0));
                sum(a.chain(d).chain(ce.iter(world).map(|row| row.1.0)))
            },
        )
    }

    fn gecs() -> EcsWorld {
        let mut world = EcsWorld::default();
        macro_rules! add {
            ($name:ident $row:tt) => {
                world.create::<$name>($row)
            };
        }
        each_row!(add);
        world
    }

    fn gecs_frame(world: &mut EcsWorld) {
        ecs_iter!(world, |a: &mut A, b: &mut B| swap(&mut a.0, &mut b.0));
        ecs_iter!(world, |c: &mut C, d: &mut D| swap(&mut c.0, &mut d.0));
        ecs_iter!(world, |c: &mut C, e: &mut E| swap(&mut c.0, &mut e.0));
    }

    fn gecs_sum(world: &mut EcsWorld) -> u64 {
        let mut values = Vec::new();
        ecs_iter!(world, |a: &A| values.push(a.0));
        ecs_iter!(world, |d: &D| values.push(d.0));
        ecs_iter!(world, |e: &E| values.push(e.0));
        sum(values)
    }

    macro_rules! spawning {
        ($name:ident: $world:ty) => {
            fn $name() -> $world {
                let mut world = <$world>::new();
                macro_rules! add {
                    ($type:ident $row:tt) => {
                        world.spawn($row)
                    };
                }
                each_row!(add);
                world
            }
        };
    }
    spawning!(hecs: hecs::World);
    spawning!(bevy: BevyWorld);

    fn hecs_frame(world: &mut hecs::World) {
        world
            .query_mut::<(&mut A, &mut B)>()
            .into_iter()
            .for_each(|(a, b)| swap(&mut a.0, &mut b.0));
        world
            .query_mut::<(&mut C, &mut D)>()
            .into_iter()
            .for_each(|(c, d)| swap(&mut c.0, &mut d.0));
        world
            .query_mut::<(&mut C, &mut E)>()
            .into_iter()
            .for_each(|(c, e)| swap(&mut c.0, &mut e.0));
    }

    fn hecs_sum(world: &mut hecs::World) -> u64 {
        let mut values: Vec<_> = world.query_mut::<&A>().into_iter().map(|a| a.0).collect();
        values.extend(world.query_mut::<&D>().into_iter().map(|d| d.0));
        values.extend(world.query_mut::<&E>().into_iter().map(|e| e.0));
        sum(values)
    }

    fn bevy_swap<Left, Right>(
        query: &mut QueryState<(&mut Left, &mut Right)>,
        world: &mut BevyWorld,
    ) where
        Left: Component<Mutability = Mutable> + DerefMut<Target = f32>,
        Right: Component<Mutability = Mutable> + DerefMut<Target = f32>,
    {
        for (mut left, mut right) in query.contiguous_iter_mut(world).unwrap() {
            let pairs =
                left.bypass_change_detection().iter_mut().zip(right.bypass_change_detection());
            pairs.for_each(|(left, right)| swap(&mut **left, &mut **right));
        }
    }
}
