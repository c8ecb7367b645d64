//! The [`Timer`] field.

use mangle_core::NeedsSystem;
use mangle_core::prelude::*;

use crate::{SLACK, not_negative};

/// The most times that a timer finishes in one tick, so that a tiny period can't hang the game.
const MOST_LAPS: f64 = 1000.0;

/// The event that a [`Timer`] posts to its row, each time that it finishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub struct TimerFinished {
    /// The timer's [tag](Timer::with_tag).
    pub tag: u32,
}

/// Counts down in fixed steps, and posts [`TimerFinished`] to its row.
///
/// Every timer in a row ticks by itself, however many a struct has, also in an `Option` or a `Vec`. A
/// timer in an alias or in extra data waits for [`tick`](Self::tick). The default timer has finished.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_tween::prelude::*;
///
/// #[derive(Mangle)] struct Hen { timer: Timer, eggs: u32 }
///
/// #[system]
/// fn lay(#[event] _: &TimerFinished, eggs: &mut u32) {
///     *eggs += 1;
/// }
///
/// #[derive(Schema)] #[mangle(types(Hen), systems(lay), plugins(TweenPlugin))] struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let hen = registry.add(Hen { timer: Timer::repeating(0.05), eggs: 0 });
/// registry.process(0.1)?;
/// assert_eq!(*registry.get(hen).unwrap().eggs, 2);
/// # Ok::<(), mangle_core::Error>(())
/// ```
// A system binds one field of a type in each struct. As a part, each timer is a struct of its own.
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Timer {
    countdown: Countdown,
}

#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(rename = "Timer", default, deny_unknown_fields))]
pub(crate) struct Countdown {
    seconds: f32,
    repeats: bool,
    ignores_pause: bool,
    tag: u32,
    /// In the current lap. After a lap that ended within `SLACK`, it is just below zero.
    elapsed: f64,
    finished: bool,
    /// The laps that `just_finished` tells of: those of the step or, after the steps, of the frame.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "crate::is_default"))]
    laps: u32,
    /// The laps of the fixed steps since the last `Update`.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "crate::is_default"))]
    laps_in_frame: u32,
}

impl NeedsSystem for Countdown {
    const FIX: &str =
        "list `RenderPlugin` or `TweenPlugin`, or give the timer an `Alias` and call its `tick`";
}

impl Countdown {
    fn tick(&mut self, seconds: f32) -> u32 {
        self.laps = 0;
        if self.finished {
            return 0;
        }
        self.elapsed += not_negative(seconds.clamp(0.0, f32::MAX));
        let period = not_negative(self.seconds);
        if self.elapsed * (1.0 + SLACK) < period {
            return 0;
        }
        (self.laps, self.elapsed) = match (self.elapsed * (1.0 + SLACK) / period).floor() {
            _ if !self.repeats => (1, period),
            _ if period == 0.0 => (1, 0.0),
            laps if laps > MOST_LAPS => (MOST_LAPS as u32, self.elapsed % period),
            laps => (laps as u32, self.elapsed - laps * period),
        };
        self.finished = !self.repeats;
        self.laps
    }
}

impl Timer {
    /// A timer that finishes once, after `seconds`.
    pub fn once(seconds: f32) -> Self {
        Self { countdown: Countdown { seconds, ..Countdown::default() } }
    }

    /// A timer that finishes every `seconds`. What is left of a step counts towards the next time.
    pub fn repeating(seconds: f32) -> Self {
        Self { countdown: Countdown { seconds, repeats: true, ..Countdown::default() } }
    }

    /// Makes the timer start out finished, with no event, like a cooldown that is ready. It waits for
    /// [`restart`](Self::restart).
    #[must_use]
    pub const fn finished(mut self) -> Self {
        self.countdown.finished = true;
        self
    }

    /// Makes the timer go on while the game is paused, as in a menu.
    #[must_use]
    pub const fn ignoring_pause(mut self) -> Self {
        self.countdown.ignores_pause = true;
        self
    }

    /// Sets a number for [`TimerFinished`], to tell a row's timers apart.
    #[must_use]
    pub const fn with_tag(mut self, tag: u32) -> Self {
        self.countdown.tag = tag;
        self
    }

    /// Whether the timer finished in this fixed step or, outside the fixed stages, in this frame. So a
    /// system in any stage sees it once.
    pub const fn just_finished(&self) -> bool {
        self.countdown.laps > 0
    }

    /// Whether the timer has stopped. A repeating timer never stops by itself.
    pub const fn is_finished(&self) -> bool {
        self.countdown.finished
    }

    /// The seconds from a start to the finish.
    pub const fn duration(&self) -> f32 {
        self.countdown.seconds
    }

    /// Changes the duration, and keeps the time that has passed.
    pub const fn set_duration(&mut self, seconds: f32) {
        self.countdown.seconds = seconds;
    }

    /// The seconds until the timer next finishes, or zero if it has stopped.
    pub fn remaining(&self) -> f32 {
        let Countdown { seconds, elapsed, finished, .. } = self.countdown;
        if finished { 0.0 } else { (not_negative(seconds) - elapsed.max(0.0)).max(0.0) as f32 }
    }

    /// How much of the duration has passed, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        let Countdown { seconds, elapsed, finished, .. } = self.countdown;
        match finished || not_negative(seconds) == 0.0 {
            true => 1.0,
            false => (elapsed / f64::from(seconds)).clamp(0.0, 1.0) as f32,
        }
    }

    /// Starts the timer again from its whole duration.
    pub const fn restart(&mut self) {
        (self.countdown.elapsed, self.countdown.finished) = (0.0, false);
    }

    /// Advances a timer that is in an alias or in extra data, and returns how many times it finished.
    /// That posts no event, and [`just_finished`](Self::just_finished) then tells of this call.
    ///
    /// ```
    /// let mut timer = mangle_tween::Timer::repeating(2.0);
    /// assert_eq!((timer.tick(5.0), timer.remaining()), (2, 1.0));
    /// ```
    pub fn tick(&mut self, seconds: f32) -> u32 {
        self.countdown.tick(seconds)
    }
}

impl Default for Timer {
    fn default() -> Self {
        Self::once(0.0).finished()
    }
}

#[system(optional, while_paused, stage = PreFixedUpdate | Update)]
pub(crate) fn tick_timers<R: Schema>(
    #[exhaustive] countdown: &mut Countdown,
    delta: Delta,
    mut cx: Context<R>,
) {
    let is_step = cx.stage() == Stage::PreFixedUpdate;
    if is_step || countdown.ignores_pause && cx.is_paused() {
        let laps = countdown.tick(delta.seconds());
        countdown.laps_in_frame = countdown.laps_in_frame.saturating_add(laps);
        (0..laps).for_each(|_| cx.post_to(cx.handle(), TimerFinished { tag: countdown.tag }));
    }
    if !is_step {
        countdown.laps = std::mem::take(&mut countdown.laps_in_frame);
    }
}
