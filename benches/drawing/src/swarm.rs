//! What both engines draw: small sprites that bounce off the window's edges.

use std::f32::consts::TAU;

use mangle_core::prelude::*;

use crate::SIZE;

pub(crate) const SIDE: u16 = 4;
pub(crate) const IMAGES: usize = 8;
pub(crate) const REACH: Vec2 = vec2(SIZE.0 as f32 / 2.0, SIZE.1 as f32 / 2.0);

/// The pixels of one of the [`IMAGES`].
pub(crate) fn pixels(image: usize) -> Vec<[u8; 4]> {
    let shift = image as u8 * 24;
    (0..SIDE * SIDE).map(|index| [255 - shift, index as u8 * 16, 80 + shift, 200]).collect()
}

/// Positions and velocities.
pub(crate) fn start(count: usize) -> impl Iterator<Item = (Vec2, Vec2)> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut point = move || vec2(random.f32(), random.f32()) * 2.0 - 1.0;
    (0..count).map(move |_| (point() * REACH, point() * 100.0))
}

/// What sets one sprite apart from the next, where the sprites are varied.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub(crate) image: usize,
    pub(crate) tint: [f32; 3],
    /// Radians anticlockwise.
    pub(crate) rotation: f32,
    /// Radians a second.
    pub(crate) spin: f32,
}

/// Random looks, so that no branch predictor or cache can guess the next one.
pub(crate) fn looks() -> impl Iterator<Item = Look> {
    let mut random = fastrand::Rng::with_seed(3);
    std::iter::repeat_with(move || Look {
        image: random.usize(..IMAGES),
        tint: [(); 3].map(|()| 0.25 + 0.75 * random.f32()),
        rotation: random.f32() * TAU,
        spin: random.f32() * 6.0 - 3.0,
    })
}

#[inline(always)]
pub(crate) fn fly(position: &mut Vec2, velocity: &mut Vec2, seconds: f32) {
    *position += *velocity * seconds;
    *velocity = Vec2::select(position.abs().cmpgt(REACH), -*velocity, *velocity);
}
