//! Optional measurement of how long each system takes.

use std::cell::Cell;
use std::time::Duration;

use super::schedule::{Schedule, Step};
use super::stage::Stage;
use super::state::State;
use super::ways::Ways;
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
    /// Systems that are fused into one loop get equal shares of its time.
    pub time: Duration,
    /// How the system runs on the type that has the most rows. `None` if no type that it matches
    /// has any.
    pub ways: Option<Ways>,
}

/// The time of a step or a flush: so far in this frame, and in the last frame.
#[derive(Default)]
struct Stopwatch {
    running: Cell<Duration>,
    last: Cell<Duration>,
}

pub(crate) struct Timers {
    pub(crate) on: Cell<bool>,
    /// By `Step::index`.
    steps: Box<[Stopwatch]>,
    /// For the flush at the end of each stage.
    flushes: Box<[Stopwatch; Stage::COUNT]>,
}

impl Timers {
    pub(crate) fn new(schedule: &Schedule) -> Self {
        let steps = schedule.steps.iter().map(|_| Stopwatch::default()).collect();
        Self { on: Cell::new(false), steps, flushes: Box::default() }
    }

    /// Turns timing on or off. A change zeroes the times of both frames.
    pub(crate) fn switch(&self, on: bool) {
        if self.on.replace(on) != on {
            self.end_frame();
            self.end_frame();
        }
    }

    /// The time that a step took in the last frame.
    pub(crate) fn last(&self, step: &Step) -> Duration {
        self.steps[step.index].last.get()
    }

    /// The current time, if timing is on.
    pub(super) fn start(&self) -> Option<Instant> {
        self.on.get().then(Instant::now)
    }

    pub(super) fn add(&self, step: &Step, time: Duration) {
        self.steps[step.index].running.update(|total| total + time);
    }

    pub(super) fn add_flush(&self, stage: Stage, time: Duration) {
        self.flushes[stage as usize].running.update(|total| total + time);
    }

    #[cold]
    pub(crate) fn end_frame(&self) {
        let watches = self.steps.iter().chain(&*self.flushes);
        watches.for_each(|watch| watch.last.set(watch.running.take()));
    }
}

impl State {
    /// The last frame's timings, if timing is on.
    pub(crate) fn timings(&self) -> impl Iterator<Item = Timing> {
        let timers = &self.timers;
        let stages = Stage::FRAME.iter().map(|&stage| (stage, self.schedule.list(stage as usize)));
        stages.filter(|(_, steps)| timers.on.get() && !steps.is_empty()).flat_map(
            move |(stage, steps)| {
                let of_step = move |step: &Step| {
                    let (system, ways) = (Some(step.system.info.name()), self.main_ways(step));
                    Timing { stage, system, time: timers.last(step), ways }
                };
                let time = timers.flushes[stage as usize].last.get();
                steps.iter().map(of_step).chain([Timing { stage, system: None, time, ways: None }])
            },
        )
    }
}
