//! The input events. They are posted in the `First` stage, in chronological order for each device.

use mangle_core::prelude::*;

use super::{Finger, GamepadAxis, GamepadButton, GamepadId, Key, MouseButton};

macro_rules! events {
    ($($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
        }
    )*};
}

events! {
    /// The event for a key going down.
    KeyPressed {
        /// Which key.
        key: Key,
    }
    /// The event that a held key repeats at the system's rate, for menus and text fields.
    KeyRepeated {
        /// Which key.
        key: Key,
    }
    /// The event for a key coming up.
    KeyReleased {
        /// Which key.
        key: Key,
    }
    /// The event for a typed character, after the keyboard layout, Shift and dead keys are applied.
    TextTyped {
        /// Which character.
        character: char,
    }
    /// The event for the cursor moving.
    MouseMoved {
        /// The cursor's new position on the screen.
        position: Vec2,
        /// How far the cursor moved, in screen units.
        motion: Vec2,
    }
    /// The event for a mouse button going down.
    MousePressed {
        /// Which button.
        button: MouseButton,
        /// The cursor's position on the screen at that moment.
        position: Vec2,
        /// The point of the world under the cursor.
        world_position: Vec2,
    }
    /// The event for a mouse button coming up.
    MouseReleased {
        /// Which button.
        button: MouseButton,
        /// The cursor's position on the screen at that moment.
        position: Vec2,
        /// The point of the world under the cursor.
        world_position: Vec2,
    }
    /// The event for the wheel turning.
    MouseScrolled {
        /// How far the wheel turned, as for [`Mouse::wheel`](crate::Mouse::wheel).
        wheel: Vec2,
    }
    /// The event for a finger touching the screen.
    FingerPressed {
        /// The finger at that moment.
        finger: Finger,
    }
    /// The event for a finger moving.
    FingerMoved {
        /// The finger at its new position.
        finger: Finger,
        /// How far the finger moved, in screen units.
        motion: Vec2,
    }
    /// The event for a finger leaving the screen.
    FingerReleased {
        /// The finger at its last position.
        finger: Finger,
    }
    /// The event for a gamepad being plugged in, or found at the start.
    GamepadConnected {
        /// Which gamepad.
        gamepad: GamepadId,
    }
    /// The event for a gamepad being unplugged. Its buttons have been released.
    GamepadDisconnected {
        /// Which gamepad.
        gamepad: GamepadId,
    }
    /// The event for a gamepad's button going down.
    GamepadPressed {
        /// Which gamepad.
        gamepad: GamepadId,
        /// Which button.
        button: GamepadButton,
    }
    /// The event for a gamepad's button coming up.
    GamepadReleased {
        /// Which gamepad.
        gamepad: GamepadId,
        /// Which button.
        button: GamepadButton,
    }
    /// The event for a stick or a trigger moving, outside the dead zone or into it.
    GamepadMoved {
        /// Which gamepad.
        gamepad: GamepadId,
        /// Which axis.
        axis: GamepadAxis,
        /// The new value of [`Gamepad::axis`](crate::Gamepad::axis).
        value: f32,
    }
}
