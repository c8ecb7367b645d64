//! Works out where a field is drawn.
//!
//! The sines come from a table. That is faster for one field at a time than `Transform2d`'s own
//! series, which is made for vector lanes.

use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Placement2d, Transform2d};

/// The same as [`PlacedRows::world`], apart from rounding. `None` if the rotation is enormous.
#[inline(always)]
pub(super) fn world_placement(
    placed: &PlacedRows<Transform2d>,
    transform: &Transform2d,
    owner: Option<&Transform2d>,
    row: AnyHandle,
) -> Option<Placement2d> {
    let (Transform2d { position, rotation, depth, .. }, scale) =
        (*transform, transform.scale.xxyy());
    let axes = if rotation == 0.0 { UPRIGHT * scale } else { turned_axes(rotation, scale)? };
    let local = Placement2d { x_axis: axes.xy(), y_axis: axes.zw(), position, depth };
    Some(if placed.is_inside(transform, owner, row) { transform.owner() * local } else { local })
}

/// The x axis and the y axis.
const UPRIGHT: Vec4 = vec4(1.0, 0.0, 0.0, 1.0);

/// Both axes, turned and scaled, with no call and no branch that depends on the quadrant.
#[inline(always)]
fn turned_axes(angle: f32, scale: Vec4) -> Option<Vec4> {
    /// Beyond this many radians, an `f64` is too coarse to find the nearest step.
    const LIMIT: f32 = 1e8;
    /// Adding this rounds an `f64` to an integer, which is left in the lowest bits.
    const ROUND: f64 = (3_u64 << 51) as f64;
    const STEP: f64 = std::f64::consts::TAU / STEPS as f64;
    /// The slope of the line that stays closest to the sine within half a step of zero.
    const SLOPE: f64 = STEP * (1.0 - STEP * STEP / 32.0);
    if angle.abs() > LIMIT {
        return None;
    }
    let steps = f64::from(angle) * STEP.recip();
    let nearest = steps + ROUND;
    let axes = AXES[nearest.to_bits() as usize % STEPS];
    let rest = (steps - (nearest - ROUND)) as f32;
    // Within half a step, a polynomial of degree two is as precise as an `f32`.
    let base = axes * scale;
    let slope = axes.zwxy() * (scale * (vec4(1.0, 1.0, -1.0, -1.0) * SLOPE as f32));
    let bend = base * (STEP * STEP / 2.0) as f32;
    Some(base + (slope - bend * rest) * rest)
}

const STEPS: usize = 256;

/// The axes at each of [`STEPS`] equal steps around the circle.
static AXES: [Vec4; STEPS] = {
    let mut table = [UPRIGHT; STEPS];
    let mut step = 0;
    while step < STEPS / 4 {
        // The Taylor series of e to the power of i times the angle, since `sin` isn't `const`.
        let angle = step as f64 * std::f64::consts::TAU / STEPS as f64;
        let (mut sum, mut term, mut power) = ([0.0; 2], [1.0, 0.0], 1.0);
        while power < 20.0 {
            sum = [sum[0] + term[0], sum[1] + term[1]];
            term = [-term[1] * angle / power, term[0] * angle / power];
            power += 1.0;
        }
        let (mut cos, mut sin, mut turned) = (sum[0] as f32, sum[1] as f32, step);
        while turned < STEPS {
            table[turned] = vec4(cos, sin, -sin, cos);
            (cos, sin, turned) = (-sin, cos, turned + STEPS / 4);
        }
        step += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_are_within_rounding_of_the_exact_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        for reach in [1e-20, 0.1, 7.0, 1e3, 1e6, 1e8] {
            for angle in (0..20_000).map(|_| (random.f32() * 2.0 - 1.0) * reach) {
                let (sin, cos) = f64::from(angle).sin_cos();
                let error = turned_axes(angle, Vec4::ONE).unwrap().as_dvec4()
                    - mangle_core::glam::dvec4(cos, sin, -sin, cos);
                assert!(error.abs().max_element() <= 2e-7, "{angle}: {error}");
            }
        }
    }
}
