//! The keyboard, the mouse, fingers and gamepads, as state and as events.

mod buttons;
mod events;
mod fingers;
mod gamepad;
mod gamepads;
mod key;
mod keys;
mod mouse;
mod phase;

use mangle_core::prelude::*;

pub use self::events::*;
pub use self::fingers::{Finger, FingerId, Fingers};
#[cfg(any(feature = "window", target_family = "wasm"))]
pub(crate) use self::gamepad::Rumble;
pub use self::gamepad::{Gamepad, GamepadAxis, GamepadButton, GamepadId};
pub use self::gamepads::Gamepads;
pub use self::key::Key;
pub use self::keys::Keys;
pub use self::mouse::{Mouse, MouseButton};
use self::phase::Phase;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/input.md")]
struct Manual;

#[derive(Schema)]
#[mangle(extra(Devices), systems(begin_step, end_steps))]
pub(crate) struct InputPlugin;

#[derive(Mangle, Default)]
#[mangle(transient)]
pub(crate) struct Devices {
    pub(crate) keys: Keys,
    pub(crate) mouse: Mouse,
    pub(crate) fingers: Fingers,
    pub(crate) gamepads: Gamepads,
}

impl Devices {
    pub(crate) fn release_all(&mut self) {
        self.keys.release_all();
        self.mouse.release_all();
        self.fingers.release_all();
        self.gamepads.release_all();
    }

    /// Resets the devices after their window has closed.
    pub(crate) fn unplug(&mut self) {
        self.release_all();
        self.mouse.leave();
        self.gamepads.disconnect_all();
    }

    /// Starts a frame: applies the queued input, and posts an event for each change.
    pub(crate) fn deliver(
        &mut self,
        to_world: impl Fn(Vec2) -> Vec2,
        cx: &mut Context<InputPlugin>,
    ) {
        self.enter_phase(Phase::FrameStart);
        self.keys.deliver(cx);
        self.mouse.deliver(&to_world, cx);
        self.fingers.deliver(&to_world, cx);
        self.gamepads.deliver(cx);
    }

    fn enter_phase(&mut self, phase: Phase) {
        self.keys.enter_phase(phase);
        self.mouse.enter_phase(phase);
        self.gamepads.enter_phase(phase);
    }
}

#[system(stage = PreFixedUpdate)]
fn begin_step(#[extra] devices: &mut Devices) {
    devices.enter_phase(Phase::FixedStep);
}

#[system(stage = Update, while_paused)]
fn end_steps(#[extra] devices: &mut Devices, cx: Context<InputPlugin>) {
    devices.enter_phase(if cx.is_paused() { Phase::Paused } else { Phase::AfterSteps });
}
