//! Keeps input separately for frames and for fixed steps, so that each sees every input once.

/// The part of the frame that is running. Only `FixedStep` reads the fixed steps' copy of the
/// input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    #[default]
    FrameStart,
    FixedStep,
    AfterSteps,
    /// `AfterSteps` in a paused game, whose input no fixed step may see.
    Paused,
}

impl Phase {
    pub(crate) fn after_steps(is_paused: bool) -> Self {
        if is_paused { Self::Paused } else { Self::AfterSteps }
    }
}

/// Sums mouse motion or typed text, so that exactly one frame and one fixed step see each input.
#[derive(Debug, Default)]
pub(crate) struct Accumulator<T> {
    frame: T,
    /// Input that no fixed step has seen yet.
    pending: T,
    step: T,
    phase: Phase,
}

impl<T: Clone + Default> Accumulator<T> {
    pub(crate) fn get(&self) -> &T {
        if self.phase == Phase::FixedStep { &self.step } else { &self.frame }
    }

    pub(crate) fn record(&mut self, add: impl Fn(&mut T)) {
        add(&mut self.frame);
        add(&mut self.pending);
    }

    pub(crate) fn enter_phase(&mut self, phase: Phase) {
        self.phase = phase;
        // `clone_from` empties a string without freeing its allocation.
        match phase {
            Phase::FrameStart => self.frame.clone_from(&T::default()),
            Phase::FixedStep => {
                std::mem::swap(&mut self.step, &mut self.pending);
                self.pending.clone_from(&T::default());
            }
            Phase::AfterSteps => {}
            Phase::Paused => self.pending.clone_from(&T::default()),
        }
    }
}
