//! Points. Kills in a row raise the multiplier, and a single hit resets it.

use mangle_core::prelude::*;

use crate::combat::{Destroyed, Hit, Team};
use crate::game::Arena;

const KILLS_PER_STEP: u32 = 6;
const MAX_MULTIPLIER: u32 = 9;

#[derive(Mangle, Default)]
pub(crate) struct Score {
    pub(crate) points: u32,
    pub(crate) best: u32,
    streak: u32,
}

impl Score {
    pub(crate) fn multiplier(&self) -> u32 {
        (1 + self.streak / KILLS_PER_STEP).min(MAX_MULTIPLIER)
    }

    pub(crate) fn restart(&mut self) {
        *self = Self { best: self.best, ..Self::default() };
    }
}

/// An event: a kill has earned points.
pub(crate) struct Scored {
    pub(crate) points: u32,
    pub(crate) position: Vec2,
}

#[system]
pub(crate) fn award(
    #[event] wreck: &Destroyed,
    #[extra] score: &mut Score,
    mut cx: Context<Arena>,
) {
    if wreck.team == Team::Enemies {
        let points = wreck.bounty * score.multiplier();
        score.points = score.points.saturating_add(points);
        score.best = score.best.max(score.points);
        score.streak += 1;
        cx.post(Scored { points, position: wreck.position });
    }
}

#[system]
pub(crate) fn break_streak(#[event] hit: &Hit, #[extra] score: &mut Score) {
    if hit.team == Team::Player {
        score.streak = 0;
    }
}
