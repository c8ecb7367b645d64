//! Conversions between angles and directions.
//!
//! The standard functions call the platform's C library. Such a call keeps a system from running in
//! vector lanes, and its last bit differs between platforms. These are plain arithmetic with no
//! branch, and are about one bit from the exact result.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use mangle_core::prelude::*;

/// Adding this to a number below 2⁵¹ rounds the number to an integer, which the low bits then hold.
const ROUNDER: f64 = (3_u64 << 51) as f64;

/// The unit vector at an angle, like `Vec2::from_angle`. Beyond 10⁸ radians, where neighbouring
/// `f32`s are over a turn apart, it is only some unit vector.
#[inline(always)]
pub(super) fn direction(angle: f32) -> Vec2 {
    let quarters = f64::from(angle) * FRAC_2_PI;
    let shifted = quarters + ROUNDER;
    let rest = (((quarters - (shifted - ROUNDER)) * FRAC_PI_2) as f32).clamp(-0.8, 0.8);
    // The Taylor series after their first terms, in pairs that don't wait for each other.
    let square = rest * rest;
    let tail = |[a, b, c, d]: [f32; 4]| {
        square * (1.0 / a + square * (1.0 / b) + square * square * (1.0 / c + square * (1.0 / d)))
    };
    let sine = rest + rest * tail([-6.0, 120.0, -5040.0, 362_880.0]);
    let cosine = 1.0 + tail([-2.0, 24.0, -720.0, 40_320.0]);
    // The whole quarter turns, as one of the four axes. A branch on them couldn't be predicted.
    let quadrant = shifted.to_bits() as i32;
    let (is_odd, sign) = (quadrant & 1, 1 - (quadrant & 2));
    vec2(((1 - is_odd) * sign) as f32, (is_odd * sign) as f32).rotate(vec2(cosine, sine))
}

/// The angle of a finite vector that isn't zero, like `Vec2::to_angle`.
#[inline(always)]
pub(super) fn angle_of(way: Vec2) -> f32 {
    let (x, y) = (f64::from(way.x.abs()), f64::from(way.y.abs()));
    let is_steep = y > x;
    let (short, long) = if is_steep { (x, y) } else { (y, x) };
    // Turning by π/4 brings a slope over tan(π/8) below that, where the series is short.
    let is_turned = short > long * (SQRT_2 - 1.0);
    let (rise, run, turn) =
        if is_turned { (short - long, short + long, FRAC_PI_4) } else { (short, long, 0.0) };
    let slope = rise / run;
    // The Taylor series of atan(x) / x, from its eleventh term back.
    let (mut sum, mut term) = (0.0, 11);
    while term > 0 {
        term -= 1;
        sum = 1.0 / f64::from(2 * term + 1) - sum * (slope * slope);
    }
    let angle = turn + slope * sum;
    let angle = if is_steep { FRAC_PI_2 - angle } else { angle };
    (if way.x < 0.0 { PI - angle } else { angle } as f32).copysign(way.y)
}
