//! What keys, mouse buttons and a gamepad's buttons have in common.

use super::phase::Moment;

/// How many presses and releases of one button may wait for a fixed step: eight taps. Without a
/// limit, a game with long steps would go on acting long after the player had stopped.
const MAX_OWED: u8 = 16;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct State {
    pub(super) held: bool,
    pub(super) pressed: bool,
    pub(super) released: bool,
}

impl State {
    fn flip(&mut self) {
        self.held = !self.held;
        *if self.held { &mut self.pressed } else { &mut self.released } = true;
    }

    fn settle(&mut self) {
        (self.pressed, self.released) = (false, false);
    }
}

#[derive(Debug)]
struct Track<B> {
    button: B,
    frame: State,
    step: State,
    /// How many flips `step` is behind `frame`.
    owed: u8,
}

/// The state of each button that was ever pressed, as frames see it and as fixed steps do.
#[derive(Debug)]
pub(super) struct Buttons<B> {
    tracks: Vec<Track<B>>,
    moment: Moment,
}

impl<B> Default for Buttons<B> {
    fn default() -> Self {
        Self { tracks: Vec::new(), moment: Moment::default() }
    }
}

impl<B: Copy + PartialEq> Buttons<B> {
    pub(super) fn state(&self, button: B) -> State {
        let track = self.tracks.iter().find(|track| track.button == button);
        let in_step = self.moment == Moment::StepBegins;
        track.map(|track| if in_step { track.step } else { track.frame }).unwrap_or_default()
    }

    pub(super) fn any_held(&self) -> bool {
        self.tracks.iter().any(|track| track.frame.held)
    }

    /// Says whether that was a change.
    pub(super) fn set(&mut self, button: B, held: bool) -> bool {
        let index = self.tracks.iter().position(|track| track.button == button);
        let index = index.unwrap_or_else(|| {
            let up = State::default();
            self.tracks.push(Track { button, frame: up, step: up, owed: 0 });
            self.tracks.len() - 1
        });
        let track = &mut self.tracks[index];
        let changed = track.frame.held != held;
        if changed {
            track.frame.flip();
            // Flips are forgotten in pairs, so the steps still end in the right state.
            track.owed = if track.owed == MAX_OWED { MAX_OWED - 1 } else { track.owed + 1 };
        }
        changed
    }

    /// Reports each button that was held.
    pub(super) fn release_all(&mut self, mut report: impl FnMut(B)) {
        for index in 0..self.tracks.len() {
            let button = self.tracks[index].button;
            if self.set(button, false) {
                report(button);
            }
        }
    }

    pub(super) fn reach(&mut self, moment: Moment) {
        self.moment = moment;
        for track in &mut self.tracks {
            match moment {
                Moment::FrameBegins => track.frame.settle(),
                Moment::StepBegins => {
                    track.step.settle();
                    // A step can tell one press and one release. More wait for the next.
                    let flips = track.owed.min(2);
                    (0..flips).for_each(|_| track.step.flip());
                    track.owed -= flips;
                }
                Moment::StepsEnded => {}
            }
        }
    }
}

/// The three questions about a button, for a device with a field `buttons`.
macro_rules! button_methods {
    ($name:ident: $type:ty) => {
        /// Whether it is down.
        #[doc(alias("pressed", "is_down"))]
        pub fn is_held(&self, $name: $type) -> bool {
            self.buttons.state($name).held
        }

        /// Whether it went down since the last frame, even if it is already up again. In the fixed
        /// stages, exactly one step sees each press.
        pub fn just_pressed(&self, $name: $type) -> bool {
            self.buttons.state($name).pressed
        }

        /// Whether it came up since the last frame. In the fixed stages, exactly one step sees each
        /// release.
        pub fn just_released(&self, $name: $type) -> bool {
            self.buttons.state($name).released
        }
    };
}

pub(super) use button_methods;
