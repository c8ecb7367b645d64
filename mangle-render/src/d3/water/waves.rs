//! The wave parameters that the water shader takes.

use std::f64::consts::TAU;

use mangle_core::prelude::*;

use super::Water;
use crate::base::Color;

pub(crate) const WAVES: usize = 12;

/// The ratio of each wave's length to the previous wave's.
const LENGTH_RATIO: f32 = 0.79;
/// Each wave's angle from the wind, in radians. All differ, or a repeating pattern would show.
const ANGLES: [f32; WAVES] = [0.0, 0.7, -0.55, 1.25, -1.1, 0.3, -1.9, 1.7, -0.25, 2.6, 0.95, -1.45];

/// Clamps a value, mapping NaN to `min`.
fn clamp_or_min(value: f32, min: f32, max: f32) -> f32 {
    if value >= min { value.min(max) } else { min }
}

impl Water {
    /// Makes every number finite and every length positive. Resets `size` and `color`, which go in
    /// the instance, so that waters differing only in those share a batch.
    pub(super) fn sanitized(self) -> Self {
        let length = |value| clamp_or_min(value, 1e-4, 1e6);
        Self {
            size: Vec2::ONE,
            color: Color::WHITE,
            clarity: length(self.clarity),
            shore: length(self.shore),
            wavelength: length(self.wavelength),
            steepness: clamp_or_min(self.steepness, 0.0, 1.0),
            wind: if self.wind.length().is_finite() { self.wind } else { Vec2::ZERO },
            ..self
        }
    }

    /// Each wave's wave vector along x and z, phase and steepness. The phase is computed here in
    /// `f64`, because an `f32` time would make the waves stutter after a few hours.
    pub(crate) fn waves(&self, seconds: f64) -> [[f32; 4]; WAVES] {
        let (direction, speed) = (self.wind.normalize_or(Vec2::X), self.wind.length());
        std::array::from_fn(|index| {
            let share = LENGTH_RATIO.powi(index as i32);
            let wavenumber = TAU as f32 / (self.wavelength * share);
            let Vec2 { x, y } = Vec2::from_angle(ANGLES[index]).rotate(direction) * wavenumber;
            // In deep water, a wave's speed is proportional to the square root of its length.
            let phase = index as f64 * 2.4 - f64::from(wavenumber * speed * share.sqrt()) * seconds;
            [x, y, phase.rem_euclid(TAU) as f32, self.steepness * (2.0 / WAVES as f32).sqrt()]
        })
    }
}
