//! One system on `Vec3`s: seek a point, with limits on the force and on the speed.

use mangle_core::prelude::*;

use crate::Workload;
use crate::parts::*;

#[derive(Mangle)]
struct Row(Position, Velocity, Health);

#[system]
fn steer(position: &mut Position, velocity: &mut Velocity, delta: Delta) {
    let wanted = (vec3(50.0, 50.0, 50.0) - *position).normalize_or_zero() * 30.0;
    *velocity += (wanted - *velocity).clamp_length_max(5.0) * delta.seconds();
    if velocity.length_squared() > 400.0 {
        *velocity = velocity.normalize() * 20.0;
    }
    *position += *velocity * delta.seconds();
}

#[derive(Schema)]
#[mangle(types(Row), systems(steer))]
struct Game;

fn rows() -> impl ExactSizeIterator<Item = (Position, Velocity, Health)> {
    super::rows(|random| {
        let (at, by) = (point_within(100.0, random), point_within(100.0, random));
        (Position(at.extend(0.0)), Velocity(vec3(1.0, by.x - 50.0, by.y)), Health(1))
    })
}

fn checksum(position: &Vec3, _: &Vec3, _: &i32) -> Vec3 {
    *position
}

rivals! {
    gecs: SteerRow, rows: rows(), checksum: checksum,
    let delta = Delta::from_seconds(step());
    |position: Position, velocity: Velocity, health: Health| steer(position, velocity, delta)
}

pub(in crate::workloads) fn workload() -> Workload {
    with_rivals(Workload::new("steer").mangle(
        || registry_of::<Game, _>(rows().map(|(a, b, c)| Row(a, b, c))),
        process,
        |registry| {
            sum(registry
                .iter::<(&Position, &Velocity, &Health)>()
                .map(|(a, b, c)| checksum(a, b, c)))
        },
    ))
}
