//! The game's one source of chance, so that a seed replays a whole run.

use std::f32::consts::TAU;

use mangle_core::prelude::*;

#[derive(Mangle)]
pub(crate) struct Dice(fastrand::Rng);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub(crate) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    pub(crate) fn chance(&mut self, probability: f32) -> bool {
        self.0.f32() < probability
    }

    pub(crate) fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, TAU))
    }

    /// A point at most `reach` from the origin along each axis.
    pub(crate) fn point(&mut self, reach: Vec2) -> Vec2 {
        Vec2::new(self.between(-reach.x, reach.x), self.between(-reach.y, reach.y))
    }
}
