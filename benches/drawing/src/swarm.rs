//! What both engines draw: small sprites that bounce off the window's edges.

use mangle_core::prelude::*;

use crate::SIZE;

pub(crate) const SIDE: u16 = 4;
pub(crate) const REACH: Vec2 = vec2(SIZE.0 as f32 / 2.0, SIZE.1 as f32 / 2.0);

pub(crate) fn pixels() -> Vec<[u8; 4]> {
    (0..SIDE * SIDE).map(|index| [255, index as u8 * 16, 80, 200]).collect()
}

/// Positions and velocities.
pub(crate) fn start(count: usize) -> impl Iterator<Item = (Vec2, Vec2)> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut point = move || vec2(random.f32(), random.f32()) * 2.0 - 1.0;
    (0..count).map(move |_| (point() * REACH, point() * 100.0))
}

#[inline(always)]
pub(crate) fn fly(position: &mut Vec2, velocity: &mut Vec2, seconds: f32) {
    *position += *velocity * seconds;
    *velocity = Vec2::select(position.abs().cmpgt(REACH), -*velocity, *velocity);
}
