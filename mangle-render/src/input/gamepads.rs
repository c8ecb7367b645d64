//! The gamepads that are plugged in.

use mangle_core::prelude::*;

use super::arriving::{Change, Device, Input, Queue};
use super::gamepad::Rumble;
use super::phase::Phase;
use super::{
    Gamepad, GamepadAxis, GamepadButton, GamepadConnected, GamepadDisconnected, GamepadId,
    InputPlugin,
};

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
    /// Sorted by id.
    connected: Vec<Gamepad>,
    /// The ids that will be connected once `queue` is applied.
    used_ids: Vec<GamepadId>,
    dead_zone: f32,
    pub(super) queue: Queue,
    /// The names for the queue's connections, in order.
    new_names: Vec<String>,
}

pub(crate) fn clamp_dead_zone(fraction: f32) -> f32 {
    if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 0.95) }
}

impl Default for Gamepads {
    fn default() -> Self {
        let (connected, used_ids, queue, new_names) = Default::default();
        Self { connected, used_ids, dead_zone: 0.15, queue, new_names }
    }
}

impl Gamepads {
    /// The gamepad with the lowest id, which is all that a single-player game needs.
    pub fn first(&self) -> Option<&Gamepad> {
        self.connected.first()
    }

    /// The gamepad with this id, if it is connected.
    pub fn get(&self, id: GamepadId) -> Option<&Gamepad> {
        self.iter().find(|gamepad| gamepad.id() == id)
    }

    /// All gamepads, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = &Gamepad> {
        self.connected.iter()
    }

    /// The fraction of a stick's or a trigger's travel that counts as rest; 0.15 by default.
    pub fn dead_zone(&self) -> f32 {
        self.dead_zone
    }

    /// Sets the dead zone from the next frame on, clamped to `0.0..=0.95`.
    pub fn set_dead_zone(&mut self, fraction: f32) {
        self.dead_zone = clamp_dead_zone(fraction);
    }

    /// Runs a gamepad's two motors for up to five seconds, in place of any earlier rumble. `strong`
    /// is the low-pitched motor and `weak` the high-pitched one, each from 0 to 1. Zeros stop the
    /// rumble. A gamepad that can't rumble ignores the call, and so does macOS.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_render::prelude::*;
    /// #[system]
    /// fn recoil(#[event] pressed: &GamepadPressed, #[extra] gamepads: &mut Gamepads) {
    ///     gamepads.rumble(pressed.gamepad, 0.8, 0.3, 0.15);
    /// }
    /// ```
    pub fn rumble(&mut self, id: GamepadId, strong: f32, weak: f32, seconds: f32) {
        // Browsers refuse a longer effect.
        const MAX_SECONDS: f32 = 5.0;
        let limit = |number: f32, max| if number > 0.0 { number.min(max) } else { 0.0 };
        let milliseconds = (limit(seconds, MAX_SECONDS) * 1000.0).round() as u32;
        if let Some(gamepad) = self.connected.iter_mut().find(|gamepad| gamepad.id() == id) {
            let (strong, weak) = (limit(strong, 1.0), limit(weak, 1.0));
            gamepad.rumble = Some(Rumble { strong, weak, milliseconds });
        }
    }

    #[cfg(any(feature = "window", target_family = "wasm"))]
    pub(crate) fn take_rumble(&mut self, id: GamepadId) -> Option<Rumble> {
        self.connected.iter_mut().find(|gamepad| gamepad.id() == id)?.rumble.take()
    }

    /// Connects a gamepad, for tests and replays. Takes effect in the next frame.
    pub fn connect(&mut self, name: impl Into<String>) -> GamepadId {
        let mut id = GamepadId(0);
        while self.used_ids.contains(&id) {
            id.0 += 1;
        }
        self.used_ids.push(id);
        self.new_names.push(name.into());
        self.queue.push(Change::Connect(id));
        id
    }

    /// Disconnects a gamepad in the next frame. Like the methods below, this does nothing if the id
    /// isn't connected.
    pub fn disconnect(&mut self, id: GamepadId) {
        self.used_ids.retain(|&used| used != id);
        self.queue.push(Change::Disconnect(id));
    }

    /// Presses a button in the next frame.
    pub fn press(&mut self, id: GamepadId, button: GamepadButton) {
        self.queue.input(Input::GamepadPressed(id, button));
    }

    /// Releases a button in the next frame.
    pub fn release(&mut self, id: GamepadId, button: GamepadButton) {
        self.queue.input(Input::GamepadReleased(id, button));
    }

    /// Sets an axis's raw value, before the dead zone, in the next frame. NaN is ignored.
    pub fn set_axis(&mut self, id: GamepadId, axis: GamepadAxis, value: f32) {
        if !value.is_nan() {
            self.queue.input(Input::GamepadMoved(id, axis, value.clamp(-1.0, 1.0)));
        }
    }

    /// Releases every button, stick and trigger in the next frame, as losing the focus does.
    pub fn release_all(&mut self) {
        for &id in &self.used_ids {
            self.queue.push(Change::ReleaseAll(Device::Gamepad(id)));
        }
    }

    pub(super) fn disconnect_all(&mut self) {
        self.used_ids.drain(..).for_each(|id| self.queue.push(Change::Disconnect(id)));
    }

    pub(super) fn enter_phase(&mut self, phase: Phase) {
        self.connected.iter_mut().for_each(|gamepad| gamepad.buttons.enter_phase(phase));
    }

    pub(super) fn add(&mut self, gamepad: GamepadId, cx: &mut Context<InputPlugin>) {
        let at = self.iter().take_while(|other| other.id() < gamepad).count();
        self.connected.insert(at, Gamepad::new(gamepad, self.new_names.remove(0)));
        cx.post(GamepadConnected { gamepad });
    }

    pub(super) fn remove(&mut self, gamepad: GamepadId, cx: &mut Context<InputPlugin>) {
        self.connected.retain(|other| other.id() != gamepad);
        cx.post(GamepadDisconnected { gamepad });
    }

    /// Applies an input if it is a gamepad's, and posts its event.
    pub(super) fn apply(&mut self, input: Input, cx: &mut Context<InputPlugin>) {
        for pad in &mut self.connected {
            match input {
                Input::GamepadPressed(id, button) if id == pad.id() => pad.set(button, true, cx),
                Input::GamepadReleased(id, button) if id == pad.id() => pad.set(button, false, cx),
                Input::GamepadMoved(id, axis, to) if id == pad.id() => pad.set_axis(axis, to, cx),
                _ => {}
            }
        }
    }
}
