//! The types that a tween can blend.

use std::fmt::Debug;

use mangle_core::prelude::*;

/// A value that a [`Tween`](crate::Tween) can move: a number, a vector, a `Quat` or the renderer's `Color`.
///
/// Integers are rounded, and stop at the ends of their range.
///
/// ```
/// use mangle_tween::Tweenable;
///
/// assert_eq!(10_u32.towards(20, 0.26), 13);
/// assert_eq!(10_u32.moved(-30, 0.5), 0);
/// ```
pub trait Tweenable: Copy + PartialEq + Debug + 'static {
    /// What [`by`](crate::Tween::by) takes: for most types, the type itself.
    type Change: Copy + PartialEq + Debug + 'static;

    /// The value at an `amount` of the way to `goal`. Some curves give amounts outside `0..=1`.
    #[must_use]
    fn towards(self, goal: Self, amount: f32) -> Self;

    /// The value after an `amount` of a change.
    #[must_use]
    fn moved(self, change: Self::Change, amount: f32) -> Self;
}

macro_rules! linear {
    ($($type:ty: $scalar:ty),*) => {$(
        impl Tweenable for $type {
            type Change = Self;

            #[inline]
            fn towards(self, goal: Self, amount: f32) -> Self {
                self.moved(goal - self, amount)
            }

            #[inline]
            fn moved(self, change: Self, amount: f32) -> Self {
                self + change * <$scalar>::from(amount)
            }
        }
    )*};
}

linear!(f32: f32, f64: f64, Vec2: f32, Vec3: f32, Vec4: f32);

macro_rules! rounded {
    ($($type:ty),*) => {$(
        impl Tweenable for $type {
            type Change = i64;

            #[inline]
            fn towards(self, goal: Self, amount: f32) -> Self {
                (self as f64).towards(goal as f64, amount).round() as Self
            }

            #[inline]
            fn moved(self, change: i64, amount: f32) -> Self {
                (self as f64).moved(change as f64, amount).round() as Self
            }
        }
    )*};
}

rounded!(u8, u16, u32, u64, usize, i8, i16, i32, i64);

/// `to` turns the shortest way. `by` takes an axis whose length is the angle in radians, which may be
/// many turns.
impl Tweenable for Quat {
    type Change = Vec3;

    fn towards(self, goal: Self, amount: f32) -> Self {
        let turn = goal * self.conjugate();
        let turn = if turn.w < 0.0 { -turn } else { turn };
        let angle = 2.0 * libm::atan2f(turn.xyz().length(), turn.w);
        self.moved(turn.xyz().normalize_or_zero() * angle, amount)
    }

    fn moved(self, change: Vec3, amount: f32) -> Self {
        let Some(axis) = change.try_normalize() else { return self };
        let (sin, cos) = libm::sincosf(change.length() * amount / 2.0);
        Self::from_vec4((axis * sin).extend(cos)) * self
    }
}
