//! The keyboard, the mouse and gamepads, as state and as events.

mod buttons;
mod events;
mod gamepad;
mod gamepads;
mod key;
mod keys;
mod mouse;
mod phase;

use mangle_core::prelude::*;

pub use self::events::*;
pub use self::gamepad::{Gamepad, GamepadAxis, GamepadButton, GamepadId};
pub use self::gamepads::Gamepads;
pub use self::key::Key;
pub use self::keys::Keys;
pub use self::mouse::{Mouse, MouseButton};
use self::phase::Moment;
use crate::canvas::Canvas;
use crate::canvas::plugin::ClearPlugin;
use crate::window::WindowPlugin;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/input.md")]
struct Manual;

#[derive(Schema)]
#[mangle(plugins(ClearPlugin, WindowPlugin), extra(Devices))]
#[mangle(systems(deliver_input, begin_step, end_steps))]
pub(crate) struct InputPlugin;

#[derive(Mangle, Default)]
#[mangle(transient)]
pub(crate) struct Devices {
    pub(crate) keys: Keys,
    pub(crate) mouse: Mouse,
    pub(crate) gamepads: Gamepads,
}

impl Devices {
    pub(crate) fn release_all(&mut self) {
        self.keys.release_all();
        self.mouse.release_all();
        self.gamepads.release_all();
    }

    /// Forgets what a window that is now closed had said.
    pub(crate) fn unplug(&mut self) {
        self.release_all();
        self.mouse.leave();
        self.gamepads.disconnect_all();
    }

    fn reach(&mut self, moment: Moment) {
        self.keys.reach(moment);
        self.mouse.reach(moment);
        self.gamepads.reach(moment);
    }
}

#[system(stage = First)]
fn deliver_input(
    #[extra] devices: &mut Devices,
    #[extra] canvas: &Canvas,
    mut cx: Context<InputPlugin>,
) {
    devices.reach(Moment::FrameBegins);
    devices.keys.deliver(&mut cx);
    devices.mouse.deliver(canvas, &mut cx);
    devices.gamepads.deliver(&mut cx);
}

#[system(stage = PreFixedUpdate)]
fn begin_step(#[extra] devices: &mut Devices) {
    devices.reach(Moment::StepBegins);
}

#[system(stage = Update)]
fn end_steps(#[extra] devices: &mut Devices) {
    devices.reach(Moment::StepsEnded);
}
