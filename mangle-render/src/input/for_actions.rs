//! What actions need of the devices, beyond what games do.

use super::arriving::{Change, Device};
use super::hardware::past_dead_zone;
use super::{Devices, Gamepad, GamepadAxis, GamepadButton};

impl Devices {
    /// The changes that the game got in this frame, in order.
    pub(crate) fn delivered(&self) -> impl Iterator<Item = Change> {
        self.arriving.delivered.0.iter().filter(|it| !it.is_taken).map(|it| it.change)
    }

    /// Whether a button is down, and a plugin took the press.
    pub(crate) fn is_taken(&self, pad: &Gamepad, button: GamepadButton) -> bool {
        self.arriving.hardware.is_held(Device::Gamepad(pad.id()), button as u32)
            && !pad.is_held(button)
    }

    pub(crate) fn raw_axis(&self, pad: &Gamepad, axis: GamepadAxis) -> f32 {
        let axes = self.arriving.hardware.pads.iter().find(|axes| axes.id == pad.id());
        axes.map_or(0.0, |axes| axes.raw[axis as usize])
    }

    /// An axis with another dead zone. It rests if a plugin took its last move.
    pub(crate) fn axis(&self, pad: &Gamepad, axis: GamepadAxis, dead_zone: f32) -> f32 {
        let axes = self.arriving.hardware.pads.iter().find(|axes| axes.id == pad.id());
        let untaken = axes.filter(|axes| axes.listed[axis as usize] == pad.axis(axis));
        untaken.map_or(0.0, |axes| past_dead_zone(&axes.raw, axis, dead_zone))
    }
}
