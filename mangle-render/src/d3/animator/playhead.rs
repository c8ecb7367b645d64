//! The playback position within a clip, and the state of a crossfade.

use std::sync::Arc;

use crate::d2::animation::LoopMode;

/// The most round trips through a clip in one frame, which bounds the work at any speed.
const MAX_ROUND_TRIPS: f64 = 1024.0;

/// An animator's position in one clip.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub(super) struct Playhead {
    pub(super) time: f32,
    /// Whether playback has advanced since it was started or last sought.
    pub(super) started: bool,
    /// Whether playback is on the return leg of a ping-pong.
    pub(super) is_returning: bool,
    pub(super) is_finished: bool,
}

/// A step that [`Playhead::advance`] reports.
pub(super) enum Step {
    /// Playback covered the times from `from` (exclusive) to `to` (inclusive).
    Passed {
        from: f32,
        to: f32,
    },
    /// Playback jumped to this time.
    Jumped(f32),
    Looped,
    Finished,
}

impl Playhead {
    /// The time, clamped to the clip. A clip that is played backwards begins at its end.
    pub(super) fn time_in(&self, duration: f32, speed: f32) -> f32 {
        match self.time {
            0.0 if !self.started && speed < 0.0 => duration,
            time if time > 0.0 => time.min(duration),
            _ => 0.0,
        }
    }

    /// Advances by `seconds` of clip time, which may be negative, and reports each step in order.
    pub(super) fn advance(
        &mut self,
        seconds: f32,
        duration: f32,
        mode: LoopMode,
        mut report: impl FnMut(Step),
    ) {
        if seconds == 0.0 || !seconds.is_finite() {
            return;
        }
        self.time = self.time_in(duration, seconds);
        self.is_returning &= mode == LoopMode::PingPong;
        if !std::mem::replace(&mut self.started, true) {
            report(Step::Jumped(self.time));
        }
        if duration == 0.0 && mode != LoopMode::Once {
            return;
        }
        let (mut left, round) = (f64::from(seconds.abs()), 2.0 * f64::from(duration));
        if mode != LoopMode::Once && left > MAX_ROUND_TRIPS * round {
            left = MAX_ROUND_TRIPS * round + left % round;
        }
        loop {
            let is_forward = (seconds > 0.0) != self.is_returning;
            let (from, edge) = (self.time, if is_forward { duration } else { 0.0 });
            let to_edge = (f64::from(edge) - f64::from(from)).abs();
            let step = if is_forward { left } else { -left };
            self.time = if left < to_edge { (f64::from(from) + step) as f32 } else { edge };
            report(Step::Passed { from, to: self.time });
            if self.time != edge {
                self.is_finished = false;
                return;
            }
            left = (left - to_edge).max(0.0);
            match mode {
                LoopMode::Once => {
                    if !std::mem::replace(&mut self.is_finished, true) || from != edge {
                        report(Step::Finished);
                    }
                    return;
                }
                LoopMode::Loop => {
                    self.time = duration - edge;
                    report(Step::Looped);
                    report(Step::Jumped(self.time));
                }
                LoopMode::PingPong => {
                    self.is_returning = !self.is_returning;
                    if !self.is_returning {
                        report(Step::Looped);
                    }
                }
            }
        }
    }
}

/// A clip that is fading out.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct Fading {
    pub(super) clip: Arc<str>,
    pub(super) mode: LoopMode,
    pub(super) speed: f32,
    pub(super) playhead: Playhead,
    /// The time that the next clip takes to replace this clip and all earlier ones.
    pub(super) seconds: f32,
    pub(super) elapsed: f32,
}

impl Fading {
    /// The blend weight of the next clip, eased with smoothstep so that joints don't jerk.
    pub(super) fn next_weight(&self) -> f32 {
        let fraction = self.elapsed / self.seconds;
        let fraction = if fraction < 1.0 { fraction.max(0.0) } else { 1.0 };
        fraction * fraction * (3.0 - 2.0 * fraction)
    }
}
