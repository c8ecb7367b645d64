//! The state of one action of one player, for frames and for fixed steps.

use mangle_core::prelude::*;

use crate::input::{Accumulator, Buttons, Phase};

/// All that a frame or a fixed step sees of one action. A replay records it with
/// [`Actions::state`](crate::Actions::state), and plays it with
/// [`Actions::set_state`](crate::Actions::set_state).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub struct ActionState {
    /// How far keys, buttons and sticks push the action; no longer than 1. A button or an axis has
    /// only x.
    pub push: Vec2,
    /// How far the mouse and its wheel have moved the action since the last frame or step.
    pub motion: Vec2,
    /// Whether the action is down.
    pub is_held: bool,
    /// Whether it went down since the last frame or step.
    pub just_pressed: bool,
    /// Whether it came up since the last frame or step.
    pub just_released: bool,
}

#[derive(Debug, Default)]
pub(super) struct Tracker {
    /// Has only the button 0.
    pub(super) button: Buttons,
    pub(super) push: Vec2,
    pub(super) motion: Accumulator<Vec2>,
    /// The push that the game itself has asked for, as a test or an AI does.
    pub(super) direct: Vec2,
    /// What `set_state` gave for this frame, and for this step.
    replaced: [Option<ActionState>; 2],
    in_step: bool,
}

impl Tracker {
    pub(super) fn state(&self) -> ActionState {
        let button = self.button.state(0);
        self.replaced[usize::from(self.in_step)].unwrap_or(ActionState {
            push: self.push,
            motion: *self.motion.get(),
            is_held: button.held,
            just_pressed: button.pressed,
            just_released: button.released,
        })
    }

    pub(super) fn replace(&mut self, state: ActionState) {
        self.replaced[usize::from(self.in_step)] = Some(state);
    }

    pub(super) fn enter_phase(&mut self, phase: Phase) {
        self.button.enter_phase(phase);
        self.motion.enter_phase(phase);
        self.in_step = phase == Phase::FixedStep;
        if phase != Phase::AfterSteps {
            self.replaced[usize::from(self.in_step)] = None;
        }
    }
}
