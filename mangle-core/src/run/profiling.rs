//! Optional measurement of how long each system takes.

use std::cell::Cell;
use std::time::Duration;

use super::schedule::Schedule;
use super::stage::Stage;
use crate::host::Instant;

/// How long one system took in the last frame. See [`Registry::timings`](crate::Registry::timings).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The stage that the system ran in.
    pub stage: Stage,
    /// The system's name, with full paths in any generic arguments. `None` stands for the flush at
    /// the end of the stage.
    pub system: Option<&'static str>,
    /// The total of all its runs in the frame, including the receivers of the events that it sent.
    pub time: Duration,
}

/// The time of a step or a flush: so far in this frame, and in the last frame.
#[derive(Default)]
struct Stopwatch {
    running: Cell<Duration>,
    last: Cell<Duration>,
}

pub(crate) struct Timers {
    pub(crate) on: Cell<bool>,
    /// For each stage, a stopwatch for each step and then one for the flush.
    stages: [Box<[Stopwatch]>; Stage::COUNT],
}

impl Timers {
    pub(crate) fn new(schedule: &Schedule) -> Self {
        let watches =
            |stage| (0..=schedule.list(stage).len()).map(|_| Default::default()).collect();
        Self { on: Cell::new(false), stages: std::array::from_fn(watches) }
    }

    /// Turns timing on or off. A change zeroes the times of both frames.
    pub(crate) fn switch(&self, on: bool) {
        if self.on.replace(on) != on {
            self.end_frame();
            self.end_frame();
        }
    }

    /// The time that a step of a stage took in the last frame.
    pub(crate) fn last(&self, stage: Stage, step: usize) -> Duration {
        self.stages[stage as usize][step].last.get()
    }

    /// The current time, if timing is on.
    pub(super) fn start(&self) -> Option<Instant> {
        self.on.get().then(Instant::now)
    }

    /// Adds the time since `start` to the stage's stopwatch at `index`.
    pub(super) fn stop(&self, start: Option<Instant>, stage: Stage, index: usize) {
        if let Some(start) = start {
            self.stages[stage as usize][index].running.update(|time| time + start.elapsed());
        }
    }

    #[cold]
    pub(crate) fn end_frame(&self) {
        self.stages.iter().flatten().for_each(|watch| watch.last.set(watch.running.take()));
    }

    pub(crate) fn read(&self, schedule: &'static Schedule) -> impl Iterator<Item = Timing> {
        let stages = Stage::FRAME.iter().map(|&stage| (stage, schedule.list(stage as usize)));
        stages.filter(|(_, steps)| self.on.get() && !steps.is_empty()).flat_map(|(stage, steps)| {
            let names = steps.iter().map(|step| Some(step.system.info.name())).chain([None]);
            let times = self.stages[stage as usize].iter().map(|watch| watch.last.get());
            names.zip(times).map(move |(system, time)| Timing { stage, system, time })
        })
    }
}
