//! What the player really holds, whoever took it. It reduces the devices' queues to real changes.

use mangle_core::prelude::*;

use super::arriving::{Change, Device, Input, List};
use super::{FingerId, GamepadAxis, GamepadButton, GamepadId};

/// A trigger, or a direction of the left stick, counts as pressed above the first threshold and as
/// released below the second. The hysteresis keeps a trembling finger from pressing twice.
pub(crate) const BUTTON_THRESHOLDS: (f32, f32) = (0.55, 0.45);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Held {
    device: Device,
    /// Which of the device's keys, buttons or fingers this is.
    code: u32,
    release: Input,
    /// Where a finger is.
    position: Vec2,
}

/// A gamepad's axes, indexed by `GamepadAxis`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axes {
    pub(super) id: GamepadId,
    pub(super) raw: [f32; 6],
    /// The last listed values, after the dead zone.
    pub(super) listed: [f32; 6],
}

#[derive(Debug, Default)]
pub(super) struct Hardware {
    held: Vec<Held>,
    cursor: Vec2,
    in_window: bool,
    pub(super) pads: Vec<Axes>,
}

impl Hardware {
    /// Lists what a queued change really changes.
    pub(super) fn track(&mut self, change: Change, dead_zone: f32, out: &mut List) {
        match change {
            Change::Input(input) => return self.track_input(input, out),
            Change::Motion(_) => {
                out.push(change);
                return out.push(Change::MovedInPlace(self.cursor));
            }
            Change::ReleaseAll(device) => return self.release_all(device, out),
            Change::Connect(id) => self.pads.push(Axes { id, raw: [0.0; 6], listed: [0.0; 6] }),
            Change::Disconnect(id) => {
                let Some(at) = self.pad(id) else { return };
                self.release_all(Device::Gamepad(id), out);
                self.pads.remove(at).list(dead_zone, out);
            }
            Change::MovedInPlace(_) | Change::Imitating(_) => {}
        }
        out.push(change);
    }

    fn track_input(&mut self, input: Input, out: &mut List) {
        let (device, code, release) = match input {
            Input::KeyPressed(key) | Input::KeyRepeated(key) | Input::KeyReleased(key) => {
                (Device::Keys, key as u32, Input::KeyReleased(key))
            }
            Input::MousePressed(button) | Input::MouseReleased(button) => {
                (Device::Mouse, button as u32, Input::MouseReleased(button))
            }
            Input::FingerPressed(id, _) | Input::FingerMoved(id, _) | Input::FingerReleased(id) => {
                let FingerId(code) = id;
                (Device::Fingers, code, Input::FingerReleased(id))
            }
            Input::GamepadPressed(id, button) | Input::GamepadReleased(id, button) => {
                let Some(_) = self.pad(id) else { return };
                (Device::Gamepad(id), button as u32, Input::GamepadReleased(id, button))
            }
            Input::GamepadMoved(id, axis, raw) => return self.set_axis(id, axis, raw, out),
            Input::MouseMoved(to) => return self.move_cursor(to, out),
            Input::MouseLeft if !std::mem::take(&mut self.in_window) => return,
            Input::MouseLeft | Input::Text(_) | Input::MouseScrolled(_) => {
                return out.push(Change::Input(input));
            }
        };
        let at = self.held.iter().position(|held| held.device == device && held.code == code);
        let mut held = Held { device, code, release, position: Vec2::ZERO };
        let listed = match (input, at) {
            (Input::KeyRepeated(_), Some(_)) => input,
            (Input::FingerMoved(_, to), Some(at)) => {
                if std::mem::replace(&mut self.held[at].position, to) == to {
                    return;
                }
                input
            }
            (Input::FingerMoved(id, position), None) => {
                held.position = position;
                self.held.push(held);
                Input::FingerPressed(id, position)
            }
            (Input::KeyPressed(_) | Input::MousePressed(_) | Input::GamepadPressed(..), _) => {
                let None = at else { return };
                self.held.push(held);
                input
            }
            (_, Some(at)) => self.held.remove(at).release,
            (_, None) => return,
        };
        out.push(Change::Input(listed));
    }

    fn move_cursor(&mut self, to: Vec2, out: &mut List) {
        if self.in_window && to == self.cursor {
            return;
        }
        // A drag continues outside the window.
        let is_tracked = self.in_window || self.held.iter().any(|it| it.device == Device::Mouse);
        out.push(Change::Motion(if is_tracked { to - self.cursor } else { Vec2::ZERO }));
        out.push(Change::Input(Input::MouseMoved(to)));
        (self.cursor, self.in_window) = (to, true);
    }

    fn set_axis(&mut self, id: GamepadId, axis: GamepadAxis, raw: f32, out: &mut List) {
        use GamepadButton::{LeftStickDown, LeftStickLeft, LeftStickRight, LeftStickUp};
        let Some(at) = self.pad(id) else { return };
        self.pads[at].raw[axis as usize] = raw;
        let pushes: &[_] = match axis {
            GamepadAxis::LeftX => &[(LeftStickLeft, -raw), (LeftStickRight, raw)],
            GamepadAxis::LeftY => &[(LeftStickDown, -raw), (LeftStickUp, raw)],
            GamepadAxis::LeftTrigger => &[(GamepadButton::LeftTrigger, raw)],
            GamepadAxis::RightTrigger => &[(GamepadButton::RightTrigger, raw)],
            GamepadAxis::RightX | GamepadAxis::RightY => &[],
        };
        let (down, up) = BUTTON_THRESHOLDS;
        for &(button, push) in pushes.iter().filter(|(_, push)| !(up..=down).contains(push)) {
            let input = if push > down { Input::GamepadPressed } else { Input::GamepadReleased };
            self.track_input(input(id, button), out);
        }
    }

    fn release_all(&mut self, device: Device, out: &mut List) {
        while let Some(at) = self.held.iter().position(|held| held.device == device) {
            out.push(Change::Input(self.held.remove(at).release));
        }
        for pad in self.pads.iter_mut().filter(|pad| device == Device::Gamepad(pad.id)) {
            pad.raw = [0.0; 6];
        }
    }

    pub(super) fn is_held(&self, device: Device, code: u32) -> bool {
        self.held.iter().any(|held| held.device == device && held.code == code)
    }

    fn pad(&self, id: GamepadId) -> Option<usize> {
        self.pads.iter().position(|pad| pad.id == id)
    }
}

impl Axes {
    /// Lists the axes that have changed. The dead zone is radial, which preserves a stick's
    /// direction.
    pub(super) fn list(&mut self, dead_zone: f32, out: &mut List) {
        use GamepadAxis::{LeftTrigger, LeftX, LeftY, RightTrigger, RightX, RightY};
        for axis in [LeftX, LeftY, RightX, RightY, LeftTrigger, RightTrigger] {
            let value = past_dead_zone(&self.raw, axis, dead_zone);
            if std::mem::replace(&mut self.listed[axis as usize], value) != value {
                out.push(Change::Input(Input::GamepadMoved(self.id, axis, value)));
            }
        }
    }
}

/// One of a gamepad's `raw` axes, rescaled to start from 0 at the edge of the dead zone.
pub(super) fn past_dead_zone(raw: &[f32; 6], axis: GamepadAxis, dead_zone: f32) -> f32 {
    let rescale = |length: f32| ((length - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0);
    let at = axis as usize;
    if matches!(axis, GamepadAxis::LeftTrigger | GamepadAxis::RightTrigger) {
        return rescale(raw[at]);
    }
    // A stick's two axes are neighbours.
    let stick = vec2(raw[at], raw[at ^ 1]);
    stick.normalize_or_zero().x * rescale(stick.length())
}
