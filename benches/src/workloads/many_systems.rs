//! 100 systems, each over its own type of 10 rows: the cost of scheduling. As in any game, there
//! is a large table too, which none of the systems matches.

use mangle_core::prelude::*;

use super::and_peers;
use crate::Workload;
use crate::parts::*;

const ROWS: usize = 10;
const UNRELATED_ROWS: usize = 10_000;

#[derive(Alias)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component, shipyard::Component))]
struct Value<const N: usize>(f32);

#[derive(Mangle)]
struct Row<const N: usize>(Value<N>);

#[system]
fn bump<const N: usize>(value: &mut Value<N>) {
    *value += N as f32 + 1.0;
}

/// Calls a macro with the numbers below 100.
macro_rules! with_numbers {
    ($then:ident) => {
        $then! {
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33
            34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
            65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95
            96 97 98 99
        }
    };
}

macro_rules! game {
    ($($n:literal)*) => {
        #[derive(Schema)]
        #[mangle(types($(Row<$n>,)* Thing), systems($(bump<$n>),*))]
        struct Game;

        fn registry() -> Registry<Game> {
            let mut registry = registry_of(things(UNRELATED_ROWS).map(Thing::from));
            $(registry.extend((0..ROWS).map(|_| Row::<$n>(Value(0.0))));)*
            registry
        }

        fn checksum(registry: &mut Registry<Game>) -> u64 {
            let mut values = Vec::new();
            $(values.extend(registry.iter::<&Value<$n>>().copied());)*
            sum(values)
        }

        #[inline(always)]
        fn by_hand(columns: &mut [Vec<f32>; 100]) {
            $(columns[$n].iter_mut().for_each(bump::<$n>);)*
        }
    };
}
with_numbers!(game);

pub(super) fn workload() -> Workload {
    let workload = Workload::new("many_systems").mangle(registry, process, checksum).by_hand(
        || std::array::from_fn(|_| vec![0.0; ROWS]),
        by_hand,
        |columns| sum(columns.concat()),
    );
    and_peers!(workload, add)
}

/// Only those with a scheduler, each on one thread, which is fastest for systems this small.
#[cfg(feature = "peers")]
mod peers {
    use bevy_ecs::prelude::{Query, Schedule};
    use bevy_ecs::schedule::SingleThreadedExecutor;
    use legion::IntoQuery;
    use shipyard::{IntoIter, View, ViewMut};

    use super::super::peer_worlds::*;
    use super::{ROWS, UNRELATED_ROWS, Value, bump};
    use crate::Workload;
    use crate::parts::{sum, things};

    fn bevy_bump<const N: usize>(mut query: Query<&mut Value<N>>) {
        for mut column in query.contiguous_iter_mut().unwrap() {
            column.bypass_change_detection().iter_mut().for_each(|value| bump::<N>(value));
        }
    }

    fn shipyard_bump<const N: usize>(mut values: ViewMut<Value<N>>) {
        (&mut values).iter().for_each(|value| bump::<N>(value));
    }

    fn legion_bump<const N: usize>() -> impl legion::systems::Runnable {
        let builder = legion::SystemBuilder::new("bump").with_query(<&mut Value<N>>::query());
        builder.build(|_, world, _, query| query.for_each_mut(world, |value| bump::<N>(value)))
    }

    fn rows<const N: usize>() -> impl Iterator<Item = (Value<N>,)> {
        (0..ROWS).map(|_| (Value(0.0),))
    }

    macro_rules! worlds {
        ($($n:literal)*) => {
            pub(super) fn add(workload: Workload) -> Workload {
                let bevy = || {
                    let (mut world, mut schedule) = (bevy_world(things(UNRELATED_ROWS)), Schedule::default());
                    schedule.set_executor(SingleThreadedExecutor::new());
                    $(world.spawn_batch(rows::<$n>()); schedule.add_systems(bevy_bump::<$n>);)*
                    (world, schedule)
                };
                let shipyard = || {
                    let (mut world, mut systems) = (shipyard_world(things(UNRELATED_ROWS)), shipyard::Workload::new("frame"));
                    $(world.bulk_add_entity(rows::<$n>()); systems = systems.with_system(shipyard_bump::<$n>);)*
                    systems.add_to_world(&world).unwrap();
                    world
                };
                let legion = || {
                    let (mut world, mut schedule) = (legion_world(things(UNRELATED_ROWS)), legion::Schedule::builder());
                    $(world.extend(rows::<$n>()); schedule.add_thread_local(legion_bump::<$n>());)*
                    (world, schedule.build(), legion::Resources::default())
                };
                workload
                    .with(BEVY, bevy, |(world, schedule)| schedule.run(world), |(world, _)| {
                        let mut values = Vec::new();
                        $(values.extend(world.query::<&Value<$n>>().iter(world).map(|value| value.0));)*
                        sum(values)
                    })
                    .with(SHIPYARD, shipyard, |world| world.run_default_workload().unwrap(), |world| {
                        let mut values = Vec::new();
                        $(world.run(|view: View<Value<$n>>| values.extend(view.iter().map(|value| value.0)));)*
                        sum(values)
                    })
                    .with(LEGION, legion, |(world, schedule, resources)| schedule.execute(world, resources), |(world, ..)| {
                        let mut values = Vec::new();
                        $(values.extend(<&Value<$n>>::query().iter(world).map(|value| value.0));)*
                        sum(values)
                    })
            }
        };
    }
    with_numbers!(worlds);
}
