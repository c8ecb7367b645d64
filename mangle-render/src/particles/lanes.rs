//! Maths on several particles at once, one in each lane of a [`Wide`]. None of it calls the platform's C
//! library, whose results differ between platforms.

use std::f32::consts::PI;
use std::ops::{Add, Mul, Sub};

use mangle_core::prelude::*;

use super::space::Space;
use super::wide::{ROUNDER, Wide};

/// A vector for each lane. In 2D nothing reads `z`, so the compiler leaves out the work for it.
#[derive(Clone, Copy)]
pub(super) struct Vectors {
    pub(super) x: Wide,
    pub(super) y: Wide,
    pub(super) z: Wide,
}

impl Vectors {
    pub(super) const ZERO: Self = Self { x: Wide::ZERO, y: Wide::ZERO, z: Wide::ZERO };

    /// One vector, times each lane's factor.
    #[inline(always)]
    pub(super) fn along(vector: Vec3, factors: Wide) -> Self {
        Self { x: factors * vector.x, y: factors * vector.y, z: factors * vector.z }
    }

    #[inline(always)]
    pub(super) fn splat(vector: Vec3) -> Self {
        Self::along(vector, Wide::ONE)
    }

    #[inline(always)]
    pub(super) fn transformed<V: Space>(self, axes: &Mat3) -> Self {
        let flat = Self::along(axes.x_axis, self.x) + Self::along(axes.y_axis, self.y);
        if V::IS_3D { flat + Self::along(axes.z_axis, self.z) } else { flat }
    }

    /// Like an assignment, which in 2D leaves `z` alone, so that no work is done for it.
    #[inline(always)]
    pub(super) fn set<V: Space>(&mut self, value: Self) {
        (self.x, self.y) = (value.x, value.y);
        if V::IS_3D {
            self.z = value.z;
        }
    }

    /// Never zero, so that dividing by a length is safe.
    #[inline(always)]
    pub(super) fn lengths<V: Space>(self) -> Wide {
        let flat = self.x * self.x + self.y * self.y + 1e-30;
        (if V::IS_3D { flat + self.z * self.z } else { flat }).sqrt()
    }
}

impl Add for Vectors {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Sub for Vectors {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Mul<Wide> for Vectors {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factors: Wide) -> Self {
        Self { x: self.x * factors, y: self.y * factors, z: self.z * factors }
    }
}

/// The unit vectors at angles given in turns, to within 10⁻³. An angle must be under 2²² turns.
#[inline(always)]
pub(super) fn directions(turns: Wide) -> Vectors {
    // The Taylor series are short for half the angle, which is then doubled.
    let half = (turns - ((turns + ROUNDER) - ROUNDER)) * PI;
    let square = half * half;
    let sin =
        half * (((square * (-1.0 / 5220.0) + 1.0 / 120.0) * square - 1.0 / 6.0) * square + 1.0);
    let cos = ((square * (-1.0 / 751.5) + 1.0 / 24.0) * square - 0.5) * square + 1.0;
    Vectors { x: 1.0 - 2.0 * sin * sin, y: 2.0 * sin * cos, z: Wide::ZERO }
}

/// What drag has done to a flight after some time.
pub(super) struct Damping {
    /// The share of the first velocity that is left.
    pub(super) left: Wide,
    /// The integral of `left` over time, and the integral of that.
    pub(super) once: Wide,
    pub(super) twice: Wide,
}

impl Damping {
    #[inline(always)]
    pub(super) fn after(age: Wide, drag: f32) -> Self {
        if drag == 0.0 {
            return Self { left: Wide::ONE, once: age, twice: age * age * 0.5 };
        }
        // With e⁻ˣ as one over its Taylor series, the integrals are ratios of that series' tails.
        // Unlike the textbook formulas, these don't cancel when the drag is slight.
        let x = age * drag;
        let second =
            (((x * (1.0 / 720.0) + 1.0 / 120.0) * x + 1.0 / 24.0) * x + 1.0 / 6.0) * x + 0.5;
        let first = second * x + 1.0;
        let left = 1.0 / (first * x + 1.0);
        Self { left, once: age * (first * left), twice: age * age * ((first - second) * left) }
    }
}

/// The straight lines through evenly spaced keys, from the first key at 0 to the last at 1. With no
/// keys, every channel is 1.
#[inline(always)]
pub(super) fn curve<K, const N: usize>(
    keys: &[K],
    channels: impl Fn(&K) -> [f32; N],
    fractions: Wide,
) -> [Wide; N] {
    let [first, rest @ ..] = keys else { return [Wide::ONE; N] };
    let mut previous = channels(first);
    let (mut sums, mut place) = (previous.map(Wide::splat), fractions * rest.len() as f32);
    // A sum of ramps needs no look-up, which lanes can't do.
    for key in rest {
        let (ramp, next) = (place.clamp(0.0, 1.0), channels(key));
        for channel in 0..N {
            sums[channel] = sums[channel] + ramp * (next[channel] - previous[channel]);
        }
        (previous, place) = (next, place - 1.0);
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directions_follow_the_circle() {
        for turns in (-3000..3000).map(|step| step as f32 / 997.0) {
            let Vectors { x, y, .. } = directions(Wide::splat(turns));
            let exact = Vec2::from_angle(turns * 2.0 * PI);
            assert!(vec2(x.0[0], y.0[0]).abs_diff_eq(exact, 1e-3), "{turns}");
        }
    }
}
