//! How far an animation has come, and the events that each step posts.

use super::cycle::Cycle;
use super::{AnimationEvent, LoopMode};

/// The number of steps taken in this cycle, and the elapsed fraction of the current step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub(super) struct Progress {
    pub(super) step: u64,
    pub(super) fraction: f32,
    pub(super) started: bool,
    /// The time to jump to when the clip's file has loaded, or 0.
    #[cfg_attr(
        feature = "scene",
        serde(skip_serializing_if = "crate::base::serialization::is_default")
    )]
    pub(super) sought: f32,
}

impl Progress {
    /// Posts the mark of the first cell, the first time that it is called.
    #[inline]
    pub(super) fn begin(&mut self, cycle: Cycle, marks: &[u32], post: impl FnMut(AnimationEvent)) {
        if !std::mem::replace(&mut self.started, true) {
            self.post_mark(cycle, marks, post);
        }
    }

    /// Goes to the next step. Returns whether there was one.
    #[inline]
    pub(super) fn step(
        &mut self,
        cycle: Cycle,
        mode: LoopMode,
        marks: &[u32],
        mut post: impl FnMut(AnimationEvent),
    ) -> bool {
        if mode == LoopMode::Once && self.step >= cycle.steps {
            return false;
        }
        self.step = self.step.saturating_add(1);
        if self.step >= cycle.steps {
            if mode == LoopMode::Once {
                post(AnimationEvent::Finished(cycle.cell(self.step)));
                return false;
            }
            self.step = 0;
            post(AnimationEvent::Looped(cycle.cell(0)));
        }
        self.post_mark(cycle, marks, post);
        true
    }

    #[inline]
    fn post_mark(&self, cycle: Cycle, marks: &[u32], mut post: impl FnMut(AnimationEvent)) {
        if marks.contains(&cycle.cell(self.step)) {
            post(AnimationEvent::Reached(cycle.cell(self.step)));
        }
    }
}
