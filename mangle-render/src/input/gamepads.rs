//! The gamepads that are plugged in.

use mangle_core::prelude::*;

use super::phase::Moment;
use super::{
    Gamepad, GamepadAxis, GamepadButton, GamepadConnected, GamepadDisconnected, GamepadId,
    InputPlugin,
};

#[derive(Debug)]
enum Signal {
    Connect(String),
    Disconnect,
    Button(GamepadButton, bool),
    Axis(GamepadAxis, f32),
    ReleaseAll,
}

/// The gamepads that are plugged in, read through `#[extra] gamepads: &Gamepads`.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{GamepadAxis, GamepadButton, Gamepads, RenderPlugin};
///
/// let mut registry = Registry::<RenderPlugin>::default();
/// let gamepads = registry.extra_of_mut::<Gamepads>().unwrap();
/// let id = gamepads.connect("Replay");
/// gamepads.press(id, GamepadButton::South);
/// gamepads.set_axis(id, GamepadAxis::LeftY, 1.0);
/// registry.process(1.0 / 60.0)?;
///
/// let gamepad = registry.extra_of::<Gamepads>().unwrap().first().unwrap();
/// assert!(gamepad.just_pressed(GamepadButton::South));
/// assert_eq!(gamepad.left_stick(), Vec2::Y);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle, Debug)]
#[mangle(leaf)]
pub struct Gamepads {
    /// In the order of their numbers.
    connected: Vec<Gamepad>,
    /// Those that are connected once `incoming` is applied.
    taken: Vec<GamepadId>,
    dead_zone: f32,
    incoming: Vec<(GamepadId, Signal)>,
}

impl Default for Gamepads {
    fn default() -> Self {
        Self { connected: Vec::new(), taken: Vec::new(), dead_zone: 0.15, incoming: Vec::new() }
    }
}

impl Gamepads {
    /// The one with the lowest number: all that a game for one player needs.
    pub fn first(&self) -> Option<&Gamepad> {
        self.connected.first()
    }

    /// The one with this number, if it is connected.
    pub fn get(&self, id: GamepadId) -> Option<&Gamepad> {
        self.iter().find(|gamepad| gamepad.id() == id)
    }

    /// All, in the order of their numbers.
    pub fn iter(&self) -> impl Iterator<Item = &Gamepad> {
        self.connected.iter()
    }

    /// How much of a stick's or a trigger's travel counts as rest; at first 0.15.
    pub fn dead_zone(&self) -> f32 {
        self.dead_zone
    }

    /// Sets the dead zone from the next frame on. It is kept between 0 and 0.95.
    pub fn set_dead_zone(&mut self, fraction: f32) {
        self.dead_zone = if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 0.95) };
    }

    /// Plugs a gamepad in, for tests and replays. The next frame sees it.
    pub fn connect(&mut self, name: impl Into<String>) -> GamepadId {
        let mut id = GamepadId(0);
        while self.taken.contains(&id) {
            id.0 += 1;
        }
        self.taken.push(id);
        self.incoming.push((id, Signal::Connect(name.into())));
        id
    }

    /// Pulls a gamepad out. The next frame sees it. Like the methods below, this does nothing for
    /// one that isn't connected.
    pub fn disconnect(&mut self, id: GamepadId) {
        self.taken.retain(|&taken| taken != id);
        self.incoming.push((id, Signal::Disconnect));
    }

    /// Presses a button. The next frame sees it.
    pub fn press(&mut self, id: GamepadId, button: GamepadButton) {
        self.incoming.push((id, Signal::Button(button, true)));
    }

    /// Releases a button. The next frame sees it.
    pub fn release(&mut self, id: GamepadId, button: GamepadButton) {
        self.incoming.push((id, Signal::Button(button, false)));
    }

    /// Moves a stick or a trigger, as the device would report it: before the dead zone. The next
    /// frame sees it, unless it is NaN.
    pub fn set_axis(&mut self, id: GamepadId, axis: GamepadAxis, value: f32) {
        if !value.is_nan() {
            self.incoming.push((id, Signal::Axis(axis, value.clamp(-1.0, 1.0))));
        }
    }

    /// Lets go of every button, stick and trigger, as losing the focus does. The next frame sees it.
    pub fn release_all(&mut self) {
        self.incoming.extend(self.taken.iter().map(|&id| (id, Signal::ReleaseAll)));
    }

    pub(super) fn disconnect_all(&mut self) {
        self.incoming.extend(self.taken.drain(..).map(|id| (id, Signal::Disconnect)));
    }

    pub(super) fn reach(&mut self, moment: Moment) {
        self.connected.iter_mut().for_each(|gamepad| gamepad.buttons.reach(moment));
    }

    /// Applies what happened since the last frame, and posts each real change.
    pub(super) fn deliver(&mut self, cx: &mut Context<InputPlugin>) {
        let connected = &mut self.connected;
        for (gamepad, signal) in self.incoming.drain(..) {
            match (connected.binary_search_by_key(&gamepad, Gamepad::id), signal) {
                (Err(at), Signal::Connect(name)) => {
                    connected.insert(at, Gamepad::new(gamepad, name));
                    cx.post(GamepadConnected { gamepad });
                }
                (Err(_), _) | (_, Signal::Connect(_)) => {}
                (Ok(at), Signal::Disconnect) => {
                    let mut gone = connected.remove(at);
                    gone.release_all(cx);
                    gone.settle_axes(self.dead_zone, cx);
                    cx.post(GamepadDisconnected { gamepad });
                }
                (Ok(at), Signal::Button(button, held)) => connected[at].set(button, held, cx),
                (Ok(at), Signal::Axis(axis, value)) => connected[at].set_axis(axis, value, cx),
                (Ok(at), Signal::ReleaseAll) => connected[at].release_all(cx),
            }
        }
        connected.iter_mut().for_each(|gamepad| gamepad.settle_axes(self.dead_zone, cx));
    }
}
