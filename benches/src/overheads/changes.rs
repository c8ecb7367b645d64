//! What `#[changed]` costs those who write a field, and those who watch it.

use mangle_core::prelude::*;

use crate::parts::*;
use crate::workloads::simple_iter::{self, advance};
use crate::{Engine, Workload};

#[system]
fn face(#[changed] position: &Position, rotation: &mut Rotation) {
    *rotation = *position;
}

/// `simple_iter` in a game that watches the same field in a stage that isn't run, beside a loop over
/// plain columns that tracks nothing.
pub(super) fn unwatched(rows: usize) -> Workload {
    #[system(stage = Shutdown)]
    fn face_at_last(#[changed] position: &Position, rotation: &mut Rotation) {
        face(position, rotation);
    }
    #[derive(Schema)]
    #[mangle(types(Thing), systems(advance, face_at_last))]
    struct Game;

    Workload::new("changed/writer")
        .with(
            Engine::Mangle,
            move || registry_of::<Game, _>(things(rows).map(Thing::from)),
            process,
            sum_positions,
        )
        .hand_tuned(move || Columns::of(things(rows)), simple_iter::by_hand, Columns::checksum)
}

/// A system that finds no position changed since the first frame, beside one that does its cheap
/// work on every row.
pub(super) fn watched(rows: usize) -> Workload {
    #[system]
    fn face_always(position: &Position, rotation: &mut Rotation) {
        face(position, rotation);
    }
    #[derive(Schema)]
    #[mangle(types(Thing), systems(face))]
    struct Watching;
    #[derive(Schema)]
    #[mangle(types(Thing), systems(face_always))]
    struct Always;

    fn sum_rotations<R: Schema>(registry: &mut Registry<R>) -> u64 {
        sum(registry.iter::<&Rotation>().copied())
    }
    let rows = move || things(rows).map(Thing::from);
    Workload::new("changed/watcher")
        .with(Engine::Mangle, move || registry_of::<Watching, _>(rows()), process, sum_rotations)
        .with(
            Engine::Peer("no `#[changed]`"),
            move || registry_of::<Always, _>(rows()),
            process,
            sum_rotations,
        )
}
