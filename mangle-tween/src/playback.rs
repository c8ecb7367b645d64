//! Plays a tween: advances it in fixed steps, and shows it between its last two steps while drawing.

use std::fmt;
use std::marker::PhantomData;

use mangle_core::prelude::*;

use crate::field::ValueOf;
use crate::timeline::Timeline;
use crate::{SLACK, Tween, TweenTarget, Tweenable, not_negative};

/// The event that a [`Tween<X>`] posts to its row, once it has written its last value.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_tween::prelude::*;
/// #[system]
/// fn vanish<R: Schema>(#[event] _: &TweenFinished<Scale2d>, mut cx: Context<R>) {
///     cx.drop_deferred(cx.handle());
/// }
/// ```
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct TweenFinished<X> {
    /// The tween's [`tag`](Tween::tag).
    pub tag: u32,
    #[cfg_attr(feature = "scene", serde(skip))]
    target: PhantomData<fn() -> X>,
}

impl<X> Clone for TweenFinished<X> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<X> Copy for TweenFinished<X> {}

impl<X> fmt::Debug for TweenFinished<X> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("TweenFinished").field("tag", &self.tag).finish()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(crate) struct Progress<V> {
    /// The value that the tween found in its first step.
    start: V,
    elapsed: f64,
    /// How far the last fixed step advanced the tween, or zero if there is nothing to interpolate.
    last_step: f64,
    is_finished: bool,
}

impl<X: TweenTarget> Tween<X> {
    /// Whether the tween has played to its end, or has no steps.
    pub fn is_finished(&self) -> bool {
        self.steps.is_empty() || self.progress.is_some_and(|it| it.is_finished)
    }

    /// The seconds that the tween takes at a speed of 1, with all its repeats. They may be infinite.
    pub fn duration(&self) -> f32 {
        Timeline::of(self).duration() as f32
    }

    /// Plays the tween again, from the value at which it first began.
    pub fn restart(&mut self) {
        if let Some(progress) = &mut self.progress {
            (progress.elapsed, progress.last_step, progress.is_finished) = (0.0, 0.0, false);
        }
    }

    /// Advances a tween that no system plays, such as one in extra data, and writes its value. Returns
    /// whether this call finished the tween.
    ///
    /// ```
    /// # use mangle_tween::prelude::*;
    /// let (mut tween, mut volume) = (Tween::<f32>::new().to(0.0, 2.0), 1.0);
    /// assert!(!tween.advance(&mut volume, 0.5) && volume == 0.75);
    /// assert!(tween.advance(&mut volume, 9.0) && volume == 0.0);
    /// ```
    pub fn advance(&mut self, value: &mut ValueOf<X>, seconds: f32) -> bool {
        if self.is_finished() {
            self.stop_interpolating();
            return false;
        }
        let (start, before) = self.progress.map_or((*value, 0.0), |it| (it.start, it.elapsed));
        let last_step = not_negative((seconds * self.speed).clamp(0.0, f32::MAX));
        let (timeline, elapsed) = (Timeline::of(self), before + last_step);
        let duration = timeline.duration();
        let is_finished = elapsed * (1.0 + SLACK) >= duration;
        let elapsed = if is_finished { elapsed.max(duration) } else { elapsed };
        *value = timeline.value_at(start, elapsed);
        self.progress = Some(Progress { start, elapsed, last_step, is_finished });
        is_finished
    }

    fn stop_interpolating(&mut self) {
        if let Some(progress) = &mut self.progress {
            progress.last_step = 0.0;
        }
    }

    /// The work of the system [`tween`](crate::tween()), in each of its stages. The renderer's system
    /// for colours calls it too.
    #[doc(hidden)]
    pub fn play<R: Schema>(&mut self, value: &mut ValueOf<X>, delta: Delta, cx: &mut Context<R>) {
        // Not only in `PostRender`, since an error may have cut the last frame short.
        self.put_back(value);
        let has_finished = match cx.stage() {
            Stage::FixedUpdate => self.advance(value, delta.seconds()),
            // The delta is zero in a frozen game, which may be paused too.
            Stage::PreRender if self.ignores_pause && cx.is_paused() && delta.seconds() > 0.0 => {
                let has_finished = self.advance(value, delta.seconds());
                self.stop_interpolating();
                has_finished
            }
            // An editor shows a scene as it is written.
            Stage::PreRender if self.progress.is_some() || !cx.is_frozen() => {
                return self.show(value, cx.fixed_fraction());
            }
            _ => false,
        };
        if has_finished {
            cx.post_to(cx.handle(), TweenFinished::<X> { tag: self.tag, target: PhantomData });
        }
    }

    fn show(&mut self, value: &mut ValueOf<X>, fraction: f32) {
        let shown = match self.progress {
            // What fades in mustn't be seen whole in the frames before its first step.
            None => Timeline::of(self).value_at(*value, 0.0),
            Some(Progress { last_step: 0.0, .. }) => return,
            Some(Progress { start, elapsed, last_step, .. }) => {
                let (timeline, before) = (Timeline::of(self), elapsed - last_step);
                if timeline.value_at(start, elapsed) != *value {
                    // The game has written the value, or physics has already interpolated it.
                    return;
                } else if timeline.jumps(start, before, elapsed) {
                    timeline.value_at(start, before + last_step * f64::from(fraction))
                } else {
                    // A straight line, as physics draws whatever rides on this.
                    timeline.value_at(start, before).towards(*value, fraction)
                }
            }
        };
        if shown != *value {
            self.shown = Some([std::mem::replace(value, shown), shown]);
        }
    }

    fn put_back(&mut self, value: &mut ValueOf<X>) {
        // A running tween owns its value, part of which another tween may have shown since.
        if let Some([truth, shown]) = self.shown.take()
            && (self.progress.is_some() || *value == shown)
        {
            *value = truth;
        }
    }
}
