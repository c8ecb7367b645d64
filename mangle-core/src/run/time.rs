//! Frame time, the fixed-step accumulator, pausing and freezing.

use std::cell::Cell;

use super::stage::Stage;
use crate::error::Error;

/// The time that the current step covers: the fixed step in the fixed stages, and otherwise the
/// `delta` passed to `process` or `run`. A receiver gets the sending system's delta, or zero if the
/// event was emitted on the registry. In a paused game it is zero, except for the systems that are
/// `while_paused` or belong to a pausing state.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[system]
/// fn age(seconds: &mut f32, delta: Delta) {
///     *seconds += delta.seconds();
/// }
///
/// // A system is still a function.
/// let mut seconds = 1.0;
/// age(&mut seconds, Delta::from_seconds(0.5));
/// assert_eq!(seconds, 1.5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Delta {
    seconds: f32,
}

impl Delta {
    /// A step of this length, for calling a system in a test.
    pub const fn from_seconds(seconds: f32) -> Self {
        Self { seconds }
    }

    /// The step's length in seconds.
    #[inline(always)]
    pub const fn seconds(self) -> f32 {
        self.seconds
    }

    #[inline]
    pub(crate) fn checked(seconds: f32) -> Result<Self, Error> {
        if (0.0..f32::INFINITY).contains(&seconds) {
            Ok(Self { seconds })
        } else {
            Err(Error::InvalidDelta { seconds })
        }
    }
}

/// A registry's clocks, except for game time, which is kept in `events/delays/timeline.rs`.
pub(crate) struct Time {
    /// The delta that running systems receive.
    pub(crate) delta: Delta,
    /// The delta that `process` was last given.
    pub(crate) real_delta: Delta,
    /// The stage that is running, or that ran last.
    pub(crate) stage: Stage,
    pub(crate) clock: FixedClock,
    pub(crate) pause: Pause,
    /// While the game is frozen, how many more frames may run in full.
    pub(crate) frozen: Cell<Option<u32>>,
}

impl Time {
    pub(crate) fn new() -> Self {
        let clock = FixedClock { step: 1.0 / 60.0, max_steps: 8, owed: 0.0 };
        let (delta, pause) = (Delta::default(), Pause::default());
        Self {
            delta,
            real_delta: delta,
            stage: Stage::PreInit,
            clock,
            pause,
            frozen: Cell::new(None),
        }
    }

    /// Whether the next frame runs every stage. In a frozen game, this uses up one allowed frame.
    #[inline(always)]
    pub(crate) fn begin_full_frame(&mut self) -> bool {
        match self.frozen.get_mut() {
            None => {}
            Some(0) => return false,
            Some(allowed) => *allowed -= 1,
        }
        true
    }
}

/// The reasons why a game is paused, as a bit set, so that a frame tests them all at once.
#[derive(Default)]
pub(crate) struct Pause(Cell<u8>);

impl Pause {
    const BY_CALL: u8 = 1;
    const BY_STATE: u8 = 2;
    const IN_FRAME: u8 = 4;

    #[inline(always)]
    pub(crate) fn is_on(&self) -> bool {
        self.0.get() != 0
    }

    /// Whether the stages that are about to run should be paused ones.
    #[inline(always)]
    pub(crate) fn is_wanted(&self) -> bool {
        self.0.get() & !Self::IN_FRAME != 0
    }

    /// Whether `set_paused(true)` is in force.
    #[cfg(feature = "scene")]
    pub(crate) fn is_by_call(&self) -> bool {
        self.0.get() & Self::BY_CALL != 0
    }

    pub(crate) fn set_by_call(&self, is_on: bool) {
        self.set(Self::BY_CALL, is_on);
    }

    pub(crate) fn set_by_state(&self, is_on: bool) {
        self.set(Self::BY_STATE, is_on);
    }

    /// Marks the stages of a paused frame, which stays paused to its end.
    #[inline]
    pub(crate) fn set_in_frame(&self, is_on: bool) {
        self.set(Self::IN_FRAME, is_on);
    }

    #[inline]
    fn set(&self, reason: u8, is_on: bool) {
        self.0.set(if is_on { self.0.get() | reason } else { self.0.get() & !reason });
    }
}

/// The accumulator that turns variable frame times into fixed steps.
#[derive(Clone, Copy)]
pub(crate) struct FixedClock {
    pub(crate) step: f32,
    pub(crate) max_steps: u32,
    /// Seconds that have passed, and that no fixed step has covered yet.
    pub(crate) owed: f64,
}

impl FixedClock {
    /// A step is due this fraction early, so that rounding can't turn 3/60 s into two steps.
    const SLACK: f64 = 1e-4;

    #[inline]
    pub(crate) fn fraction(&self) -> f32 {
        (self.owed / f64::from(self.step)).clamp(0.0, 1.0) as f32
    }

    /// Adds a frame's time, and returns how many fixed steps to run. Steps beyond `max_steps` are
    /// discarded, so a slow machine runs in slow motion instead of falling ever further behind.
    #[inline]
    pub(crate) fn advance(&mut self, frame: Delta) -> u32 {
        let step = f64::from(self.step);
        self.owed += f64::from(frame.seconds);
        let due = (self.owed / step + Self::SLACK) as u32;
        if due > self.max_steps {
            self.owed %= step;
            return self.max_steps;
        }
        self.owed -= f64::from(due) * step;
        due
    }
}
