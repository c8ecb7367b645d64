//! Frames and fixed steps each have their own view of what "just" happened.

use mangle_core::prelude::*;

/// A point in the frame at which a device changes its view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Moment {
    #[default]
    FrameBegins,
    StepBegins,
    StepsEnded,
}

/// Something that adds up between two looks at it. Clearing it keeps its memory.
pub(super) trait Amount: Default {
    fn clear(&mut self);
}

impl Amount for Vec2 {
    fn clear(&mut self) {
        *self = Self::ZERO;
    }
}

impl Amount for String {
    fn clear(&mut self) {
        Self::clear(self);
    }
}

/// Shows each amount to one frame and to one fixed step.
#[derive(Debug, Default)]
pub(super) struct Tally<T> {
    frame: T,
    /// From frames that no step has followed yet.
    owed: T,
    step: T,
    moment: Moment,
}

impl<T: Amount> Tally<T> {
    pub(super) fn get(&self) -> &T {
        if self.moment == Moment::StepBegins { &self.step } else { &self.frame }
    }

    pub(super) fn record(&mut self, add: impl Fn(&mut T)) {
        add(&mut self.frame);
        add(&mut self.owed);
    }

    pub(super) fn reach(&mut self, moment: Moment) {
        self.moment = moment;
        match moment {
            Moment::FrameBegins => self.frame.clear(),
            Moment::StepBegins => {
                std::mem::swap(&mut self.step, &mut self.owed);
                self.owed.clear();
            }
            Moment::StepsEnded => {}
        }
    }
}
