//! A camera's shake. It is a function of time, so it needs no random numbers.

use mangle_core::prelude::*;

/// The radians a second of two waves along each axis. Their ratios keep the path from repeating.
const RATES: [Vec2; 2] = [vec2(71.0, 59.0), vec2(43.0, 97.0)];

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct Shake {
    amount: f32,
    /// Falls from 1 to 0.
    left: f32,
    /// Seconds of unbroken shaking, so that a shake that is renewed in each frame still moves.
    time: f32,
}

impl Shake {
    pub(super) fn strengthened(shake: Option<Self>, amount: f32) -> Option<Self> {
        if amount.is_finite() && amount > shake.map_or(0.0, Self::reach) {
            Some(Self { amount, left: 1.0, time: shake.map_or(0.0, |it| it.time) })
        } else {
            shake
        }
    }

    /// The shake after `seconds`, if it fades over `duration` and hasn't ended.
    pub(super) fn after(self, seconds: f32, duration: f32) -> Option<Self> {
        let left = self.left - seconds / duration.max(f32::MIN_POSITIVE);
        // The wrap keeps the time precise in an endless shake.
        (left > 0.0).then_some(Self { left, time: (self.time + seconds) % 600.0, ..self })
    }

    fn reach(self) -> f32 {
        self.amount * self.left * self.left
    }

    pub(super) fn offset(self) -> Vec2 {
        let [first, second] = RATES.map(|rates| (rates * self.time).map(f32::sin));
        (first * 0.7 + second * 0.3) * self.reach()
    }
}
