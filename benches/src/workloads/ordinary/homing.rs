//! A system on an `Option` stand-in: a scattered half of the rows have a goal, and turn towards it.
//!
//! The peers keep the rows with a goal in an archetype of their own, and never look at the others.
//! So their worlds have only those rows.

use mangle_core::prelude::*;

use crate::Workload;
use crate::parts::*;

components!(Place(Vec2), Speed(Vec2), Goal(Vec2));

#[derive(Mangle)]
struct Row(Place, Speed, Option<Goal>);

#[system]
fn home(place: &mut Place, speed: &mut Speed, goal: &Goal, delta: Delta) {
    let wanted = (*goal - *place).normalize_or_zero() * 30.0;
    *speed += (wanted - *speed).clamp_length_max(40.0) * delta.seconds();
    *place += *speed * delta.seconds();
}

#[derive(Schema)]
#[mangle(types(Row), systems(home))]
struct Game;

fn rows() -> impl Iterator<Item = Row> {
    super::rows(|random| {
        let [at, by, goal] = [(); 3].map(|()| point_within(100.0, random));
        Row(Place(at), Speed(by - 50.0), random.bool().then_some(Goal(goal)))
    })
}

fn rows_with_goals() -> impl Iterator<Item = (Place, Speed, Goal)> {
    rows().filter_map(|Row(place, speed, goal)| Some((place, speed, goal?)))
}

fn checksum(place: &Vec2, _: &Vec2, _: &Vec2) -> Vec2 {
    *place
}

rivals! {
    gecs: HomingRow, rows: rows_with_goals(), checksum: checksum,
    let delta = Delta::from_seconds(step());
    |place: Place, speed: Speed, goal: Goal| home(place, speed, goal, delta)
}

pub(in crate::workloads) fn workload() -> Workload {
    with_rivals(Workload::new("homing").mangle(
        || registry_of::<Game, _>(rows()),
        process,
        |registry| {
            sum(registry.iter::<(&Place, &Speed, &Goal)>().map(|(a, b, c)| checksum(a, b, c)))
        },
    ))
}
