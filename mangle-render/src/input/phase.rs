//! Keeps input separately for frames and for fixed steps, so that each sees every input once.

use mangle_core::prelude::*;

/// The part of the frame that is running. Only `FixedStep` reads the fixed steps' copy of the
/// input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Phase {
    #[default]
    FrameStart,
    FixedStep,
    AfterSteps,
}

/// A value that can be reset to empty, keeping its allocation.
pub(super) trait Clear: Default {
    fn clear(&mut self);
}

impl Clear for Vec2 {
    fn clear(&mut self) {
        *self = Self::ZERO;
    }
}

impl Clear for String {
    fn clear(&mut self) {
        Self::clear(self);
    }
}

/// Sums mouse motion or typed text, so that exactly one frame and one fixed step see each input.
#[derive(Debug, Default)]
pub(super) struct Accumulator<T> {
    frame: T,
    /// Input that no fixed step has seen yet.
    pending: T,
    step: T,
    phase: Phase,
}

impl<T: Clear> Accumulator<T> {
    pub(super) fn get(&self) -> &T {
        if self.phase == Phase::FixedStep { &self.step } else { &self.frame }
    }

    pub(super) fn record(&mut self, add: impl Fn(&mut T)) {
        add(&mut self.frame);
        add(&mut self.pending);
    }

    pub(super) fn enter_phase(&mut self, phase: Phase) {
        self.phase = phase;
        match phase {
            Phase::FrameStart => self.frame.clear(),
            Phase::FixedStep => {
                std::mem::swap(&mut self.step, &mut self.pending);
                self.pending.clear();
            }
            Phase::AfterSteps => {}
        }
    }
}
