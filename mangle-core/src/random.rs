//! `Random`: a seeded generator that saves and snapshots hold.
//!
//! Replays depend on every bit here, so no method may change what it returns or how much it draws.
//! Floats use only the operations that IEEE 754 defines exactly, which leaves out trigonometry.

use std::ops::{Range, RangeInclusive};

use glam::{Vec2, Vec3};
use mangle_derive::data;
use oorandom::Rand32;

/// A seeded random number generator, for use as a field or as extra data. Saves and snapshots hold
/// it, and a seed gives the same numbers on every platform and in every release.
///
/// The generator is PCG32, in eight bytes. It is not fit for cryptography. The default seed is 0.
///
/// ```
/// # use mangle_core::prelude::*;
/// let mut random = Random::new(7);
/// assert!((1..=6).contains(&random.range(1..=6)));
/// let spread = random.range(-0.1..0.1_f32);
/// let start = random.in_disc() * 40.0;
/// assert!(spread.abs() <= 0.1 && start.length() <= 40.0);
/// assert_eq!(random.clone().pick(&["orc", "bat"]), random.pick(&["orc", "bat"]));
/// ```
#[data(crate = crate)]
#[derive(Debug, Default, PartialEq, Eq)]
#[mangle(leaf)]
#[serde(deny_unknown_fields)]
pub struct Random {
    seed: u64,
}

impl Random {
    /// A generator with this seed. [`random_seed`](crate::host::random_seed) gives a new seed in each run.
    pub const fn new(seed: u64) -> Self {
        Self { seed }
    }

    /// A second generator, seeded from this one, whose use doesn't change this one's numbers.
    #[must_use]
    pub fn fork(&mut self) -> Self {
        Self::new(self.next_u64())
    }

    /// A number in a range of integers or floats, or a point in a range of `Vec2` or `Vec3`.
    ///
    /// # Panics
    ///
    /// If a range of integers is empty. A range of floats may be empty or reversed.
    #[track_caller]
    pub fn range<T>(&mut self, range: impl RandomRange<T>) -> T {
        range.sample(self)
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f32 {
        (self.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// Returns `true` with this probability: never at 0, and always at 1.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    /// One of the items, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.range(0..items.len())])
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.range(0..=last)));
    }

    /// A point in the disc of radius 1, evenly spread over its area.
    pub fn in_disc(&mut self) -> Vec2 {
        loop {
            let point = self.range(Vec2::NEG_ONE..Vec2::ONE);
            if point.x * point.x + point.y * point.y < 1.0 {
                return point;
            }
        }
    }

    /// A vector of length 1.
    pub fn direction(&mut self) -> Vec2 {
        loop {
            let point = self.in_disc();
            let squared = point.x * point.x + point.y * point.y;
            if squared > 0.0 {
                return point / squared.sqrt();
            }
        }
    }

    /// A vector of length 1 in 3D, evenly spread over the sphere.
    pub fn direction_3d(&mut self) -> Vec3 {
        // Marsaglia's method.
        let point = self.in_disc();
        let squared = point.x * point.x + point.y * point.y;
        (point * (2.0 * (1.0 - squared).sqrt())).extend(1.0 - 2.0 * squared)
    }

    #[inline]
    fn next_u32(&mut self) -> u32 {
        // PCG's output is of the state before its step, and would be 0 for any small seed.
        let mut generator = Rand32::from_state((self.seed, Rand32::DEFAULT_INC));
        generator.rand_u32();
        self.seed = generator.state().0;
        generator.rand_u32()
    }

    fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) << 32 | u64::from(self.next_u32())
    }

    /// A number in `0..=most`, by Lemire's method. All widths use it, so `usize` draws alike everywhere.
    fn up_to(&mut self, most: u64) -> u64 {
        let Some(count) = most.checked_add(1) else { return self.next_u64() };
        loop {
            let product = u128::from(self.next_u64()) * u128::from(count);
            let low = product as u64;
            if low >= count || low >= count.wrapping_neg() % count {
                return (product >> 64) as u64;
            }
        }
    }
}

/// What [`Random::range`] takes: `a..b` or `a..=b` of integers up to 64 bits, floats, `Vec2` or `Vec3`.
pub trait RandomRange<T> {
    /// A value in the range.
    fn sample(self, random: &mut Random) -> T;
}

// With one impl for each kind of range, the compiler knows the result's type from the range's.
impl<T: Uniform> RandomRange<T> for Range<T> {
    #[track_caller]
    fn sample(self, random: &mut Random) -> T {
        T::between(self.start, self.end, false, random)
    }
}

impl<T: Uniform> RandomRange<T> for RangeInclusive<T> {
    #[track_caller]
    fn sample(self, random: &mut Random) -> T {
        let (start, end) = self.into_inner();
        T::between(start, end, true, random)
    }
}

/// A type whose ranges [`Random::range`] takes.
pub trait Uniform {
    fn between(start: Self, end: Self, is_inclusive: bool, random: &mut Random) -> Self;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Uniform for $type {
            #[inline]
            #[track_caller]
            fn between(start: Self, end: Self, is_inclusive: bool, random: &mut Random) -> Self {
                assert!(start < end || (is_inclusive && start == end), "the range is empty");
                let most = end.abs_diff(start) as u64 - u64::from(!is_inclusive);
                start.wrapping_add(random.up_to(most) as Self)
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty: $fraction:expr;)*) => {$(
        impl Uniform for $type {
            #[inline]
            fn between(start: Self, end: Self, is_inclusive: bool, random: &mut Random) -> Self {
                // `end - start` could overflow.
                let fraction = $fraction(random);
                let value = start * (1.0 - fraction) + end * fraction;
                // Rounding can reach or pass either end.
                let is_inside = (start < value && value < end) || (end < value && value < start);
                if is_inside || (is_inclusive && value == end) { value } else { start }
            }
        }
    )*};
}

macro_rules! vectors {
    ($($type:ty: $($axis:ident)*;)*) => {$(
        impl Uniform for $type {
            #[inline]
            fn between(start: Self, end: Self, is_inclusive: bool, random: &mut Random) -> Self {
                Self::new($(f32::between(start.$axis, end.$axis, is_inclusive, random)),*)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);
floats! {
    f32: Random::fraction;
    f64: |random: &mut Random| (random.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
}
vectors! {
    Vec2: x y;
    Vec3: x y z;
}
