//! Points. Kills in a row raise the multiplier, and a single hit resets it.

use crate::prelude::*;

const KILLS_PER_STEP: u32 = 6;
const MAX_MULTIPLIER: u32 = 9;

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
pub struct Score {
    pub points: u32,
    pub best: u32,
    streak: u32,
}

impl Score {
    pub fn multiplier(&self) -> u32 {
        (1 + self.streak / KILLS_PER_STEP).min(MAX_MULTIPLIER)
    }

    pub fn restart(&mut self) {
        *self = Self { best: self.best, ..Self::default() };
    }
}

/// An event: a kill has earned points.
pub struct Scored {
    pub points: u32,
    pub position: Vec2,
}

#[system]
pub fn award(#[event] wreck: &Destroyed, #[extra] score: &mut Score, mut cx: Context<Arena>) {
    if wreck.team == Team::Enemies {
        let points = wreck.bounty * score.multiplier();
        score.points = score.points.saturating_add(points);
        score.best = score.best.max(score.points);
        score.streak += 1;
        cx.post(Scored { points, position: wreck.position });
    }
}

#[system]
pub fn break_streak(#[event] hit: &Hit, #[extra] score: &mut Score) {
    if hit.team == Team::Player {
        score.streak = 0;
    }
}
