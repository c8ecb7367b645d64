//! 26 types of 20 rows share one `f32`, which is doubled.

use mangle_core::prelude::*;

use super::and_peers;
use crate::Workload;
use crate::parts::*;

const ROWS: usize = 20;

components!(Data(f32));

#[system]
fn double(data: &mut Data) {
    *data *= 2.0;
}

/// Calls a macro with each type's own field, and its name as a row.
macro_rules! with_types {
    ($then:ident) => {
        $then! {
            OwnA RowA OwnB RowB OwnC RowC OwnD RowD OwnE RowE OwnF RowF OwnG RowG
            OwnH RowH OwnI RowI OwnJ RowJ OwnK RowK OwnL RowL OwnM RowM OwnN RowN
            OwnO RowO OwnP RowP OwnQ RowQ OwnR RowR OwnS RowS OwnT RowT OwnU RowU
            OwnV RowV OwnW RowW OwnX RowX OwnY RowY OwnZ RowZ
        }
    };
}

macro_rules! game {
    ($($field:ident $row:ident)*) => {
        mod own {
            crate::parts::components!($($field(f32)),*);
        }
        $(#[derive(Mangle)] struct $row(own::$field, Data);)*

        #[derive(Schema)]
        #[mangle(types($($row),*), systems(double))]
        struct Game;

        fn registry() -> Registry<Game> {
            let mut registry = Registry::default();
            $(registry.extend((0..ROWS).map(|_| $row(own::$field(0.0), Data(1.0))));)*
            registry
        }
    };
}
with_types!(game);

#[inline(always)]
fn by_hand(columns: &mut [Vec<f32>; 26]) {
    for column in columns {
        column.iter_mut().for_each(double);
    }
}

pub(super) fn workload() -> Workload {
    let workload = Workload::new("frag_iter")
        .mangle(registry, process, |registry| sum(registry.iter::<&Data>().copied()))
        .by_hand(
            || std::array::from_fn(|_| vec![1.0; ROWS]),
            by_hand,
            |columns| sum(columns.concat()),
        );
    and_peers!(workload, add)
}

#[cfg(feature = "peers")]
#[expect(clippy::too_many_arguments, reason = "gecs makes a constructor with one for each type")]
mod peers {
    use gecs::prelude::*;
    use shipyard::{IntoIter, View as ViewRef, ViewMut};

    use super::super::peer_worlds::*;
    use super::own::*;
    use super::{Data, ROWS, double};
    use crate::Workload;
    use crate::parts::sum;

    macro_rules! worlds {
        ($($field:ident $row:ident)*) => {
            ecs_world! { $(ecs_archetype!($row, dyn, $field, Data);)* }

            fn gecs() -> EcsWorld {
                let mut world = EcsWorld::default();
                $((0..ROWS).for_each(|_| _ = world.create::<$row>(($field(0.0), Data(1.0))));)*
                world
            }

            fn hecs() -> hecs::World {
                let mut world = hecs::World::new();
                $(world.spawn_batch((0..ROWS).map(|_| ($field(0.0), Data(1.0))));)*
                world
            }

            fn bevy() -> bevy_ecs::world::World {
                let mut world = bevy_ecs::world::World::new();
                $(world.spawn_batch((0..ROWS).map(|_| ($field(0.0), Data(1.0))));)*
                world
            }

            fn shipyard() -> shipyard::World {
                let mut world = shipyard::World::new();
                $(world.bulk_add_entity((0..ROWS).map(|_| ($field(0.0), Data(1.0))));)*
                world
            }
        };
    }
    with_types!(worlds);

    pub(super) fn add(workload: Workload) -> Workload {
        workload
            .with(
                GECS,
                gecs,
                |world| {
                    ecs_iter!(world, |data: &mut Data| double(data));
                },
                |world| {
                    let mut values = Vec::new();
                    ecs_iter!(world, |data: &Data| values.push(data.0));
                    sum(values)
                },
            )
            .with(
                HECS,
                hecs,
                |world| world.query_mut::<&mut Data>().into_iter().for_each(|data| double(data)),
                |world| sum(world.query_mut::<&Data>().into_iter().map(|data| data.0)),
            )
            .with(
                BEVY,
                || with_query::<&mut Data>(bevy()),
                |(world, query)| {
                    for mut column in query.contiguous_iter_mut(world).unwrap() {
                        column.bypass_change_detection().iter_mut().for_each(|data| double(data));
                    }
                },
                |(world, query)| sum(query.iter(world).map(|data| data.0)),
            )
            .with(
                SHIPYARD,
                shipyard,
                |world| {
                    world.run(|mut data: ViewMut<Data>| {
                        (&mut data).iter().for_each(|data| double(data))
                    })
                },
                |world| world.run(|data: ViewRef<Data>| sum(data.iter().map(|data| data.0))),
            )
    }
}
