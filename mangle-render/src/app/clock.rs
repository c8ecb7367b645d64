//! How long each frame is.

use std::time::{Duration, Instant};

const STEADY_FRAME: f32 = 1.0 / 60.0;

/// So that a game doesn't leap ahead after a stall, or after the computer has slept.
const LONGEST_FRAME: f32 = 0.1;

pub(super) enum Clock {
    /// Every frame is as long as the last, so that runs repeat exactly.
    Steady,
    /// Holds the time at which the last frame began.
    Real(Option<Instant>),
}

impl Clock {
    /// The seconds that a frame beginning now covers.
    pub(super) fn tick(&mut self, now: Instant) -> f32 {
        let Self::Real(last) = self else { return STEADY_FRAME };
        let elapsed = now - last.replace(now).unwrap_or(now);
        elapsed.as_secs_f32().min(LONGEST_FRAME)
    }
}

/// Makes a headless frame that began at `start` last as long as it covers.
pub(super) fn sleep_out_frame(start: Instant) {
    std::thread::sleep(Duration::from_secs_f32(STEADY_FRAME).saturating_sub(start.elapsed()));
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
