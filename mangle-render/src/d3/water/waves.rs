//! Water's numbers, as its shader takes them.

use std::f64::consts::TAU;

use mangle_core::prelude::*;

use super::Water;
use crate::base::color::Color;

pub(crate) const WAVES: usize = 12;

/// Each wave is this much as long as the one before.
const SHORTENING: f32 = 0.79;
/// How far each turns from the wind, in radians. No two share a way, or a pattern would show.
const TURNS: [f32; WAVES] = [0.0, 0.7, -0.55, 1.25, -1.1, 0.3, -1.9, 1.7, -0.25, 2.6, 0.95, -1.45];

/// A NaN becomes the least.
fn within(value: f32, least: f32, most: f32) -> f32 {
    if value >= least { value.min(most) } else { least }
}

impl Water {
    /// With every number finite and every length above zero, and without what an instance holds.
    pub(super) fn tamed(self) -> Self {
        let length = |value| within(value, 1e-4, 1e6);
        Self {
            size: Vec2::ONE,
            color: Color::WHITE,
            clarity: length(self.clarity),
            shore: length(self.shore),
            wavelength: length(self.wavelength),
            steepness: within(self.steepness, 0.0, 1.0),
            wind: if self.wind.length().is_finite() { self.wind } else { Vec2::ZERO },
            ..self
        }
    }

    /// For each, its radians to the metre along x and z, its phase, and its steepness. The phase is
    /// worked out here because an `f32` of time would jerk after some hours.
    pub(crate) fn waves(&self, seconds: f64) -> [[f32; 4]; WAVES] {
        let (way, speed) = (self.wind.normalize_or(Vec2::X), self.wind.length());
        std::array::from_fn(|index| {
            let share = SHORTENING.powi(index as i32);
            let number = TAU as f32 / (self.wavelength * share);
            let Vec2 { x, y } = Vec2::from_angle(TURNS[index]).rotate(way) * number;
            // In deep water, a wave's speed goes with the root of its length.
            let phase = index as f64 * 2.4 - f64::from(number * speed * share.sqrt()) * seconds;
            [x, y, phase.rem_euclid(TAU) as f32, self.steepness * (2.0 / WAVES as f32).sqrt()]
        })
    }
}
