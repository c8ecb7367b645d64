//! One gamepad: its buttons, sticks and triggers.

use mangle_core::prelude::*;

use super::buttons::{Buttons, button_methods};
use super::{GamepadMoved, GamepadPressed, GamepadReleased, InputPlugin};

/// Identifies a gamepad. A new gamepad gets the lowest free number, so a reconnected gamepad
/// usually gets its old number back.
#[derive(Mangle, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(transparent))]
pub struct GamepadId(pub usize);

/// A button of a gamepad, named by its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum GamepadButton {
    /// A on an Xbox pad, cross on a PlayStation's.
    South,
    /// B, or circle.
    East,
    /// X, or square.
    West,
    /// Y, or triangle.
    North,
    /// The left shoulder button.
    LeftBumper,
    /// The right shoulder button.
    RightBumper,
    /// The left trigger, pulled more than about half way.
    LeftTrigger,
    /// The right trigger, pulled more than about half way.
    RightTrigger,
    /// Back, Select or Share.
    Select,
    /// Start or Options.
    Start,
    /// The button with the maker's logo. The operating system may intercept it.
    Guide,
    /// The left stick, pressed in.
    LeftStick,
    /// The right stick, pressed in.
    RightStick,
    /// Up on the D-pad.
    DpadUp,
    /// Down on the D-pad.
    DpadDown,
    /// Left on the D-pad.
    DpadLeft,
    /// Right on the D-pad.
    DpadRight,
    /// The left stick, pushed more than about half way up: for menus.
    LeftStickUp,
    /// The left stick, pushed down.
    LeftStickDown,
    /// The left stick, pushed left.
    LeftStickLeft,
    /// The left stick, pushed right.
    LeftStickRight,
}

/// One direction of a stick, or a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum GamepadAxis {
    /// The left stick, from -1 at the left to 1 at the right.
    LeftX,
    /// The left stick, from -1 at the bottom to 1 at the top.
    LeftY,
    /// The right stick, from -1 at the left to 1 at the right.
    RightX,
    /// The right stick, from -1 at the bottom to 1 at the top.
    RightY,
    /// The left trigger, from 0 at rest to 1.
    LeftTrigger,
    /// The right trigger, from 0 at rest to 1.
    RightTrigger,
}

/// A request to run a gamepad's motors. The strengths are from 0 to 1.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    not(any(feature = "window", target_family = "wasm")),
    expect(dead_code, reason = "a headless app has no motors")
)]
pub(crate) struct Rumble {
    pub(crate) strong: f32,
    pub(crate) weak: f32,
    pub(crate) milliseconds: u32,
}

/// One of the [`Gamepads`](crate::Gamepads).
#[derive(Debug)]
pub struct Gamepad {
    id: GamepadId,
    name: String,
    pub(super) buttons: Buttons,
    /// The values after the dead zone, indexed by `GamepadAxis`.
    axes: [f32; 6],
    /// The latest request, until the platform takes it.
    pub(super) rumble: Option<Rumble>,
}

impl Gamepad {
    button_methods!(button: GamepadButton);

    /// Which gamepad this is.
    pub fn id(&self) -> GamepadId {
        self.id
    }

    /// The name that the operating system reports.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The left stick, with y upwards. Its length grows from 0 at the edge of the
    /// [dead zone](crate::Gamepads::set_dead_zone) to at most 1.
    pub fn left_stick(&self) -> Vec2 {
        vec2(self.axis(GamepadAxis::LeftX), self.axis(GamepadAxis::LeftY))
    }

    /// The right stick, like [the left](Self::left_stick).
    pub fn right_stick(&self) -> Vec2 {
        vec2(self.axis(GamepadAxis::RightX), self.axis(GamepadAxis::RightY))
    }

    /// A trigger, or one direction of a stick, after the dead zone.
    pub fn axis(&self, axis: GamepadAxis) -> f32 {
        self.axes[axis as usize]
    }

    pub(super) fn new(id: GamepadId, name: String) -> Self {
        Self { id, name, buttons: Buttons::default(), axes: [0.0; 6], rumble: None }
    }

    pub(super) fn set(&mut self, button: GamepadButton, held: bool, cx: &mut Context<InputPlugin>) {
        let gamepad = self.id;
        match self.buttons.set(button as u8, held) {
            true if held => cx.post(GamepadPressed { gamepad, button }),
            true => cx.post(GamepadReleased { gamepad, button }),
            false => {}
        }
    }

    pub(super) fn set_axis(
        &mut self,
        axis: GamepadAxis,
        value: f32,
        cx: &mut Context<InputPlugin>,
    ) {
        if std::mem::replace(&mut self.axes[axis as usize], value) != value {
            cx.post(GamepadMoved { gamepad: self.id, axis, value });
        }
    }
}
