//! An emitter's saved state: its clock, and the runs of particles that may still be alive.

use mangle_core::prelude::*;

use super::schedule::Schedule;
use super::space::Pose;

/// Particles with consecutive numbers, born at equal intervals along a straight line. A burst is
/// one run. A stream is one run while its emitter stands still, and otherwise one for each frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct Run {
    /// The first particle's number, which selects its random values.
    pub(super) first: u32,
    pub(super) count: u32,
    /// The emitter's time at the first birth.
    pub(super) born: f64,
    pub(super) interval: f64,
    /// The emitter's pose at the first birth, and its velocity.
    pub(super) pose: Pose,
    pub(super) velocity: Vec3,
}

impl Run {
    /// Removes the oldest particles.
    fn skip(&mut self, count: u32) {
        let count = count.min(self.count);
        let seconds = f64::from(count) * self.interval;
        (self.first, self.count) = (self.first.wrapping_add(count), self.count - count);
        self.born += seconds;
        self.pose.position += self.velocity * seconds as f32;
    }

    /// Removes the particles that were born at or before a time.
    fn expire(&mut self, time: f64) {
        if self.born <= time {
            let is_burst = self.interval == 0.0;
            self.skip(if is_burst { self.count } else { self.births_until(time) });
        }
    }

    fn births_until(&self, time: f64) -> u32 {
        ((time - self.born) / self.interval + 1.0) as u32
    }

    /// Appends a later run, if the result describes the same particles.
    fn absorb(&mut self, next: &Self, is_local: bool) -> bool {
        let gap = next.born - (self.born + f64::from(self.count) * self.interval);
        let is_still = self.pose == next.pose && [self.velocity, next.velocity] == [Vec3::ZERO; 2];
        let fits = self.interval == next.interval
            && gap.abs() < 1e-7
            && self.first.wrapping_add(self.count) == next.first
            && (is_still || is_local);
        let Some(count) = self.count.checked_add(next.count).filter(|_| fits) else { return false };
        (self.count, self.pose, self.velocity) = (count, next.pose, next.velocity);
        true
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub(super) struct Progress {
    /// The pose in the last frame, or `None` before the first frame.
    pub(super) pose: Option<Pose>,
    pub(super) time: f64,
    /// The seed of an emitter that has none.
    pub(super) own_seed: u32,
    /// The part of an interval that is left until the stream's next birth.
    wait: f64,
    /// How many particles the stream has given, and how many bursts have been asked for.
    streamed: u32,
    requests: u32,
    /// The particles that have been asked for since the last frame.
    requested: u32,
    /// Both lists are in order of birth.
    stream: Vec<Run>,
    bursts: Vec<Run>,
    pub(super) is_finished: bool,
}

/// The stretch of an emitter's time that one frame covers, and the emitter's motion in that time.
pub(super) struct Step {
    pub(super) start: f64,
    pub(super) end: f64,
    /// The pose at the end.
    pose: Pose,
    velocity: Vec3,
}

impl Step {
    pub(super) fn run(&self, first: u32, count: u32, born: f64, interval: f64) -> Run {
        let position = self.pose.position - self.velocity * (self.end - born) as f32;
        let pose = Pose { position, ..self.pose };
        Run { first, count, born, interval, pose, velocity: self.velocity }
    }
}

impl Progress {
    pub(super) fn request(&mut self, count: u32) {
        self.requested = self.requested.saturating_add(count);
        self.is_finished &= count == 0;
    }

    pub(super) fn reset(&mut self) {
        self.stream.clear();
        self.bursts.clear();
        let (stream, bursts) = (std::mem::take(&mut self.stream), std::mem::take(&mut self.bursts));
        *self = Self { stream, bursts, ..Self::default() };
    }

    /// The runs in drawing order.
    pub(super) fn runs(&self) -> impl Iterator<Item = &Run> {
        self.stream.iter().chain(&self.bursts)
    }

    /// Moves on by one frame, and returns whether the emitter has just finished.
    pub(super) fn advance(&mut self, schedule: &Schedule<'_>, seconds: f32, pose: Pose) -> bool {
        let pose = if pose.is_finite() { pose } else { self.pose.unwrap_or_default() };
        let (velocity, warm_up) = match self.pose.replace(pose) {
            Some(last) => ((pose.position - last.position) / seconds, 0.0),
            None => (Vec3::ZERO, schedule.warm_up),
        };
        let velocity =
            if velocity.is_finite() && !schedule.is_local { velocity } else { Vec3::ZERO };
        let end = self.time + warm_up + f64::from(seconds);
        let step = Step { start: std::mem::replace(&mut self.time, end), end, pose, velocity };

        self.emit_stream(schedule, &step);
        let known = self.bursts.len();
        schedule.add_bursts(&step, &mut self.bursts);
        self.bursts[known..]
            .sort_unstable_by(|a, b| a.born.total_cmp(&b.born).then_with(|| a.first.cmp(&b.first)));
        if self.requested > 0 {
            let first = Schedule::first_of_burst(u32::MAX, self.requests.into());
            self.bursts.push(step.run(first, std::mem::take(&mut self.requested), end, 0.0));
            self.requests = self.requests.wrapping_add(1);
        }
        self.prune(schedule);

        let is_finished = self.runs().next().is_none() && !schedule.has_more_after(end);
        !std::mem::replace(&mut self.is_finished, is_finished) && is_finished
    }

    fn emit_stream(&mut self, schedule: &Schedule<'_>, step: &Step) {
        /// A birth that falls on a frame's end, give or take rounding, belongs to the next frame.
        const ROUNDING: f64 = 1e-6;
        let Schedule { rate, life, duration, .. } = *schedule;
        let amount = rate * (step.end.min(duration) - step.start);
        if amount <= 0.0 {
            return;
        }
        let (wait, count) = (self.wait, (amount - self.wait - ROUNDING).ceil().max(0.0));
        self.wait = (wait + count - amount).clamp(0.0, 1.0);
        // After a very long frame, only the last births are of any use.
        let dead = ((step.end - life - step.start) * rate - wait).floor().max(0.0);
        let kept = (count - dead).clamp(0.0, schedule.max_particles.into());
        let number = |births: f64| self.streamed.wrapping_add(births as u64 as u32);
        let born = step.start + (wait + count - kept) / rate;
        let run = step.run(number(count - kept), kept as u32, born, rate.recip());
        self.streamed = number(count);
        if run.count > 0
            && !self.stream.last_mut().is_some_and(|last| last.absorb(&run, schedule.is_local))
        {
            self.stream.push(run);
        }
    }

    /// Removes the particles that are past the longest life, and the oldest ones over the limit.
    fn prune(&mut self, schedule: &Schedule<'_>) {
        let mut room = schedule.max_particles;
        for runs in [&mut self.bursts, &mut self.stream] {
            for run in runs.iter_mut().rev() {
                run.expire(self.time - schedule.life);
                run.skip(run.count.saturating_sub(room));
                room -= run.count;
            }
            runs.retain(|run| run.count > 0 && run.born.is_finite());
        }
    }
}
