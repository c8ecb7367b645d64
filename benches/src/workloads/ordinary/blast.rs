//! A receiver of a broadcast: an explosion pushes and hurts the rows that it reaches, about half.

use std::hint::black_box;

use mangle_core::prelude::*;

use crate::Workload;
use crate::parts::*;

#[derive(Mangle)]
struct Row(Position, Velocity, Health);

struct Blast {
    centre: Vec3,
    radius: f32,
    force: f32,
}

#[system]
fn feel(#[event] blast: &Blast, position: &Position, velocity: &mut Velocity, health: &mut Health) {
    let away = *position - blast.centre;
    let distance = away.length();
    if distance < blast.radius {
        let strength = 1.0 - distance / blast.radius;
        *velocity += away / distance.max(0.1) * strength * blast.force;
        *health = health.saturating_sub(if strength > 0.5 { 10 } else { 3 });
    }
}

#[derive(Schema)]
#[mangle(types(Row), systems(feel))]
struct Game;

fn blast() -> Blast {
    black_box(Blast { centre: vec3(50.0, 50.0, 1.0), radius: 40.0, force: 12.0 })
}

fn rows() -> impl ExactSizeIterator<Item = (Position, Velocity, Health)> {
    super::rows(|random| {
        (Position(point_within(100.0, random).extend(0.0)), Velocity(Vec3::ZERO), Health(100))
    })
}

fn checksum(_: &Vec3, velocity: &Vec3, health: &i32) -> u64 {
    velocity.bits() ^ health.bits()
}

rivals! {
    gecs: BlastRow, rows: rows(), checksum: checksum,
    let event = blast();
    |position: Position, velocity: Velocity, health: Health| feel(&event, position, velocity, health)
}

pub(in crate::workloads) fn workload() -> Workload {
    with_rivals(Workload::new("blast").mangle(
        || registry_of::<Game, _>(rows().map(|(a, b, c)| Row(a, b, c))),
        |registry| registry.emit(blast()).unwrap(),
        |registry| {
            sum(registry
                .iter::<(&Position, &Velocity, &Health)>()
                .map(|(a, b, c)| checksum(a, b, c)))
        },
    ))
}
