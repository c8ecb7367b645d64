//! Time passing through one clip.

use std::sync::Arc;

use crate::d2::animation::LoopMode;

/// Keeps a frame short whatever the speed.
const MOST_ROUNDS: f64 = 1024.0;

/// Where an animator is in one clip.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub(super) struct Playhead {
    pub(super) time: f32,
    /// It has moved on from where it was started or sought to.
    pub(super) started: bool,
    /// It is on the way back of a ping-pong.
    pub(super) is_returning: bool,
    pub(super) is_finished: bool,
}

/// What a playhead does, in order.
pub(super) enum Move {
    /// It has covered the times after `from`, up to and with `to`.
    Passed {
        from: f32,
        to: f32,
    },
    /// It has been put at this time.
    Landed(f32),
    Looped,
    Finished,
}

impl Playhead {
    /// Its time within a clip. Played backwards, a clip begins at its end.
    pub(super) fn time_in(&self, duration: f32, speed: f32) -> f32 {
        match self.time {
            0.0 if !self.started && speed < 0.0 => duration,
            time if time > 0.0 => time.min(duration),
            _ => 0.0,
        }
    }

    /// Moves by `seconds` of the clip, which may be below zero.
    pub(super) fn advance(
        &mut self,
        seconds: f32,
        duration: f32,
        mode: LoopMode,
        mut tell: impl FnMut(Move),
    ) {
        if seconds == 0.0 || !seconds.is_finite() {
            return;
        }
        self.time = self.time_in(duration, seconds);
        self.is_returning &= mode == LoopMode::PingPong;
        if !std::mem::replace(&mut self.started, true) {
            tell(Move::Landed(self.time));
        }
        if duration == 0.0 && mode != LoopMode::Once {
            return;
        }
        let (mut left, round) = (f64::from(seconds.abs()), 2.0 * f64::from(duration));
        if mode != LoopMode::Once && left > MOST_ROUNDS * round {
            left = MOST_ROUNDS * round + left % round;
        }
        loop {
            let is_forward = (seconds > 0.0) != self.is_returning;
            let (from, edge) = (self.time, if is_forward { duration } else { 0.0 });
            let room = (f64::from(edge) - f64::from(from)).abs();
            let step = if is_forward { left } else { -left };
            self.time = if left < room { (f64::from(from) + step) as f32 } else { edge };
            tell(Move::Passed { from, to: self.time });
            if self.time != edge {
                self.is_finished = false;
                return;
            }
            left = (left - room).max(0.0);
            match mode {
                LoopMode::Once => {
                    if !std::mem::replace(&mut self.is_finished, true) || from != edge {
                        tell(Move::Finished);
                    }
                    return;
                }
                LoopMode::Loop => {
                    self.time = duration - edge;
                    tell(Move::Looped);
                    tell(Move::Landed(self.time));
                }
                LoopMode::PingPong => {
                    self.is_returning = !self.is_returning;
                    if !self.is_returning {
                        tell(Move::Looped);
                    }
                }
            }
        }
    }
}

/// A clip that is on its way out of a crossfade.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct Fading {
    pub(super) clip: Arc<str>,
    pub(super) mode: LoopMode,
    pub(super) speed: f32,
    pub(super) playhead: Playhead,
    /// How long the next clip takes to cover it and all before it.
    pub(super) seconds: f32,
    pub(super) elapsed: f32,
}

impl Fading {
    /// How much of the pose is the next clip's. It eases in and out, so that no joint jerks.
    pub(super) fn covered(&self) -> f32 {
        let part = self.elapsed / self.seconds;
        let part = if part < 1.0 { part.max(0.0) } else { 1.0 };
        part * part * (3.0 - 2.0 * part)
    }
}
