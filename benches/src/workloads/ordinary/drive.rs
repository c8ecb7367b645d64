//! Steering as a 2D game writes it, in two systems that move a `Transform2d`.

use mangle_core::prelude::*;
use mangle_transform::Transform2d;

use crate::Workload;
use crate::parts::*;

components!(Body(Transform2d), Speed(Vec2), Goal(Vec2));

#[derive(Mangle)]
struct Row(Body, Speed, Goal);

#[system]
fn seek(body: &Body, speed: &mut Speed, goal: &Goal, delta: Delta) {
    let wanted = (*goal - body.position).normalize_or_zero() * 30.0;
    *speed += (wanted - *speed).clamp_length_max(5.0) * delta.seconds();
    *speed = speed.clamp_length_max(20.0);
}

#[system]
fn drive(body: &mut Body, speed: &Speed, delta: Delta) {
    body.position += *speed * delta.seconds();
    body.scale.x = if speed.x < 0.0 { -1.0 } else { 1.0 };
    body.depth = -body.position.y;
}

#[derive(Schema)]
#[mangle(types(Row), systems(seek, drive))]
struct Game;

fn rows() -> impl ExactSizeIterator<Item = (Body, Speed, Goal)> {
    super::rows(|random| {
        let [at, by, goal] = [(); 3].map(|()| point_within(100.0, random));
        (Body(Transform2d::at(at)), Speed(by - 50.0), Goal(goal))
    })
}

fn checksum(body: &Transform2d, _: &Vec2, _: &Vec2) -> Vec3 {
    body.position.extend(body.scale.x * body.depth)
}

rivals! {
    gecs: DriveRow, rows: rows(), checksum: checksum,
    let delta = Delta::from_seconds(step());
    |body: Body, speed: Speed, goal: Goal| seek(body, speed, goal, delta), drive(body, speed, delta)
}

pub(in crate::workloads) fn workload() -> Workload {
    with_rivals(Workload::new("drive").mangle(
        || registry_of::<Game, _>(rows().map(|(a, b, c)| Row(a, b, c))),
        process,
        |registry| {
            sum(registry.iter::<(&Body, &Speed, &Goal)>().map(|(a, b, c)| checksum(a, b, c)))
        },
    ))
}
