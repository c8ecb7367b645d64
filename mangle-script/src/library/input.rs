//! The keys, the mouse and the first gamepad.

use mangle_core::prelude::*;
use mangle_render::{GamepadAxis, GamepadButton, Gamepads, Key, Keys, Mouse, MouseButton};

use crate::ScriptCall;
use crate::function::Registered;

fn device<'a, T: 'static>(call: &'a ScriptCall) -> Result<&'a T, &'static str> {
    call.world.extra_of().ok_or("the game has no input, for it doesn't list `RenderPlugin`")
}

macro_rules! functions {
    ($($name:literal: |$device:ident: $kind:ty $(, $parameter:ident: $type:ty)*| $body:expr;)*) => {
        vec![$(Registered::new($name, |call: &mut ScriptCall $(, $parameter: $type)*| {
            device::<$kind>(call).map(|$device| $body)
        })),*]
    };
}

pub(super) fn functions() -> Vec<Registered> {
    functions! {
        "key_held": |keys: Keys, key: Key| keys.is_held(key);
        "key_pressed": |keys: Keys, key: Key| keys.just_pressed(key);
        "key_released": |keys: Keys, key: Key| keys.just_released(key);
        "key_axis": |keys: Keys, negative: Key, positive: Key| keys.axis(negative, positive);
        "typed_text": |keys: Keys| keys.text().to_owned();

        "mouse_held": |mouse: Mouse, button: MouseButton| mouse.is_held(button);
        "mouse_pressed": |mouse: Mouse, button: MouseButton| mouse.just_pressed(button);
        "mouse_released": |mouse: Mouse, button: MouseButton| mouse.just_released(button);
        "mouse_position": |mouse: Mouse| mouse.position();
        "mouse_world_position": |mouse: Mouse| mouse.world_position();
        "mouse_motion": |mouse: Mouse| mouse.motion();
        "mouse_wheel": |mouse: Mouse| mouse.wheel();

        "gamepad_held": |pads: Gamepads, button: GamepadButton| {
            pads.first().is_some_and(|pad| pad.is_held(button))
        };
        "gamepad_pressed": |pads: Gamepads, button: GamepadButton| {
            pads.first().is_some_and(|pad| pad.just_pressed(button))
        };
        "gamepad_released": |pads: Gamepads, button: GamepadButton| {
            pads.first().is_some_and(|pad| pad.just_released(button))
        };
        "gamepad_axis": |pads: Gamepads, axis: GamepadAxis| pads.first().map_or(0.0, |pad| pad.axis(axis));
        "left_stick": |pads: Gamepads| pads.first().map_or(Vec2::ZERO, |pad| pad.left_stick());
        "right_stick": |pads: Gamepads| pads.first().map_or(Vec2::ZERO, |pad| pad.right_stick());
    }
}
