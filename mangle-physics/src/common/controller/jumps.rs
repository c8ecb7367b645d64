//! When a character jumps, and when a jump is cut.

use super::super::character::Character;

/// What the game's requests make of a character's upward speed.
pub(super) struct Takeoff {
    pub(super) rise: f32,
    /// A jump begins in this step.
    pub(super) has_jumped: bool,
    /// A jump of its own is rising, and has not been cut.
    pub(super) is_jumping: bool,
}

impl Character {
    pub(super) fn take_off(&mut self, mut rise: f32, is_grounded: bool, seconds: f32) -> Takeoff {
        let state = &mut self.state;
        if self.jump > 0.0 {
            (state.buffered_jump, state.buffered_for, state.is_cut) = (self.jump, 0.0, false);
        }
        state.is_cut |= self.cut_jump;
        // Any other speed than the last step left is a launch by the game.
        let mut is_jumping = rise > 0.0 && (rise - state.jump_speed).abs() <= rise * 1e-5;

        // The half steps keep rounding from deciding.
        let is_in_grace = state.has_grace && state.air_time < self.grace_time + seconds / 2.0;
        let has_jumped = state.buffered_jump > 0.0 && (is_grounded || is_in_grace);
        if has_jumped && state.buffered_jump >= rise {
            (rise, is_jumping) = (state.buffered_jump, true);
        }
        state.buffered_for += seconds;
        if has_jumped || state.buffered_for > self.jump_buffer + seconds / 2.0 {
            (state.buffered_jump, state.buffered_for) = (0.0, 0.0);
        }

        state.has_grace &= rise <= 0.0;
        if is_jumping && state.is_cut {
            (rise, is_jumping) = (rise * self.cut_jump_scale, false);
        }
        Takeoff { rise, has_jumped, is_jumping }
    }

    /// The upward speed after a step of gravity, and the height that the step gains.
    pub(super) fn fall(&self, rise: f32, pull: f32, seconds: f32) -> (f32, f32) {
        let least = if pull > 0.0 { -self.max_fall_speed } else { f32::MIN };
        let after = (rise - pull * seconds).max(least);
        // With the mean speed, a jump is as high at any step length.
        (after, (rise.max(least) + after) / 2.0 * seconds)
    }
}
