//! Four systems in a row: gravity, drag, integrate, bounce. Every engine calls the same functions.

use mangle_core::prelude::*;

use super::and_peers;
use crate::parts::*;
use crate::{Engine, Workload};

const GRAVITY: f32 = 9.8;
const DRAG: f32 = 0.999;

/// Drag makes a speed of 1 denormal after 87,000 frames.
const LIFETIME: u64 = 70_000;

#[system]
fn gravity(velocity: &mut Velocity, delta: Delta) {
    velocity.y -= GRAVITY * delta.seconds();
}

#[system]
fn drag(velocity: &mut Velocity) {
    *velocity *= DRAG;
}

#[system]
fn integrate(position: &mut Position, velocity: &Velocity, delta: Delta) {
    *position += *velocity * delta.seconds();
}

#[system]
fn bounce(position: &mut Position, velocity: &mut Velocity) {
    if position.y < 0.0 {
        position.y = -position.y;
        velocity.y = -velocity.y;
    }
}

#[derive(Schema)]
#[mangle(types(Thing), systems(gravity, drag, integrate, bounce))]
struct Game;

fn four_loops(Columns { positions, velocities, .. }: &mut Columns) {
    let delta = Delta::from_seconds(step());
    velocities.iter_mut().for_each(|velocity| gravity(velocity, delta));
    velocities.iter_mut().for_each(drag);
    positions
        .iter_mut()
        .zip(&*velocities)
        .for_each(|(position, velocity)| integrate(position, velocity, delta));
    positions
        .iter_mut()
        .zip(velocities)
        .for_each(|(position, velocity)| bounce(position, velocity));
}

#[inline(always)]
fn one_loop(Columns { positions, velocities, .. }: &mut Columns) {
    let delta = Delta::from_seconds(step());
    for (position, velocity) in positions.iter_mut().zip(velocities) {
        gravity(velocity, delta);
        drag(velocity);
        integrate(position, velocity, delta);
        bounce(position, velocity);
    }
}

pub(super) fn workload(size: &str, rows: usize) -> Workload {
    let columns = move || Columns::of(things(rows));
    let workload = Workload::new(format!("chain/{size}"))
        .mangle(
            move || registry_of::<Game, _>(things(rows).map(Thing::from)),
            process,
            sum_positions,
        )
        .with(Engine::Plain, columns, four_loops, Columns::checksum)
        .hand_tuned(columns, one_loop, Columns::checksum);
    Workload { lifetime: LIFETIME, ..and_peers!(workload, add, rows) }
}

/// The same, with each coordinate an alias and so a column of its own.
pub(super) fn scalars(size: &str, rows: usize) -> Workload {
    use scalars::*;
    type Pick = fn(ThingParts) -> f32;
    let columns = move || {
        let column = |pick: Pick| things(rows).map(pick).collect();
        let (positions, velocities): ([Pick; 3], [Pick; 3]) = (
            [|row| row.1.x, |row| row.1.y, |row| row.1.z],
            [|row| row.3.x, |row| row.3.y, |row| row.3.z],
        );
        (positions.map(column), velocities.map(column))
    };
    let checksum =
        |([x, y, z], _): &mut Scalars| sum((0..x.len()).map(|row| vec3(x[row], y[row], z[row])));
    Workload { lifetime: LIFETIME, ..Workload::new(format!("chain_scalars/{size}")) }
        .mangle(
            move || registry_of::<Game, _>(things(rows).map(Particle::from)),
            process,
            |registry| sum(registry.iter::<(&X, &Y, &Z)>().map(|(x, y, z)| vec3(*x, *y, *z))),
        )
        .by_hand(columns, one_loop, checksum)
}

mod scalars {
    use super::*;

    components!(X(f32), Y(f32), Z(f32), Dx(f32), Dy(f32), Dz(f32));

    #[derive(Mangle)]
    struct Point(X, Y, Z);

    #[derive(Mangle)]
    struct Speed(Dx, Dy, Dz);

    #[derive(Mangle)]
    pub(super) struct Particle(
        Transform,
        #[mangle(compose)] Point,
        Rotation,
        #[mangle(compose)] Speed,
    );

    impl From<ThingParts> for Particle {
        fn from((transform, at, rotation, by): ThingParts) -> Self {
            Self(
                transform,
                Point(X(at.x), Y(at.y), Z(at.z)),
                rotation,
                Speed(Dx(by.x), Dy(by.y), Dz(by.z)),
            )
        }
    }

    #[system]
    fn gravity(dy: &mut Dy, delta: Delta) {
        *dy -= GRAVITY * delta.seconds();
    }

    #[system]
    fn drag(dx: &mut Dx, dy: &mut Dy, dz: &mut Dz) {
        (*dx, *dy, *dz) = (*dx * DRAG, *dy * DRAG, *dz * DRAG);
    }

    #[system]
    fn integrate(x: &mut X, y: &mut Y, z: &mut Z, dx: &Dx, dy: &Dy, dz: &Dz, delta: Delta) {
        let seconds = delta.seconds();
        (*x, *y, *z) = (*x + dx * seconds, *y + dy * seconds, *z + dz * seconds);
    }

    #[system]
    fn bounce(y: &mut Y, dy: &mut Dy) {
        if *y < 0.0 {
            (*y, *dy) = (-*y, -*dy);
        }
    }

    #[derive(Schema)]
    #[mangle(types(Particle), systems(gravity, drag, integrate, bounce))]
    pub(super) struct Game;

    pub(super) type Scalars = ([Vec<f32>; 3], [Vec<f32>; 3]);

    #[inline(always)]
    pub(super) fn one_loop(([x, y, z], [dx, dy, dz]): &mut Scalars) {
        let delta = Delta::from_seconds(step());
        let (points, speeds) = (x.iter_mut().zip(y).zip(z), dx.iter_mut().zip(dy).zip(dz));
        for (((x, y), z), ((dx, dy), dz)) in points.zip(speeds) {
            gravity(dy, delta);
            drag(dx, dy, dz);
            integrate(x, y, z, dx, dy, dz, delta);
            bounce(y, dy);
        }
    }
}

#[cfg(feature = "peers")]
mod peers {
    use gecs::prelude::*;
    use legion::IntoQuery;
    use mangle_core::Delta;

    use super::super::peer_worlds::gecs_things::*;
    use super::super::peer_worlds::*;
    use super::{bounce, drag, gravity, integrate};
    use crate::Workload;
    use crate::parts::*;

    pub(super) fn add(workload: Workload, rows: usize) -> Workload {
        workload
            .with(GECS, move || gecs_world(things(rows)), gecs_frame, gecs_sum)
            .with(HECS, move || hecs_world(things(rows)), hecs_frame, hecs_sum)
            .with(
                BEVY,
                move || with_query(bevy_world(things(rows))),
                bevy_frame,
                |(world, _)| bevy_sum(world),
            )
            .with(
                LEGION,
                move || (legion_world(things(rows)), <(&mut Position, &mut Velocity)>::query()),
                |(world, query)| {
                    let delta = Delta::from_seconds(step());
                    query.for_each_mut(world, |(_, velocity)| gravity(velocity, delta));
                    query.for_each_mut(world, |(_, velocity)| drag(velocity));
                    query.for_each_mut(world, |(position, velocity)| {
                        integrate(position, velocity, delta)
                    });
                    query.for_each_mut(world, |(position, velocity)| bounce(position, velocity));
                },
                |(world, _)| legion_sum(world),
            )
    }

    fn gecs_frame(world: &mut GecsThings) {
        let delta = Delta::from_seconds(step());
        ecs_iter!(world, |velocity: &mut Velocity| gravity(velocity, delta));
        ecs_iter!(world, |velocity: &mut Velocity| drag(velocity));
        ecs_iter!(world, |position: &mut Position, velocity: &Velocity| integrate(
            position, velocity, delta
        ));
        ecs_iter!(world, |position: &mut Position, velocity: &mut Velocity| bounce(
            position, velocity
        ));
    }

    fn hecs_frame(world: &mut hecs::World) {
        let delta = Delta::from_seconds(step());
        world
            .query_mut::<&mut Velocity>()
            .into_iter()
            .for_each(|velocity| gravity(velocity, delta));
        world.query_mut::<&mut Velocity>().into_iter().for_each(|velocity| drag(velocity));
        for (position, velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
            integrate(position, velocity, delta);
        }
        for (position, velocity) in world.query_mut::<(&mut Position, &mut Velocity)>() {
            bounce(position, velocity);
        }
    }

    type Both = bevy_ecs::query::QueryState<(&'static mut Position, &'static mut Velocity)>;

    fn bevy_frame((world, query): &mut (bevy_ecs::world::World, Both)) {
        fn each(
            world: &mut bevy_ecs::world::World,
            query: &mut Both,
            system: impl Fn(&mut Position, &mut Velocity),
        ) {
            for (mut positions, mut velocities) in query.contiguous_iter_mut(world).unwrap() {
                let rows = positions
                    .bypass_change_detection()
                    .iter_mut()
                    .zip(velocities.bypass_change_detection());
                rows.for_each(|(position, velocity)| system(position, velocity));
            }
        }
        let delta = Delta::from_seconds(step());
        each(world, query, |_, velocity| gravity(velocity, delta));
        each(world, query, |_, velocity| drag(velocity));
        each(world, query, |position, velocity| integrate(position, velocity, delta));
        each(world, query, |position, velocity| bounce(position, velocity));
    }
}
