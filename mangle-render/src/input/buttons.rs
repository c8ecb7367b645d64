//! Button state, shared by the keyboard, the mouse and gamepads.

use super::phase::Phase;

/// How many presses and releases of one button may wait for a fixed step: eight taps. Without a
/// limit, a game with long steps would keep reacting long after the player had stopped.
const MAX_PENDING: u8 = 16;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct State {
    pub(crate) held: bool,
    pub(crate) pressed: bool,
    pub(crate) released: bool,
}

impl State {
    fn toggle(&mut self) {
        self.held = !self.held;
        *if self.held { &mut self.pressed } else { &mut self.released } = true;
    }

    fn clear_edges(&mut self) {
        (self.pressed, self.released) = (false, false);
    }
}

#[derive(Debug)]
struct Entry {
    button: u8,
    frame: State,
    step: State,
    /// How many presses and releases `step` is behind `frame`.
    pending: u8,
}

/// The state of each button that has been used, kept separately for frames and for fixed steps.
/// A button is the number of its variant, so that all devices share one copy of the code.
#[derive(Debug, Default)]
pub(crate) struct Buttons {
    entries: Vec<Entry>,
    phase: Phase,
}

impl Buttons {
    pub(crate) fn state(&self, button: u8) -> State {
        let entry = self.entries.iter().find(|entry| entry.button == button);
        let in_step = self.phase == Phase::FixedStep;
        entry.map(|entry| if in_step { entry.step } else { entry.frame }).unwrap_or_default()
    }

    /// Returns whether the button's state changed.
    pub(crate) fn set(&mut self, button: u8, held: bool) -> bool {
        let index = self.entries.iter().position(|entry| entry.button == button);
        let index = index.unwrap_or_else(|| {
            let up = State::default();
            self.entries.push(Entry { button, frame: up, step: up, pending: 0 });
            self.entries.len() - 1
        });
        let entry = &mut self.entries[index];
        let changed = entry.frame.held != held;
        if changed {
            entry.frame.toggle();
            // At the limit, a press and a release are dropped together, so `step` still ends up
            // right.
            entry.pending =
                if entry.pending == MAX_PENDING { MAX_PENDING - 1 } else { entry.pending + 1 };
        }
        changed
    }

    #[inline(never)]
    pub(crate) fn enter_phase(&mut self, phase: Phase) {
        self.phase = phase;
        for entry in &mut self.entries {
            match phase {
                Phase::FrameStart => entry.frame.clear_edges(),
                Phase::FixedStep => {
                    entry.step.clear_edges();
                    // One step can report one press and one release. Any more wait for the next
                    // step.
                    let toggles = entry.pending.min(2);
                    (0..toggles).for_each(|_| entry.step.toggle());
                    entry.pending -= toggles;
                }
                Phase::AfterSteps => {}
                // A step that saw a button go down still sees it come up.
                Phase::Paused => {
                    entry.step.held |= entry.frame.held;
                    entry.pending = u8::from(entry.step.held != entry.frame.held);
                }
            }
        }
    }
}

/// Generates `is_held`, `just_pressed` and `just_released` for a device with a field `buttons`.
macro_rules! button_methods {
    ($name:ident: $type:ty) => {
        /// Whether the button is down.
        #[doc(alias("pressed", "is_down"))]
        pub fn is_held(&self, $name: $type) -> bool {
            self.buttons.state($name as u8).held
        }

        /// Whether the button went down since the last frame, even if it is already up again. In
        /// the fixed stages, exactly one step sees each press.
        pub fn just_pressed(&self, $name: $type) -> bool {
            self.buttons.state($name as u8).pressed
        }

        /// Whether the button came up since the last frame. In the fixed stages, exactly one step
        /// sees each release.
        pub fn just_released(&self, $name: $type) -> bool {
            self.buttons.state($name as u8).released
        }
    };
}

pub(super) use button_methods;
