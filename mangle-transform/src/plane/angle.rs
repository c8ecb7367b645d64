//! Conversions between angles and directions.
//!
//! The standard functions call the platform's C library. Such a call keeps a system from running in
//! vector lanes, and its last bit differs between platforms. These are plain arithmetic and a
//! small table, and are within 2×10⁻⁷ of the exact result.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

use mangle_core::prelude::*;

/// Adding this to a number below 2⁵¹ rounds the number to an integer, which the low bits then hold.
const ROUNDER: f64 = (3_u64 << 51) as f64;

const STEPS: usize = 256;
const STEP: f64 = TAU / STEPS as f64;

/// The x axis and the y axis at each of [`STEPS`] equal steps around the circle.
static AXES: [[f32; 4]; STEPS] = {
    let (mut table, mut step) = ([[0.0; 4]; STEPS], 0);
    while step < STEPS / 4 {
        // The Taylor series of e to the power of i times the angle, since `sin` isn't `const`.
        let angle = step as f64 * STEP;
        let (mut sum, mut term, mut power) = ([0.0; 2], [1.0, 0.0], 1.0);
        while power < 20.0 {
            sum = [sum[0] + term[0], sum[1] + term[1]];
            term = [-term[1] * angle / power, term[0] * angle / power];
            power += 1.0;
        }
        let (mut cos, mut sin, mut turned) = (sum[0] as f32, sum[1] as f32, step);
        while turned < STEPS {
            table[turned] = [cos, sin, 0.0 - sin, cos];
            (cos, sin, turned) = (0.0 - sin, cos, turned + STEPS / 4);
        }
        step += 1;
    }
    table
};

/// The axes at the step nearest to an angle, and the rest of the angle in steps. An angle beyond 10⁸ radians,
/// where neighbouring `f32`s are over a turn apart, counts as zero.
#[inline(always)]
fn nearest_step(mut angle: f32) -> (&'static [f32; 4], f32) {
    if angle.abs() > 1e8 {
        std::hint::cold_path();
        angle *= 0.0;
    }
    let steps = f64::from(angle) * STEP.recip();
    let shifted = steps + ROUNDER;
    (&AXES[shifted.to_bits() as usize % STEPS], (steps - (shifted - ROUNDER)) as f32)
}

/// Within half a step of zero, the sine is about `SLOPE * steps` and the cosine `1 - BEND * steps²`.
/// The slope is that of the line which stays closest to the sine there.
const SLOPE: f32 = (STEP * (1.0 - STEP * STEP / 32.0)) as f32;
const BEND: f32 = (STEP * STEP / 2.0) as f32;

/// The unit vector at an angle, like `Vec2::from_angle`.
#[inline(always)]
pub(super) fn direction(angle: f32) -> Vec2 {
    let (&[cos, sin, ..], rest) = nearest_step(angle);
    let base = vec2(cos, sin);
    base + (base.perp() * SLOPE - base * BEND * rest) * rest
}

/// The x axis and the y axis, turned and scaled. One `Vec4` is faster for a single transform than
/// two `Vec2`s, but can't run in lanes.
#[inline(always)]
pub(super) fn axes(angle: f32, scale: Vec2) -> Vec4 {
    let ((nearest, rest), scale) = (nearest_step(angle), scale.xxyy());
    let nearest = Vec4::from_array(*nearest);
    let base = nearest * scale;
    let slope = nearest.zwxy() * (scale * vec4(SLOPE, SLOPE, -SLOPE, -SLOPE));
    base + (slope - base * BEND * rest) * rest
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
