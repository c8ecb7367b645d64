//! Angles in radians.

use std::f32::consts::{PI, TAU};

/// The same angle within ±π. An angle that is already in that range keeps its bits.
#[inline]
pub(crate) fn wrapped(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { (angle + PI).rem_euclid(TAU) - PI }
}
