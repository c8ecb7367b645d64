//! Builds a world of 10,000 rows, and drops it.

use std::hint::black_box;

use mangle_core::prelude::*;

use super::and_peers;
use crate::parts::*;
use crate::{Engine, Workload};

const ROWS: usize = 10_000;

#[derive(Schema)]
#[mangle(types(Thing))]
struct Game;

/// The last world is kept for the checksum, and dropped before the next is built.
fn rebuilding<World: 'static>(
    workload: Workload,
    engine: Engine,
    build: impl Fn() -> World + Copy + 'static,
    checksum: fn(&mut World) -> u64,
) -> Workload {
    let frame = move |world: &mut Option<World>| {
        *world = None;
        *world = Some(black_box(build()));
    };
    workload.with(engine, || None, frame, move |world| world.as_mut().map_or(0, checksum))
}

pub(super) fn workload() -> Workload {
    let workload = Workload::new("simple_insert");
    let registry = || registry_of::<Game, _>(things(ROWS).map(Thing::from));
    let workload = rebuilding(workload, Engine::Mangle, registry, sum_positions);
    and_peers!(
        rebuilding(workload, Engine::Plain, || Columns::of(things(ROWS)), Columns::checksum),
        add
    )
}

#[cfg(feature = "peers")]
mod peers {
    use super::super::peer_worlds::*;
    use super::{ROWS, rebuilding};
    use crate::Workload;
    use crate::parts::things;

    pub(super) fn add(workload: Workload) -> Workload {
        let workload = rebuilding(workload, GECS, || gecs_world(things(ROWS)), gecs_sum);
        let workload = rebuilding(workload, HECS, || hecs_world(things(ROWS)), hecs_sum);
        let workload = rebuilding(workload, BEVY, || bevy_world(things(ROWS)), bevy_sum);
        let workload = rebuilding(workload, LEGION, || legion_world(things(ROWS)), legion_sum);
        rebuilding(workload, SHIPYARD, || shipyard_world(things(ROWS)), shipyard_sum)
    }
}
