//! One system, `position += velocity`, over rows of a matrix and three vectors.

use mangle_core::prelude::*;

use super::and_peers;
use crate::Workload;
use crate::parts::*;

#[system]
pub(crate) fn advance(position: &mut Position, velocity: &Velocity) {
    *position += *velocity;
}

#[derive(Schema)]
#[mangle(types(Thing), systems(advance))]
struct Game;

#[inline(always)]
pub(crate) fn by_hand(columns: &mut Columns) {
    columns
        .positions
        .iter_mut()
        .zip(&columns.velocities)
        .for_each(|(position, velocity)| advance(position, velocity));
}

pub(super) fn workload(size: &str, rows: usize) -> Workload {
    let workload = Workload::new(format!("simple_iter/{size}"))
        .mangle(
            move || registry_of::<Game, _>(things(rows).map(Thing::from)),
            process,
            sum_positions,
        )
        .by_hand(move || Columns::of(things(rows)), by_hand, Columns::checksum);
    and_peers!(workload, add, rows)
}

#[cfg(feature = "peers")]
mod peers {
    use gecs::prelude::*;
    use legion::IntoQuery;
    use shipyard::{IntoIter, View, ViewMut};

    use super::super::peer_worlds::gecs_things::*;
    use super::super::peer_worlds::*;
    use crate::Workload;
    use crate::parts::*;

    pub(super) fn add(workload: Workload, rows: usize) -> Workload {
        workload
            .with(
                GECS,
                move || gecs_world(things(rows)),
                |world| {
                    ecs_iter!(world, |position: &mut Position, velocity: &Velocity| position.0 +=
                        velocity.0);
                },
                gecs_sum,
            )
            .with(
                HECS,
                move || hecs_world(things(rows)),
                |world| {
                    for (position, velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
                        position.0 += velocity.0;
                    }
                },
                hecs_sum,
            )
            .with(
                BEVY,
                move || with_query::<(&mut Position, &Velocity)>(bevy_world(things(rows))),
                |(world, query)| {
                    for (mut positions, velocities) in query.contiguous_iter_mut(world).unwrap() {
                        for (position, velocity) in
                            positions.bypass_change_detection().iter_mut().zip(velocities)
                        {
                            position.0 += velocity.0;
                        }
                    }
                },
                |(world, _)| bevy_sum(world),
            )
            .with(
                LEGION,
                move || (legion_world(things(rows)), <(&mut Position, &Velocity)>::query()),
                |(world, query)| {
                    query.for_each_mut(world, |(position, velocity)| position.0 += velocity.0)
                },
                |(world, _)| legion_sum(world),
            )
            .with(
                SHIPYARD,
                move || shipyard_world(things(rows)),
                |world| {
                    world.run(|mut positions: ViewMut<Position>, velocities: View<Velocity>| {
                        (&mut positions, &velocities)
                            .iter()
                            .for_each(|(position, velocity)| position.0 += velocity.0);
                    });
                },
                shipyard_sum,
            )
    }
}
