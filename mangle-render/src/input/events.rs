//! One event for each change of a device. They are posted in the `First` stage, and each device's
//! come in the order they happened.

use mangle_core::prelude::*;

use super::{GamepadAxis, GamepadButton, GamepadId, Key, MouseButton};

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
    /// The event that a held key sends again and again, at the system's rate. It is for menus and
    /// text fields.
    KeyRepeated {
        /// Which key.
        key: Key,
    }
    /// The event for a key coming up.
    KeyReleased {
        /// Which key.
        key: Key,
    }
    /// The event for a typed character, after the layout, Shift and dead keys have had their say.
    TextTyped {
        /// Which character.
        character: char,
    }
    /// The event for the cursor moving.
    MouseMoved {
        /// Where it now is on the screen.
        position: Vec2,
        /// How far it went, in the screen's units.
        motion: Vec2,
    }
    /// The event for a mouse button going down.
    MousePressed {
        /// Which button.
        button: MouseButton,
        /// Where the cursor then was on the screen.
        position: Vec2,
        /// The point of the world that showed there.
        world_position: Vec2,
    }
    /// The event for a mouse button coming up.
    MouseReleased {
        /// Which button.
        button: MouseButton,
        /// Where the cursor then was on the screen.
        position: Vec2,
        /// The point of the world that showed there.
        world_position: Vec2,
    }
    /// The event for the wheel turning.
    MouseScrolled {
        /// How far, as for [`Mouse::wheel`](crate::Mouse::wheel).
        wheel: Vec2,
    }
    /// The event for a gamepad being plugged in, or found at the start.
    GamepadConnected {
        /// Which gamepad.
        gamepad: GamepadId,
    }
    /// The event for a gamepad going away. Its buttons have been released.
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
        /// What moved.
        axis: GamepadAxis,
        /// What [`Gamepad::axis`](crate::Gamepad::axis) now says.
        value: f32,
    }
}
