//! Tweens, easing and timers. They need no OpenGL, and the renderer's plugin and prelude include them.
//!
//! A [`Tween`] is a field that moves another field of its struct, and a [`Timer`] is a field that
//! counts down. Both advance in fixed steps, and pause and save with the game.
//!
//! ```
//! use mangle_core::prelude::*;
//! use mangle_transform::Transform2d;
//! use mangle_tween::prelude::*;
//!
//! #[derive(Mangle)] struct Lift(Transform2d, Tween<Position2d>);
//! #[derive(Schema)] #[mangle(types(Lift), plugins(TweenPlugin))] struct Game;
//!
//! let mut registry = Registry::<Game>::default();
//! let rise = Tween::new().by(vec2(0.0, 64.0), 0.1).ease(Ease::SineInOut);
//! let lift = registry.add(Lift(Transform2d::IDENTITY, rise));
//! registry.process(0.1)?;
//! assert_eq!(registry.peek::<&Transform2d>(lift).unwrap().position, vec2(0.0, 64.0));
//! # Ok::<(), mangle_core::Error>(())
//! ```

mod ease;
mod field;
mod playback;
mod plugin;
mod target;
mod timeline;
mod timer;
mod value;

pub use crate::field::{Repeat, TweenStep};
pub use crate::prelude::*;

/// What most games need: `use mangle_tween::prelude::*;`.
pub mod prelude {
    pub use crate::ease::Ease;
    pub use crate::field::Tween;
    pub use crate::playback::TweenFinished;
    pub use crate::plugin::{TweenPlugin, tween};
    pub use crate::target::{Position2d, Rotation2d, Scale2d, TweenTarget};
    #[cfg(feature = "3d")]
    pub use crate::target::{Position3d, Rotation3d, Scale3d};
    pub use crate::timer::{Timer, TimerFinished};
    pub use crate::value::Tweenable;
}

/// A time counts as reached this fraction early, so that rounding can't make five steps of 0.02 s fall
/// short of 0.1 s.
const SLACK: f64 = 2e-7;

/// A duration or a speed, in which NaN and negative numbers count as zero.
fn not_negative(number: f32) -> f64 {
    number.max(0.0).into()
}

/// Skips private state that hand-written scenes don't have.
#[cfg(feature = "scene")]
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
