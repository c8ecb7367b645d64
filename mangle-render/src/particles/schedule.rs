//! The settings that decide when particles are born, within their limits.

use super::emitter::Emitter;
use super::progress::{Run, Step};
use super::random::mix;
use super::settings::{Burst, MAX_LIFE, limited};
use super::space::Space;

/// The most particles and pieces of trails that one emitter keeps.
const MAX_QUADS: u32 = 1_000_000;
const MAX_RATE: f32 = 1e8;
/// The shortest interval of a repeating burst, in seconds.
const MIN_INTERVAL: f32 = 1e-3;
/// The most times that one burst repeats in one frame.
const MAX_REPEATS: u64 = 4096;

pub(super) struct Schedule<'a> {
    /// Zero, and `bursts` is empty, while the emitter isn't emitting.
    pub(super) rate: f64,
    bursts: &'a [Burst],
    pub(super) duration: f64,
    pub(super) warm_up: f64,
    /// The longest life of a particle.
    pub(super) life: f64,
    pub(super) max_particles: u32,
    pub(super) is_local: bool,
}

fn seconds(value: f32) -> f64 {
    limited(value, 0.0, f32::INFINITY).into()
}

impl<'a> Schedule<'a> {
    pub(super) fn of<V: Space>(emitter: &'a Emitter<V>) -> Self {
        let life = emitter.life.limited(0.0, MAX_LIFE);
        let (rate, bursts) =
            if emitter.emitting { (emitter.rate, &emitter.bursts[..]) } else { (0.0, &[][..]) };
        Self {
            rate: limited(rate, 0.0, MAX_RATE).into(),
            bursts,
            duration: emitter.duration.map_or(f64::INFINITY, seconds),
            warm_up: limited(emitter.warm_up, 0.0, MAX_LIFE).into(),
            life: life.0.max(life.1).into(),
            max_particles: MAX_QUADS / (1 + emitter.trail.map_or(0, |it| it.limited().segments)),
            is_local: emitter.local,
        }
    }

    /// The number of a burst's first particle. Numbering by a counter would depend on the order of
    /// the bursts, and so on the frame rate.
    pub(super) fn first_of_burst(index: u32, repeat: u64) -> u32 {
        mix(mix(u64::from(index) + 1) ^ repeat) as u32
    }

    /// Adds a run for each burst that comes at or after the step's start, and before its end.
    pub(super) fn add_bursts(&self, step: &Step, runs: &mut Vec<Run>) {
        for (index, burst) in (0..).zip(self.bursts) {
            let times = Times::of(burst, self.duration);
            let end = times.count_before(step.end);
            let start = times.count_before(step.start.max(step.end - self.life));
            runs.extend((start.max(end.saturating_sub(MAX_REPEATS))..end).map(|repeat| {
                let born = times.first + repeat as f64 * times.interval;
                step.run(Self::first_of_burst(index, repeat), burst.count, born, 0.0)
            }));
        }
    }

    pub(super) fn has_more_after(&self, time: f64) -> bool {
        let has_more = |burst| {
            let times = Times::of(burst, self.duration);
            times.count_before(time) < times.count
        };
        self.rate > 0.0 && time < self.duration || self.bursts.iter().any(has_more)
    }
}

/// When a burst and its repeats come.
struct Times {
    first: f64,
    interval: f64,
    count: u64,
}

impl Times {
    fn of(burst: &Burst, duration: f64) -> Self {
        let interval = burst.every.map_or(1.0, |it| limited(it, 0.0, f32::MAX).max(MIN_INTERVAL));
        let endless =
            Self { first: seconds(burst.time), interval: interval.into(), count: u64::MAX };
        let count = if burst.every.is_some() { endless.count_before(duration).max(1) } else { 1 };
        Self { count, ..endless }
    }

    fn count_before(&self, time: f64) -> u64 {
        /// Keeps an interval such as 0.1, which an `f32` can't hold, from fitting once too often.
        const ROUNDING: f64 = 1.0 - 2e-7;
        (((time - self.first) / self.interval * ROUNDING).ceil() as u64).min(self.count)
    }
}
