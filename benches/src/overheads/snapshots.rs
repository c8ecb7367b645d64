//! A snapshot taken and restored, beside the rows' bytes copied out and back.

use mangle_core::prelude::*;
use mangle_core::{Snapshot, Structure};

use crate::parts::*;
use crate::{Engine, Workload};

/// Each frame moves the first row twice, and undoes the second move.
fn workload<R, T>(name: &str, rows: usize, row: fn(ThingParts) -> T) -> Workload
where
    R: Stores<T, Extra: Default>,
    T: Structure,
{
    let through_snapshot = |(registry, snapshot): &mut (Registry<R>, Snapshot)| {
        let first = registry.handles::<T>().next().expect("there are rows");
        let nudge = |registry: &mut Registry<R>| {
            registry.find::<&mut Position>(first).expect("the row has a position").x += 1.0;
        };
        nudge(registry);
        registry.snapshot_into(snapshot).expect("the rows can be cloned");
        nudge(registry);
        registry.restore(snapshot).expect("the snapshot is this registry's");
    };
    // As many bytes as the rows have, with the positions first.
    let floats = move || {
        let mut floats: Vec<_> = things(rows).flat_map(|row| row.1.to_array()).collect();
        floats.resize(rows * size_of::<T>() / size_of::<f32>(), 1.0);
        (floats.clone(), floats)
    };
    let through_memcpy = |(live, kept): &mut (Vec<f32>, Vec<f32>)| {
        live[0] += 1.0;
        kept.copy_from_slice(live);
        live[0] += 1.0;
        live.copy_from_slice(kept);
    };
    Workload::new(name)
        .with(
            Engine::Mangle,
            move || (registry_of::<R, T>(things(rows).map(row)), Snapshot::default()),
            through_snapshot,
            |(registry, _)| sum_positions(registry),
        )
        .with(Engine::Peer("`memcpy`"), floats, through_memcpy, move |(live, _)| {
            sum(live.chunks(3).take(rows).map(Vec3::from_slice))
        })
}

/// A matrix and four vectors, which leave no padding.
pub(super) fn of_copies(rows: usize) -> Workload {
    #[derive(Mangle, Clone, Copy)]
    struct Row(Transform, Position, Rotation, Velocity, Vec3);
    #[derive(Schema)]
    #[mangle(types(Row))]
    struct Game;

    workload::<Game, _>("snapshot/copy", rows, |(a, b, c, d)| Row(a, b, c, d, Vec3::ONE))
}

pub(super) fn of_clones(rows: usize) -> Workload {
    #[derive(Mangle, Clone)]
    struct Row(Transform, Position, Rotation, Velocity, Vec3);
    #[derive(Schema)]
    #[mangle(types(Row))]
    struct Game;

    workload::<Game, _>("snapshot/clone", rows, |(a, b, c, d)| Row(a, b, c, d, Vec3::ONE))
}

/// Where the handles weigh most.
pub(super) fn of_small_rows(rows: usize) -> Workload {
    #[derive(Mangle, Clone, Copy)]
    struct Row(Position, Velocity);
    #[derive(Schema)]
    #[mangle(types(Row))]
    struct Game;

    workload::<Game, _>("snapshot/small", rows, |(_, position, _, velocity)| {
        Row(position, velocity)
    })
}
