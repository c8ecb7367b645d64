//! How long each system took, for those who ask.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::schedule::Schedule;
use super::stage::Stage;

/// How long one system took in the last frame. See [`Registry::timings`](crate::Registry::timings).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// Where it ran.
    pub stage: Stage,
    /// Its name, with any generic arguments by their full paths, or `None`
    /// for the flush at the end of the stage.
    pub system: Option<&'static str>,
    /// All its runs together, with the receivers of the events that it sent.
    pub time: Duration,
}

/// The time of something in this frame so far, and in the last.
#[derive(Default)]
pub(crate) struct Stopwatch {
    running: Cell<Duration>,
    last: Cell<Duration>,
}

impl Stopwatch {
    pub(crate) fn last(&self) -> Duration {
        self.last.get()
    }

    pub(crate) fn add_since(&self, start: Instant) {
        self.running.set(self.running.get() + start.elapsed());
    }
}

pub(crate) struct Timers {
    pub(crate) on: Cell<bool>,
    /// For each stage, one for each step and then one for the flush.
    stages: [Box<[Stopwatch]>; Stage::COUNT],
}

impl Timers {
    pub(crate) fn new(schedule: &Schedule) -> Self {
        let watches =
            |stage| (0..=schedule.list(stage).len()).map(|_| Default::default()).collect();
        Self { on: Cell::new(false), stages: std::array::from_fn(watches) }
    }

    pub(crate) fn switch(&self, on: bool) {
        if self.on.replace(on) != on {
            self.end_frame();
            self.end_frame();
        }
    }

    pub(crate) fn of_step(&self, stage: Stage, step: usize) -> &Stopwatch {
        &self.stages[stage as usize][step]
    }

    pub(crate) fn of_flush(&self, stage: Stage) -> &Stopwatch {
        self.of_step(stage, self.stages[stage as usize].len() - 1)
    }

    #[cold]
    pub(crate) fn end_frame(&self) {
        self.stages.iter().flatten().for_each(|watch| watch.last.set(watch.running.take()));
    }

    pub(crate) fn read(&self, schedule: &'static Schedule) -> impl Iterator<Item = Timing> {
        let stages = Stage::FRAME.iter().map(|&stage| (stage, schedule.list(stage as usize)));
        stages.filter(|(_, steps)| self.on.get() && !steps.is_empty()).flat_map(|(stage, steps)| {
            let names = steps.iter().map(|step| Some(step.system.info.name())).chain([None]);
            let times = self.stages[stage as usize].iter().map(Stopwatch::last);
            names.zip(times).map(move |(system, time)| Timing { stage, system, time })
        })
    }
}
