//! 1,000 rows invert their matrix 100 times each, on all threads.

use mangle_core::prelude::*;
use mangle_core::tuning::{Choice, Tuning};
use rayon::prelude::*;

use super::and_peers;
use crate::parts::*;
use crate::{Engine, Workload};

/// How many rows a thread takes at a time, where the engine asks.
const BATCH: usize = 64;

fn rows() -> impl ExactSizeIterator<Item = ThingParts> + Clone {
    let turned = Transform(Mat4::from_axis_angle(Vec3::X, 1.2));
    things(1_000)
        .map(move |(_, position, rotation, velocity)| (turned, position, rotation, velocity))
}

#[system(parallel)]
fn invert(transform: &mut Transform, position: &mut Position) {
    for _ in 0..100 {
        *transform = transform.inverse();
    }
    *position = transform.transform_vector3(*position);
}

#[derive(Schema)]
#[mangle(types(Thing), systems(invert))]
struct Game;

fn by_hand(Columns { transforms, positions, .. }: &mut Columns) {
    let rows = transforms.par_iter_mut().zip(positions).with_max_len(BATCH);
    rows.for_each(|(transform, position)| invert(transform, position));
}

pub(super) fn workload() -> Workload {
    let workload = Workload::new("heavy_compute")
        .with(
            Engine::Mangle,
            || registry_of::<Game, _>(rows().map(Thing::from)),
            process,
            sum_positions,
        )
        .with(Engine::Plain, || Columns::of(rows()), by_hand, Columns::checksum);
    and_peers!(workload, add)
}

/// The same work in a system that doesn't ask for threads, beside itself on one thread.
pub(super) fn threads() -> Workload {
    #[system]
    fn invert_anywhere(transform: &mut Transform, position: &mut Position) {
        invert(transform, position);
    }
    #[derive(Schema)]
    #[mangle(types(Thing), systems(invert_anywhere))]
    struct Game;

    let registry = || registry_of::<Game, _>(rows().map(Thing::from));
    let on_one_thread = move || {
        let mut registry = registry();
        registry.set_tuned(Tuning { threads: Choice::Never, ..Tuning::ON });
        registry
    };
    Workload::new("threads").mangle_with(Tuning::ON, registry, process, sum_positions).with(
        Engine::Peer("one thread"),
        on_one_thread,
        process,
        sum_positions,
    )
}

#[cfg(feature = "peers")]
mod peers {
    use bevy_ecs::change_detection::DetectChangesMut;
    use bevy_tasks::{ComputeTaskPool, TaskPool};
    use legion::IntoQuery;
    use rayon::prelude::*;

    use super::super::peer_worlds::*;
    use super::{BATCH, invert, rows};
    use crate::Workload;
    use crate::parts::{Position, Transform};

    pub(super) fn add(workload: Workload) -> Workload {
        workload
            .with(
                GECS,
                || gecs_world(rows()),
                |world| {
                    let columns = world.gecs_thing.get_all_slices_mut();
                    let rows =
                        columns.transform.par_iter_mut().zip(columns.position).with_max_len(BATCH);
                    rows.for_each(|(transform, position)| invert(transform, position));
                },
                gecs_sum,
            )
            .with(
                HECS,
                || hecs_world(rows()),
                |world| {
                    let query = world.query_mut::<(&mut Transform, &mut Position)>();
                    let batches = query.into_iter_batched(BATCH as u32).par_bridge();
                    batches.for_each(|batch| {
                        batch.for_each(|(transform, position)| invert(transform, position))
                    });
                },
                hecs_sum,
            )
            .with(
                BEVY,
                || {
                    ComputeTaskPool::get_or_init(TaskPool::new);
                    with_query::<(&mut Transform, &mut Position)>(bevy_world(rows()))
                },
                |(world, query)| {
                    query.par_iter_mut(world).for_each(|(mut transform, mut position)| {
                        invert(
                            transform.bypass_change_detection(),
                            position.bypass_change_detection(),
                        );
                    });
                },
                |(world, _)| bevy_sum(world),
            )
            .with(
                LEGION,
                || (legion_world(rows()), <(&mut Transform, &mut Position)>::query()),
                |(world, query)| {
                    query.par_for_each_mut(world, |(transform, position)| {
                        invert(transform, position)
                    })
                },
                |(world, _)| legion_sum(world),
            )
    }
}
