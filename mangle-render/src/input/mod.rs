//! The keyboard, the mouse, fingers and gamepads, as state and as events.

mod arriving;
mod buttons;
mod events;
mod fingers;
mod for_actions;
mod gamepad;
mod gamepads;
mod hardware;
mod key;
mod keys;
mod mouse;
mod phase;

use mangle_core::prelude::*;

use self::arriving::Arrival;
pub use self::arriving::{ArrivingInput, Input, InputArriving};
pub(crate) use self::arriving::{Change, InputOffered};
pub(crate) use self::buttons::Buttons;
pub use self::events::*;
pub use self::fingers::{Finger, FingerId, Fingers};
#[cfg(any(feature = "window", target_family = "wasm"))]
pub(crate) use self::gamepad::Rumble;
pub use self::gamepad::{Gamepad, GamepadAxis, GamepadButton, GamepadId};
pub use self::gamepads::Gamepads;
pub(crate) use self::gamepads::clamp_dead_zone;
pub(crate) use self::hardware::BUTTON_THRESHOLDS;
pub use self::key::Key;
pub use self::keys::Keys;
pub use self::mouse::{Mouse, MouseButton};
pub(crate) use self::phase::{Accumulator, Phase};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/input.md")]
struct Manual;

#[derive(Schema)]
#[mangle(extra(Devices), systems(list_input, begin_step, end_steps))]
pub(crate) struct InputPlugin;

#[derive(Mangle, Default)]
#[mangle(transient)]
pub(crate) struct Devices {
    pub(crate) keys: Keys,
    pub(crate) mouse: Mouse,
    pub(crate) fingers: Fingers,
    pub(crate) gamepads: Gamepads,
    pub(crate) arriving: ArrivingInput,
}

impl Devices {
    pub(crate) fn release_all(&mut self) {
        self.keys.release_all();
        self.mouse.release_all();
        self.fingers.release_all();
        self.queue_fingers_with_mouse();
        self.gamepads.release_all();
    }

    /// Resets the devices after their window has closed.
    pub(crate) fn unplug(&mut self) {
        self.release_all();
        self.mouse.leave();
        self.gamepads.disconnect_all();
    }

    /// Moves the fingers' queue to the end of the mouse's, which keeps a finger's changes in order
    /// with those that it makes as the mouse.
    pub(crate) fn queue_fingers_with_mouse(&mut self) {
        self.fingers.queue.0.drain(..).for_each(|change| self.mouse.queue.push(change));
    }

    /// Marks the mouse's next changes as a finger's doing, or with `None` as its own again.
    pub(crate) fn imitate_mouse(&mut self, finger: Option<FingerId>) {
        self.mouse.queue.push(Change::Imitating(finger));
    }

    /// Empties the devices' queues into the list of arriving input.
    fn list(&mut self) {
        let Self { keys, mouse, fingers, gamepads, arriving } = self;
        let ArrivingInput { list, hardware, .. } = arriving;
        let dead_zone = gamepads.dead_zone();
        for queue in [&mut keys.queue, &mut mouse.queue, &mut fingers.queue, &mut gamepads.queue] {
            queue.0.iter().for_each(|&change| hardware.track(change, dead_zone, list));
            queue.0.clear();
        }
        hardware.pads.iter_mut().for_each(|pad| pad.list(dead_zone, list));
    }

    /// Starts a frame: applies the input that wasn't taken, and posts an event for each change. A
    /// device ignores the repeats, moves and release of a press that it never got.
    pub(crate) fn deliver(
        &mut self,
        to_world: impl Fn(Vec2) -> Vec2,
        cx: &mut Context<InputPlugin>,
    ) {
        self.enter_phase(Phase::FrameStart);
        let Self { keys, mouse, fingers, gamepads, arriving } = self;
        fingers.place_in_world(&to_world);
        let (mut motion, mut is_of_taken_finger) = (Vec2::ZERO, false);
        for Arrival { change, is_taken } in &mut arriving.list.0 {
            match *change {
                Change::Imitating(finger) => {
                    is_of_taken_finger = finger.is_some_and(|id| fingers.get(id).is_none());
                }
                // The axis would otherwise stay where the game last saw it.
                Change::Input(Input::GamepadMoved(id, axis, _)) if *is_taken => {
                    gamepads.apply(Input::GamepadMoved(id, axis, 0.0), cx);
                }
                _ if *is_taken || is_of_taken_finger => *is_taken = true,
                Change::Input(input) => {
                    keys.apply(input, cx);
                    mouse.apply(input, motion, &to_world, cx);
                    fingers.apply(input, &to_world, cx);
                    gamepads.apply(input, cx);
                }
                Change::Motion(amount) => motion = amount,
                Change::MovedInPlace(_) => mouse.add_motion(motion, cx),
                Change::Connect(id) => gamepads.add(id, cx),
                Change::Disconnect(id) => gamepads.remove(id, cx),
                Change::ReleaseAll(_) => {}
            }
        }
        std::mem::swap(&mut arriving.list, &mut arriving.delivered);
        arriving.list.0.clear();
        mouse.world_position = to_world(mouse.position());
    }

    fn enter_phase(&mut self, phase: Phase) {
        self.keys.enter_phase(phase);
        self.mouse.enter_phase(phase);
        self.gamepads.enter_phase(phase);
    }
}

#[system(stage = First)]
fn list_input(#[extra] devices: &mut Devices, mut cx: Context<InputPlugin>) {
    devices.list();
    cx.post(InputArriving);
    cx.post(InputOffered);
}

#[system(stage = PreFixedUpdate)]
fn begin_step(#[extra] devices: &mut Devices) {
    devices.enter_phase(Phase::FixedStep);
}

#[system(stage = Update, while_paused)]
fn end_steps(#[extra] devices: &mut Devices, cx: Context<InputPlugin>) {
    devices.enter_phase(Phase::after_steps(cx.is_paused()));
}
