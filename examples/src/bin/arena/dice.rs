//! The game's one source of chance, so that a seed replays a whole run.

use std::f32::consts::TAU;

use crate::prelude::*;

#[derive(Mangle)]
pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    /// From 0 to 1.
    pub fn fraction(&mut self) -> f32 {
        self.0.f32()
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, TAU))
    }

    /// A point at most `reach` from the origin along each axis.
    pub fn point(&mut self, reach: Vec2) -> Vec2 {
        Vec2::new(self.between(-reach.x, reach.x), self.between(-reach.y, reach.y))
    }
}
