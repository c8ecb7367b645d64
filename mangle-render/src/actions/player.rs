//! What a game reads and sets of its actions, for each player.

use std::any::type_name;
use std::collections::VecDeque;

use mangle_core::prelude::*;

use super::seats::Seat;
use super::signals::Signals;
use super::state::Tracker;
use super::touch::TouchControls;
use super::{Action, ActionState, Bindings};
use crate::input::GamepadId;

/// The state of a game's [`Action`]s, read through `#[extra] actions: &Actions`. Its own methods are
/// for the first player, and [`player`](Self::player) gives any other.
///
/// In the fixed stages "just" means since the last step, and elsewhere since the last frame, as for
/// [`Keys`](crate::Keys). No save or snapshot holds or changes the actions or their bindings.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Action)]
/// enum Act { #[bind(ARROWS, LeftStick)] Walk }
///
/// let mut registry = Registry::<ActionsPlugin<Act>>::default();
/// registry.extra_of_mut::<Keys>().unwrap().press(Key::Up);
/// registry.process(1.0 / 60.0)?;
/// assert_eq!(registry.extra_of::<Actions>().unwrap().vector(Act::Walk), Vec2::Y);
/// # Ok::<(), mangle_core::Error>(())
/// ```
///
/// # Panics
///
/// From the first frame on, reading an action panics if the schema lists no
/// [`ActionsPlugin`](crate::ActionsPlugin) for its enum.
#[derive(Mangle, Debug)]
#[mangle(leaf, transient)]
pub struct Actions {
    pub(super) bindings: Bindings,
    /// Indexed by player and entry, for as many players as `bindings` has tables.
    pub(super) trackers: Vec<Vec<Tracker>>,
    /// One for each of the present players.
    pub(super) seats: Vec<Seat>,
    pub(super) signals: Signals,
    pub(super) touch: TouchControls,
    /// The player, the entry and the push of each direct change that waits for the next frame.
    pub(super) direct: VecDeque<(usize, usize, Vec2)>,
    pub(super) has_started: bool,
}

impl Default for Actions {
    fn default() -> Self {
        let (signals, touch, direct) = Default::default();
        let (bindings, trackers, seats) = (Bindings::new(), vec![Vec::new()], vec![Seat::Open]);
        Self { bindings, trackers, seats, signals, touch, direct, has_started: false }
    }
}

/// One player's [`Actions`].
#[derive(Clone, Copy, Debug)]
pub struct PlayerActions<'a>(&'a Actions, usize);

/// Sets one player's [`Actions`], as a test, an AI or a replay does.
#[derive(Debug)]
pub struct PlayerActionsMut<'a>(&'a mut Actions, usize);

/// Generates the methods that read, for a type with a method `state`.
macro_rules! readers {
    () => {
        /// Whether the action is down: pushed more than about half way, in any direction.
        pub fn is_held(&self, action: impl Action) -> bool {
            self.state(action).is_held
        }

        /// Whether the action went down since the last frame, even if it is already up again. In
        /// the fixed stages, exactly one step sees each press.
        pub fn just_pressed(&self, action: impl Action) -> bool {
            self.state(action).just_pressed
        }

        /// Whether the action came up since the last frame, or the last step.
        pub fn just_released(&self, action: impl Action) -> bool {
            self.state(action).just_released
        }

        /// An axis from -1 to 1, or a button from 0 to 1. The wheel's notches are added to that.
        pub fn value(&self, action: impl Action) -> f32 {
            self.vector(action).x
        }

        /// A vector with y upwards, no longer than 1. The mouse's motion is added to that.
        pub fn vector(&self, action: impl Action) -> Vec2 {
            self.travel(action, 1.0)
        }

        /// The mouse's motion, plus `full_push` for a key or a stick that is pushed all the way.
        /// For looking around with either, give a speed times the `Delta`.
        pub fn travel(&self, action: impl Action, full_push: f32) -> Vec2 {
            let state = self.state(action);
            state.push * full_push + state.motion
        }
    };
}

/// Generates the methods that set, for a type with a method `set_vector`.
macro_rules! writers {
    () => {
        /// Holds an action down from the next frame on, beside whatever it is bound to.
        pub fn press(&mut self, action: impl Action) {
            self.set_value(action, 1.0);
        }

        /// Ends a `press`, a `set_value` or a `set_vector` in the next frame.
        pub fn release(&mut self, action: impl Action) {
            self.set_value(action, 0.0);
        }

        /// Pushes an axis or a button this far from the next frame on.
        pub fn set_value(&mut self, action: impl Action, value: f32) {
            self.set_vector(action, vec2(value, 0.0));
        }
    };
}

impl Actions {
    readers!();
    writers!();

    /// All that this frame or step sees of an action.
    pub fn state(&self, action: impl Action) -> ActionState {
        self.player(0).state(action)
    }

    /// Pushes a vector this way from the next frame on. A vector that isn't finite is ignored.
    pub fn set_vector(&mut self, action: impl Action, vector: Vec2) {
        self.player_mut(0).set_vector(action, vector);
    }

    /// Replaces an action's state at once, for the rest of this fixed step. Outside the fixed
    /// stages, it is for this frame's other stages. No event is sent.
    pub fn set_state(&mut self, action: impl Action, state: ActionState) {
        self.player_mut(0).set_state(action, state);
    }

    /// A player's actions, counted from 0. Those of a player who doesn't exist are at rest.
    pub fn player(&self, player: usize) -> PlayerActions<'_> {
        PlayerActions(self, player)
    }

    /// Sets a player's actions. For a player who doesn't exist, its methods do nothing.
    pub fn player_mut(&mut self, player: usize) -> PlayerActionsMut<'_> {
        PlayerActionsMut(self, player)
    }

    /// How many players there are; 1 by default.
    pub fn player_count(&self) -> usize {
        self.seats.len()
    }

    /// Sets the number of players, from 1 to 64. A lone player may use any gamepad. Otherwise the
    /// players get the gamepads in the order in which they come.
    pub fn set_player_count(&mut self, count: usize) {
        self.bindings.player_count = count.clamp(1, 64);
        self.seats.resize(self.bindings.player_count, Seat::Open);
        self.bindings.fill_tables();
        self.fill_trackers();
    }

    /// What the actions are bound to.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// The bindings, for changing them. Changes take effect in the next frame.
    pub fn bindings_mut(&mut self) -> &mut Bindings {
        &mut self.bindings
    }

    /// Whether the touch controls are on the screen. They come with the first touch, and go at the
    /// press of a key or a gamepad's button.
    pub fn shows_touch_controls(&self) -> bool {
        self.touch.is_shown()
    }

    /// Hides the touch controls and lets go of them, as for a menu, or allows them again.
    pub fn set_touch_controls_hidden(&mut self, hidden: bool) {
        self.touch.is_hidden = hidden;
    }

    /// Returns the index of the enum's first entry.
    #[doc(hidden)]
    pub fn register<A: Action>(&mut self) -> usize {
        let first = self.bindings.register::<A>();
        self.fill_trackers();
        first
    }

    fn fill_trackers(&mut self) {
        self.trackers.resize_with(self.bindings.tables.len(), Vec::new);
        let count = self.bindings.entries.len();
        self.trackers.iter_mut().for_each(|it| it.resize_with(count, Tracker::default));
    }
}

impl PlayerActions<'_> {
    readers!();

    /// All that this frame or step sees of an action.
    pub fn state<A: Action>(&self, action: A) -> ActionState {
        let Self(actions, player) = *self;
        let Some(entry) = actions.bindings.find(action) else {
            let name = type_name::<A>();
            assert!(!actions.has_started, "list `ActionsPlugin<{name}>` in the schema's plugins");
            return ActionState::default();
        };
        actions.trackers.get(player).map(|trackers| trackers[entry].state()).unwrap_or_default()
    }

    /// The player's gamepad, while it is connected.
    pub fn gamepad(&self) -> Option<GamepadId> {
        self.0.seats.get(self.1)?.gamepad()
    }
}

impl PlayerActionsMut<'_> {
    writers!();

    /// Pushes a vector this way from the next frame on. A vector that isn't finite is ignored.
    pub fn set_vector<A: Action>(&mut self, action: A, vector: Vec2) {
        let entry = self.0.register::<A>() + action.index();
        if self.1 < self.0.seats.len() && vector.is_finite() {
            self.0.direct.push_back((self.1, entry, vector.clamp_length_max(1.0)));
        }
    }

    /// As [`Actions::set_state`], for this player.
    pub fn set_state<A: Action>(&mut self, action: A, state: ActionState) {
        let entry = self.0.register::<A>() + action.index();
        if self.1 < self.0.seats.len() {
            self.0.trackers[self.1][entry].replace(state);
        }
    }

    /// Gives the player this gamepad, and takes it from any other. With `None` the player gets no
    /// gamepad, not even one that comes later.
    pub fn set_gamepad(&mut self, gamepad: Option<GamepadId>) {
        let Self(Actions { seats, .. }, player) = self;
        if *player < seats.len() {
            let owner = seats.iter_mut().find(|it| gamepad.is_some() && it.gamepad() == gamepad);
            owner.into_iter().for_each(|seat| *seat = Seat::Open);
            seats[*player] = gamepad.map_or(Seat::Closed, |id| Seat::Has(id, String::new()));
        }
    }
}
