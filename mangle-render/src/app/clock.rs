//! Decides how much game time each frame covers.

use std::time::Duration;

use mangle_core::host::Instant;

const FIXED_DELTA: f32 = 1.0 / 60.0;

/// Keeps a game from leaping ahead after a stall, or after the computer has slept.
const MAX_DELTA: f32 = 0.1;

pub(super) enum Clock {
    /// Every frame covers [`FIXED_DELTA`], so that runs repeat exactly.
    Fixed,
    /// Holds the time at which the last frame began.
    Real(Option<Instant>),
}

impl Clock {
    /// Returns the delta, in seconds, of a frame that begins at `now`.
    pub(super) fn tick(&mut self, now: Instant) -> f32 {
        let Self::Real(last) = self else { return FIXED_DELTA };
        let elapsed = now - last.replace(now).unwrap_or(now);
        elapsed.as_secs_f32().min(MAX_DELTA)
    }
}

/// Sleeps until [`FIXED_DELTA`] after `start`, which keeps a headless run to real time.
pub(super) fn sleep_until_frame_ends(start: Instant) {
    std::thread::sleep(Duration::from_secs_f32(FIXED_DELTA).saturating_sub(start.elapsed()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_is_one_short_frame_and_is_then_forgotten() {
        let (mut clock, start) = (Clock::Real(None), Instant::now());
        let at = |milliseconds| clock.tick(start + Duration::from_millis(milliseconds));
        assert_eq!([0, 20, 3_600_000, 3_600_050].map(at), [0.0, 0.02, 0.1, 0.05]);
    }
}
