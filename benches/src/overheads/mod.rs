//! Features that are measured against the least that their job could cost.

mod changes;
mod physics;
mod scenes;
mod snapshots;

use self::physics::Scene;
use crate::Workload;

/// A workload of two contenders: Mangle, and its baseline.
pub struct Overhead {
    /// The job.
    pub workload: Workload,
    /// The most that Mangle's time may be, in times the baseline's.
    pub at_most: Option<f64>,
}

/// Every overhead, in the order of the report. With `shrink` above 1, sizes are divided by it.
pub fn overheads(shrink: usize) -> Vec<Overhead> {
    let rows = 100_000 / shrink;
    let all = [
        (snapshots::of_copies(rows), Some(2.0)),
        (snapshots::of_clones(rows), Some(2.0)),
        (snapshots::of_small_rows(rows), Some(2.0)),
        (scenes::plain(rows), Some(2.0)),
        (scenes::named(rows), Some(2.0)),
        (changes::unwatched(rows / 10), Some(1.1)),
        (changes::watched(rows / 10), None),
    ];
    let scenes = [
        (Scene::Pile, Some(1.15)),
        (Scene::Flight, Some(1.15)),
        (Scene::FlightFrame, None),
        (Scene::Asleep, Some(2.0)),
    ];
    let physics = [physics::plane::step, physics::space::step]
        .map(|step| scenes.map(|(scene, at_most)| (step(scene, rows / 10), at_most)));
    let all = all.into_iter().chain(physics.into_iter().flatten());
    all.map(|(workload, at_most)| Overhead { workload, at_most }).collect()
}
