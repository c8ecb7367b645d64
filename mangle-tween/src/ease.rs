//! Easing curves.
//!
//! The crates for easing call the platform's `sin` and `powf`, whose last bits differ between
//! platforms. A tween is part of a game's state, so these curves use libm.

use std::f32::consts::{FRAC_PI_2, TAU};

use libm::{cosf, exp2f};

use crate::Tweenable;

/// How a change is spread over its time. `In` starts slowly, `Out` ends slowly, and `InOut` does both.
///
/// ```
/// use mangle_tween::Ease;
///
/// assert_eq!(Ease::QuadIn.at(0.5), 0.25);
/// assert_eq!(Ease::QuadOut.between(100.0, 200.0, 0.5), 175.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Ease {
    /// At a steady speed.
    #[default]
    Linear,
    /// At the start: a quarter of a sine wave, the gentlest curve.
    SineIn,
    /// `SineIn` backwards, at the end.
    SineOut,
    /// `SineIn`, and then `SineOut`.
    SineInOut,
    /// At the start: the square of the time, as in a fall.
    QuadIn,
    /// `QuadIn` backwards, at the end.
    QuadOut,
    /// `QuadIn`, and then `QuadOut`.
    QuadInOut,
    /// At the start: the cube of the time.
    CubicIn,
    /// `CubicIn` backwards, at the end.
    CubicOut,
    /// `CubicIn`, and then `CubicOut`.
    CubicInOut,
    /// At the start: the fourth power of the time.
    QuartIn,
    /// `QuartIn` backwards, at the end.
    QuartOut,
    /// `QuartIn`, and then `QuartOut`.
    QuartInOut,
    /// At the start: the fifth power of the time.
    QuintIn,
    /// `QuintIn` backwards, at the end.
    QuintOut,
    /// `QuintIn`, and then `QuintOut`.
    QuintInOut,
    /// At the start: doubling in each tenth of the time.
    ExpoIn,
    /// `ExpoIn` backwards, at the end.
    ExpoOut,
    /// `ExpoIn`, and then `ExpoOut`.
    ExpoInOut,
    /// At the start: a quarter of a circle.
    CircIn,
    /// `CircIn` backwards, at the end.
    CircOut,
    /// `CircIn`, and then `CircOut`.
    CircInOut,
    /// At the start: going a tenth of the way too far.
    BackIn,
    /// `BackIn` backwards, at the end.
    BackOut,
    /// `BackIn`, and then `BackOut`.
    BackInOut,
    /// At the start: swinging like a spring.
    ElasticIn,
    /// `ElasticIn` backwards, at the end.
    ElasticOut,
    /// `ElasticIn`, and then `ElasticOut`.
    ElasticInOut,
    /// At the start: bouncing like a ball.
    BounceIn,
    /// `BounceIn` backwards, at the end.
    BounceOut,
    /// `BounceIn`, and then `BounceOut`.
    BounceInOut,
}

impl Ease {
    /// How much of the change is done at a `fraction` of the time. That is exactly 0 up to a fraction of
    /// 0, and exactly 1 from 1 on. In between, `Back` and `Elastic` leave that range.
    pub fn at(self, fraction: f32) -> f32 {
        use Ease::*;
        if fraction >= 1.0 {
            return 1.0;
        } else if fraction <= 0.0 || fraction.is_nan() {
            return 0.0;
        }
        let ease_in: fn(f32) -> f32 = match self {
            Linear => return fraction,
            SineIn | SineOut | SineInOut => |t| 1.0 - cosf(t * FRAC_PI_2),
            QuadIn | QuadOut | QuadInOut => |t| t * t,
            CubicIn | CubicOut | CubicInOut => |t| t * t * t,
            QuartIn | QuartOut | QuartInOut => |t| t * t * t * t,
            QuintIn | QuintOut | QuintInOut => |t| t * t * t * t * t,
            ExpoIn | ExpoOut | ExpoInOut => |t| (exp2f(10.0 * t) - 1.0) / 1023.0,
            CircIn | CircOut | CircInOut => |t| 1.0 - (1.0 - t * t).sqrt(),
            BackIn | BackOut | BackInOut => |t| t * t * (t + 1.70158 * (t - 1.0)),
            ElasticIn | ElasticOut | ElasticInOut => {
                |t| ExpoIn.at(t) * cosf((1.0 - t) * (TAU / 0.3))
            }
            BounceIn | BounceOut | BounceInOut => bounce,
        };
        // After `Linear`, the variants come in threes: `In`, `Out` and `InOut`.
        match self as u8 % 3 {
            1 => ease_in(fraction),
            2 => 1.0 - ease_in(1.0 - fraction),
            _ if fraction < 0.5 => ease_in(2.0 * fraction) / 2.0,
            _ => 1.0 - ease_in(2.0 - 2.0 * fraction) / 2.0,
        }
    }

    /// The value at a `fraction` of the time that it takes from one value to another.
    pub fn between<V: Tweenable>(self, from: V, to: V, fraction: f32) -> V {
        match self.at(fraction) {
            0.0 => from,
            1.0 => to,
            amount => from.towards(to, amount),
        }
    }
}

/// Arcs of one parabola, each twice as wide as the last, and then half of the widest.
fn bounce(fraction: f32) -> f32 {
    let time = fraction * 2.75;
    let (peak, half_width) = match time {
        ..0.25 => (0.125, 0.125),
        ..0.75 => (0.5, 0.25),
        ..1.75 => (1.25, 0.5),
        _ => (2.75, 1.0),
    };
    half_width * half_width - (time - peak) * (time - peak)
}
