//! The game's one source of chance, so that a seed replays a whole run.

use std::f32::consts::TAU;

use crate::prelude::*;

/// The state of a generator, so a save holds the rolls to come.
#[derive(Mangle, Serialize, Deserialize)]
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.fraction()
    }

    /// From 0 to 1.
    pub fn fraction(&mut self) -> f32 {
        let mut generator = fastrand::Rng::with_seed(self.0);
        let roll = generator.f32();
        self.0 = generator.get_seed();
        roll
    }

    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get((self.fraction() * choices.len() as f32) as usize).copied()
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, TAU))
    }

    /// A point at most `reach` from the origin along each axis.
    pub fn point(&mut self, reach: Vec2) -> Vec2 {
        Vec2::new(self.between(-reach.x, reach.x), self.between(-reach.y, reach.y))
    }
}
