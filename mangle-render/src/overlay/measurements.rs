//! Collects the overlay's measurements, averaged so that they can be read. Times are in
//! milliseconds.

use std::collections::VecDeque;
use std::time::Duration;

use mangle_core::host::Instant;
use mangle_core::prelude::*;
use mangle_core::tools::without_paths;
use mangle_core::{Shape, Stage, Timing};

use super::table::Table;
use crate::base::Color;
use crate::canvas::FrameStats;

/// How many frames the graph shows.
pub(super) const HISTORY: usize = 120;
/// How often the shown values are updated, each to its mean over the period.
const PERIOD: f64 = 500.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub(super) frame: Option<f64>,
    pub(super) gpu: Option<f64>,
    pub(super) stats: FrameStats,
}

#[derive(Default)]
struct Period {
    frames: u32,
    /// Wall-clock time.
    time: f64,
    /// Game time, which passes faster than wall-clock time in a headless run.
    game_time: f64,
    gpu_frames: u32,
    gpu_time: f64,
}

#[derive(Default)]
pub(super) struct Measurements {
    /// Whether the game had turned timing on, so that timing stays on after the overlay is hidden.
    pub(super) game_wants_timing: bool,
    pub(super) own_quads: usize,
    /// Frame times in milliseconds, oldest first.
    pub(super) history: VecDeque<f64>,
    pub(super) summary: Summary,
    pub(super) stages: Table,
    pub(super) systems: Table,
    pub(super) rows: Table,
    last_frame: Option<Instant>,
    period: Period,
    /// `false` during the first period, when the running means are shown.
    has_full_period: bool,
}

impl Measurements {
    pub(super) fn new(game_wants_timing: bool) -> Self {
        Self {
            game_wants_timing,
            history: VecDeque::with_capacity(HISTORY),
            stages: Table::new("Stages, ms", 2, true),
            systems: Table::new("Systems, ms", 2, false),
            rows: Table::new("Rows", 0, false),
            ..Self::default()
        }
    }

    pub(super) fn add_frame(
        &mut self,
        delta: Delta,
        mut stats: FrameStats,
        timings: impl Iterator<Item = Timing>,
        rows: impl Iterator<Item = (&'static Shape, usize)>,
    ) {
        let now = Instant::now();
        if let Some(last) = self.last_frame.replace(now) {
            if self.history.len() == HISTORY {
                self.history.pop_front();
            }
            self.history.push_back(milliseconds(now - last));
            self.period.frames += 1;
            self.period.time += milliseconds(now - last);
            self.period.game_time += f64::from(delta.seconds()) * 1000.0;
            self.add_timings(timings);
        }
        let period = &mut self.period;
        if let Some(time) = stats.gpu_time {
            period.gpu_frames += 1;
            period.gpu_time += milliseconds(time);
        }

        let is_over = period.time.max(period.game_time) >= PERIOD;
        if is_over || !self.has_full_period {
            let mean = |time, frames| (frames > 0).then(|| time / f64::from(frames));
            let frame = mean(period.time, period.frames);
            stats.quads = stats.quads.saturating_sub(self.own_quads);
            self.summary = Summary { frame, gpu: mean(period.gpu_time, period.gpu_frames), stats };
            self.stages.publish(period.frames.max(1));
            self.systems.publish(period.frames.max(1));
            for (index, (shape, count)) in rows.enumerate() {
                let describe = || (without_paths(shape.name()), Color::hex(0x8fa3bf));
                self.rows.entry(index, describe).total = count as f64;
            }
            self.rows.publish(1);
        }
        if is_over {
            (self.period, self.has_full_period) = (Period::default(), true);
            self.stages.restart();
            self.systems.restart();
        }
    }

    fn add_timings(&mut self, timings: impl Iterator<Item = Timing>) {
        let mut stage_index = 0;
        for (index, Timing { stage, system, time, ways, .. }) in timings.enumerate() {
            let color = color_of(stage);
            let name = || system.map_or_else(|| format!("end of {stage:?}"), without_paths);
            let entry = self.systems.entry(index, || (name(), color));
            entry.total += milliseconds(time);
            entry.set_ways(ways);
            let describe = || (format!("{stage:?}"), color);
            self.stages.entry(stage_index, describe).total += milliseconds(time);
            // Each stage ends with its flush.
            stage_index += usize::from(system.is_none());
        }
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// Colours a stage and its systems by their part of the frame.
fn color_of(stage: Stage) -> Color {
    Color::hex(match stage {
        Stage::PreFixedUpdate | Stage::FixedUpdate | Stage::PostFixedUpdate => 0xb78cff,
        Stage::PreUpdate | Stage::Update | Stage::PostUpdate => 0x4fb0ff,
        Stage::PreRender | Stage::Render | Stage::PostRender => 0xff9f50,
        _ => 0x5fd4c4,
    })
}
