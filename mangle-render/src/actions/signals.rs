//! How far each binding is pushed, at each moment while a frame's input is gone through in order.

use mangle_core::prelude::*;

use super::Binding;
use crate::input::{Devices, GamepadId, Input};

#[derive(Debug, Default)]
pub(super) struct Signals {
    /// The buttons that are down. The devices know only how the frame ends, and would hide a tap.
    held: Vec<(Binding, Option<GamepadId>)>,
    /// Turns of the wheel that don't yet add up to a notch.
    pub(super) wheel: Vec2,
}

impl Signals {
    /// Returns whether the input was a press or a release.
    pub(super) fn follow(&mut self, input: Input) -> bool {
        match input {
            Input::KeyPressed(key) => self.set(key.into(), None, true),
            Input::KeyReleased(key) => self.set(key.into(), None, false),
            Input::MousePressed(button) => self.set(button.into(), None, true),
            Input::MouseReleased(button) => self.set(button.into(), None, false),
            Input::GamepadPressed(id, button) => self.set(button.into(), Some(id), true),
            Input::GamepadReleased(id, button) => self.set(button.into(), Some(id), false),
            _ => return false,
        }
        true
    }

    pub(super) fn set(&mut self, binding: Binding, pad: Option<GamepadId>, is_held: bool) {
        self.held.retain(|&held| held != (binding, pad));
        self.held.extend(is_held.then_some((binding, pad)));
    }

    /// Drops what was released while a `when` kept the plugin from running.
    pub(super) fn drop_stale(&mut self, devices: &Devices) {
        self.held.retain(|&held| match held {
            (Binding::Key(key), _) => devices.keys.is_held(key),
            (Binding::Mouse(button), _) => devices.mouse.is_held(button),
            (Binding::Gamepad(button), Some(id)) => {
                devices.gamepads.get(id).is_some_and(|pad| pad.is_held(button))
            }
            _ => false,
        });
    }

    /// From 0 to 1, on the gamepad that pushes it farthest among those that the player `owns`.
    pub(super) fn push(
        &self,
        binding: Binding,
        dead_zone: f32,
        owns: impl Fn(GamepadId) -> bool,
        devices: &Devices,
    ) -> f32 {
        let is_held = |pad| self.held.contains(&(binding, pad));
        let Some((axis, sign)) = binding.half_axis() else {
            let is_own = |pad: Option<_>| pad.is_none_or(&owns);
            return f32::from(self.held.iter().any(|&(it, pad)| it == binding && is_own(pad)));
        };
        let pads = devices.gamepads.iter().filter(|pad| owns(pad.id()));
        let pushes = pads.map(|pad| match binding {
            Binding::Gamepad(button) if devices.is_taken(pad, button) => 0.0,
            // A test, or a tap that is over already, presses the button without the axis.
            _ if is_held(Some(pad.id())) && devices.raw_axis(pad, axis) == 0.0 => 1.0,
            _ => sign * devices.axis(pad, axis, dead_zone),
        });
        pushes.fold(0.0, |most, push| if push > most { push } else { most })
    }
}
