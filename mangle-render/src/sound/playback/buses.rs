//! The buses' names, and the levels that fields ask of each bus.

use super::clamp_or;
use super::inserts::MakeEffect;

pub(super) const GAME: &str = "game";
pub(super) const MUSIC: &str = "music";
pub(super) const EFFECTS: &str = "effects";
pub(super) const MENUS: &str = "menus";

/// A value from 0 to 1 that fades to what the frame's fields ask for, and otherwise to its rest.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub(super) now: f32,
    rest: f32,
    asked: Option<f32>,
    /// The longest fade of the fields that last asked.
    fade: f32,
}

impl Level {
    const fn resting_at(rest: f32) -> Self {
        Self { now: rest, rest, asked: None, fade: 0.0 }
    }

    fn combine(&mut self, value: f32, fade: f32, with: fn(f32, f32) -> f32) {
        let fade = clamp_or(fade, 0.0, 60.0, 0.0);
        self.fade = if self.asked.is_some() { self.fade.max(fade) } else { fade };
        self.asked = Some(with(self.asked.unwrap_or(self.rest), clamp_or(value, 0.0, 1.0, 0.0)));
    }

    pub(super) fn scale(&mut self, value: f32, fade: f32) {
        self.combine(value, fade, |a, b| a * b);
    }

    /// Ends the frame, and returns whether the value changed.
    pub(super) fn advance(&mut self, seconds: f32) -> bool {
        let goal = self.asked.take().unwrap_or(self.rest);
        let step = if self.fade > 0.0 { seconds.max(0.0) / self.fade } else { 1.0 };
        let next = goal.min(self.now + step).max(self.now - step);
        std::mem::replace(&mut self.now, next) != next
    }
}

#[derive(Clone, Copy)]
pub(super) struct EffectLevel {
    pub(super) amount: Level,
    /// Only a field's system names the effect's code, so a game with no such field doesn't link it.
    pub(super) make: Option<MakeEffect>,
}

impl EffectLevel {
    pub(super) fn ask(&mut self, amount: f32, fade: f32, make: MakeEffect) {
        self.amount.combine(amount, fade, f32::max);
        self.make = Some(make);
    }
}

pub(super) struct Controls {
    pub(super) volume: Level,
    pub(super) muffle: EffectLevel,
    pub(super) reverb: EffectLevel,
}

impl Default for Controls {
    fn default() -> Self {
        let off = EffectLevel { amount: Level::resting_at(0.0), make: None };
        Self { volume: Level::resting_at(1.0), muffle: off, reverb: off }
    }
}
