//! [`Wide`], a number for each of eight particles. Its plain loops compile to vector instructions.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Neg, Sub};

use mangle_core::prelude::*;

/// How many particles are worked on at once. Eight fill an AVX2 register.
pub(super) const LANES: usize = 8;
/// A bit for each lane.
pub(super) const ALL_LANES: u32 = (1 << LANES) - 1;
/// Adding this leaves no bits for a fraction. The rounded number is then in the low bits.
pub(super) const ROUNDER: f32 = (3 << 22) as f32;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Wide(pub(super) [f32; LANES]);

/// Like `from_fn`, and always unrolled, so that the values can stay in registers.
#[inline(always)]
pub(super) fn each_lane<T>(mut of: impl FnMut(usize) -> T) -> [T; LANES] {
    [of(0), of(1), of(2), of(3), of(4), of(5), of(6), of(7)]
}

impl Wide {
    pub(super) const ZERO: Self = Self([0.0; LANES]);
    pub(super) const ONE: Self = Self([1.0; LANES]);
    pub(super) const INDICES: Self = Self([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);

    #[inline(always)]
    pub(super) fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn map(self, map: impl Fn(f32) -> f32) -> Self {
        Self(each_lane(|lane| map(self.0[lane])))
    }

    /// NaN becomes `least`.
    #[inline(always)]
    pub(super) fn at_least(self, least: f32) -> Self {
        self.map(|it| if it > least { it } else { least })
    }

    #[inline(always)]
    pub(super) fn clamp(self, least: f32, most: f32) -> Self {
        self.at_least(least).map(|it| if it < most { it } else { most })
    }

    #[inline(always)]
    pub(super) fn sqrt(self) -> Self {
        self.map(f32::sqrt)
    }

    #[inline(always)]
    pub(super) fn max(self, other: Self) -> Self {
        Self(each_lane(|lane| self.0[lane].max(other.0[lane])))
    }

    /// A bit for each lane that is less than `limit`.
    #[inline(always)]
    pub(super) fn lanes_below(&self, limit: f32) -> u32 {
        let half = |first| Vec4::from_slice(&self.0[first..]).cmplt(Vec4::splat(limit)).bitmask();
        half(0) | half(4) << 4
    }

    /// Whether every lane lies strictly between two numbers.
    #[inline(always)]
    pub(super) fn is_between(&self, low: f32, high: f32) -> bool {
        let half = |first| {
            let values = Vec4::from_slice(&self.0[first..]);
            values.cmpgt(Vec4::splat(low)) & values.cmplt(Vec4::splat(high))
        };
        (half(0) & half(4)).all()
    }

    /// Rounds numbers from 0 to 2²¹.
    #[inline(always)]
    pub(super) fn round(self) -> [u32; LANES] {
        each_lane(|lane| (self.0[lane] + ROUNDER).to_bits() & ((1 << 21) - 1))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),+) => {$(
        impl $trait for Wide {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(each_lane(|lane| self.0[lane].$method(other.0[lane])))
            }
        }

        impl $trait<f32> for Wide {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }

        impl $trait<Wide> for f32 {
            type Output = Wide;

            #[inline(always)]
            fn $method(self, other: Wide) -> Wide {
                Wide::splat(self).$method(other)
            }
        }
    )+};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Wide {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.map(f32::neg)
    }
}

#[inline(always)]
fn transpose([a, b, c, d]: [Vec4; 4]) -> [Vec4; 4] {
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(a, b, c, d).transpose();
    [x_axis, y_axis, z_axis, w_axis]
}

/// Turns four values of all lanes into the four values of each of four lanes, from `first` on.
#[inline(always)]
pub(super) fn four_lanes(values: &[Wide; 4], first: usize) -> [Vec4; 4] {
    transpose(from_fn(|it| Vec4::from_slice(&values[it].0[first..])))
}

/// Turns four values of all lanes into each lane's four values.
#[inline(always)]
pub(super) fn by_lane(values: [Wide; 4]) -> [Vec4; LANES] {
    let ([a, b, c, d], [e, f, g, h]) = (four_lanes(&values, 0), four_lanes(&values, 4));
    [a, b, c, d, e, f, g, h]
}

/// The reverse of [`by_lane`].
#[inline(always)]
pub(super) fn by_channel([a, b, c, d, e, f, g, h]: [Vec4; LANES]) -> [Wide; 4] {
    let (low, high) = (transpose([a, b, c, d]), transpose([e, f, g, h]));
    from_fn(|it| Wide(bytemuck::cast([low[it].to_array(), high[it].to_array()])))
}
