//! The [`Tween`] field, and how one is built.

use std::fmt;

use mangle_core::prelude::*;
use mangle_core::{Identity, NeedsSystem};

use crate::playback::Progress;
use crate::{Ease, TweenTarget, Tweenable};

pub(crate) type ValueOf<X> = <X as TweenTarget>::Value;
type ChangeOf<X> = <ValueOf<X> as Tweenable>::Change;

/// One step of a [`Tween`]. Durations are in seconds, and a negative one counts as zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum TweenStep<V, Change = V> {
    /// Jumps to a value.
    From(V),
    /// Moves to a value.
    To(V, f32),
    /// Moves by a change, from where the previous step ended.
    By(Change, f32),
    /// Holds the value.
    Wait(f32),
    /// The curve of the moves before this step, back to the previous `Ease`.
    Ease(Ease),
}

/// How often a [`Tween`] plays its steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Repeat {
    /// One time.
    #[default]
    Once,
    /// This many times in all, each from the value at which the tween began.
    Times(u32),
    /// Like `Times`, without end.
    Forever,
    /// There and back, without end.
    PingPong,
    /// There and back, this many times.
    PingPongTimes(u32),
}

/// Moves a value in its struct through a list of steps. `X` is the [target](TweenTarget), such as
/// [`Position2d`](crate::Position2d).
///
/// A tween begins from the value that it finds in its first fixed step, and overwrites the value until
/// its row hears [`TweenFinished`](crate::TweenFinished). To play another tween, assign it to the field.
/// The default tween has no steps, and does nothing.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_tween::prelude::*;
///
/// let hop = Tween::<Position2d>::new()
///     .by(vec2(0.0, 20.0), 0.25).ease(Ease::QuadOut)
///     .by(vec2(0.0, -20.0), 0.5).ease(Ease::BounceOut)
///     .wait(0.25)
///     .repeat(3);
/// assert_eq!(hop.duration(), 3.0);
/// ```
///
/// A tween that could never play is a compile error:
///
/// ```compile_fail,E0080
/// # use mangle_core::prelude::*;
/// # use mangle_tween::prelude::*;
/// #[derive(Mangle)] struct Ghost { no_transform: Tween<Position2d> }
/// #[derive(Schema)] #[mangle(types(Ghost), plugins(TweenPlugin))] struct Game;
/// ```
///
/// ```compile_fail,E0080
/// # use mangle_core::prelude::*;
/// # use mangle_tween::prelude::*;
/// #[derive(Alias)] struct Heat(f32);
/// #[derive(Mangle)] struct Oven { heat: Heat, not_listed: Option<Tween<Heat>> }
/// #[derive(Schema)] #[mangle(types(Oven), plugins(TweenPlugin))] struct Game;
/// Registry::<Game>::default();
/// ```
#[derive(Mangle)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
#[cfg_attr(
    feature = "scene",
    serde(bound(
        serialize = "ValueOf<X>: serde::Serialize, ChangeOf<X>: serde::Serialize",
        deserialize = "ValueOf<X>: serde::Deserialize<'de>, ChangeOf<X>: serde::Deserialize<'de>"
    ))
)]
pub struct Tween<X: TweenTarget> {
    /// The steps, in order.
    pub steps: Vec<TweenStep<ValueOf<X>, ChangeOf<X>>>,
    /// The curve of the moves that no [`TweenStep::Ease`] follows.
    pub ease: Ease,
    /// How often the steps play.
    pub repeat: Repeat,
    /// How fast the tween plays. The default is 1, and 0 holds it.
    pub speed: f32,
    /// Whether the tween goes on while the game is paused, as in a menu.
    pub ignores_pause: bool,
    /// A number for [`TweenFinished`](crate::TweenFinished), to tell a row's tweens of one target apart.
    pub tag: u32,
    /// `None` until the first step.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "Option::is_none"))]
    pub(crate) progress: Option<Progress<ValueOf<X>>>,
    /// While a frame is drawn: the true value, and the value that is shown in its place.
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(crate) shown: Option<[ValueOf<X>; 2]>,
}

impl<X: TweenTarget> Tween<X> {
    /// A tween with no steps.
    pub const fn new() -> Self {
        Self {
            steps: Vec::new(),
            ease: Ease::Linear,
            repeat: Repeat::Once,
            speed: 1.0,
            ignores_pause: false,
            tag: 0,
            progress: None,
            shown: None,
        }
    }

    fn then(mut self, step: TweenStep<ValueOf<X>, ChangeOf<X>>) -> Self {
        self.steps.push(step);
        self
    }

    /// Adds a jump to a value. As the first step, it says where the tween begins.
    #[must_use]
    pub fn from(self, value: ValueOf<X>) -> Self {
        self.then(TweenStep::From(value))
    }

    /// Adds a move to a value.
    #[must_use]
    pub fn to(self, value: ValueOf<X>, seconds: f32) -> Self {
        self.then(TweenStep::To(value, seconds))
    }

    /// Adds a move by a change, from where the previous step ends.
    #[must_use]
    pub fn by(self, change: ChangeOf<X>, seconds: f32) -> Self {
        self.then(TweenStep::By(change, seconds))
    }

    /// Adds a time in which the value is held.
    #[must_use]
    pub fn wait(self, seconds: f32) -> Self {
        self.then(TweenStep::Wait(seconds))
    }

    /// Sets the curve of the moves since the previous call. The last call also covers the moves after it.
    #[must_use]
    pub fn ease(mut self, ease: Ease) -> Self {
        self.ease = ease;
        self.then(TweenStep::Ease(ease))
    }

    /// Plays the steps this many times in all, or after [`ping_pong`](Self::ping_pong), there and back
    /// this many times.
    #[must_use]
    pub const fn repeat(mut self, times: u32) -> Self {
        self.repeat = match self.repeat {
            Repeat::PingPong | Repeat::PingPongTimes(_) => Repeat::PingPongTimes(times),
            _ => Repeat::Times(times),
        };
        self
    }

    /// Plays the steps without end, each time from the value at which the tween began.
    #[must_use]
    pub const fn forever(mut self) -> Self {
        self.repeat = match self.repeat {
            Repeat::PingPong | Repeat::PingPongTimes(_) => Repeat::PingPong,
            _ => Repeat::Forever,
        };
        self
    }

    /// Plays the steps forwards and then backwards, without end unless [`repeat`](Self::repeat) gives a
    /// count. A wait before the first move or after the last happens at both ends.
    #[must_use]
    pub const fn ping_pong(mut self) -> Self {
        self.repeat = match self.repeat {
            Repeat::Times(times) | Repeat::PingPongTimes(times) => Repeat::PingPongTimes(times),
            _ => Repeat::PingPong,
        };
        self
    }

    /// Sets [`ignores_pause`](Self::ignores_pause).
    #[must_use]
    pub const fn ignoring_pause(mut self) -> Self {
        self.ignores_pause = true;
        self
    }

    /// Sets the [`speed`](Self::speed).
    #[must_use]
    pub const fn with_speed(mut self, speed: f32) -> Self {
        self.speed = speed;
        self
    }

    /// Sets the [`tag`](Self::tag).
    #[must_use]
    pub const fn with_tag(mut self, tag: u32) -> Self {
        self.tag = tag;
        self
    }
}

impl<X: TweenTarget + Identity> NeedsSystem for Tween<X> {
    const FIX: &str = "list `tween::<X>` in `systems(..)` for a `Tween<X>` of your own, and otherwise `RenderPlugin` or `TweenPlugin`";
}

// The derives would ask for these traits of `X` too.

impl<X: TweenTarget> Default for Tween<X> {
    fn default() -> Self {
        Self::new()
    }
}

impl<X: TweenTarget> Clone for Tween<X> {
    fn clone(&self) -> Self {
        Self { steps: self.steps.clone(), ..*self }
    }
}

impl<X: TweenTarget> PartialEq for Tween<X> {
    fn eq(&self, other: &Self) -> bool {
        let rest =
            |it: &Self| (it.ease, it.repeat, it.speed, it.ignores_pause, it.tag, it.progress);
        self.steps == other.steps && rest(self) == rest(other)
    }
}

impl<X: TweenTarget> fmt::Debug for Tween<X> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tween = formatter.debug_struct("Tween");
        tween.field("steps", &self.steps).field("repeat", &self.repeat);
        tween.field("progress", &self.progress).finish_non_exhaustive()
    }
}
