//! Passes a polled gamepad's state to the game, for every platform that has gamepads.

use crate::input::GamepadAxis::{self, LeftX, LeftY, RightX, RightY};
use crate::input::GamepadButton::{self, *};
use crate::input::{GamepadId, Gamepads, Rumble};

/// The buttons that a device has. The other [`GamepadButton`]s follow from the axes.
pub(super) const BUTTONS: [GamepadButton; 15] = [
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    Select,
    Start,
    LeftStick,
    RightStick,
    DpadUp,
    DpadDown,
    DpadLeft,
    DpadRight,
    Guide,
];
const AXES: [GamepadAxis; 6] =
    [LeftX, LeftY, RightX, RightY, GamepadAxis::LeftTrigger, GamepadAxis::RightTrigger];

pub(super) struct PadState {
    /// In the order of [`BUTTONS`].
    pub(super) buttons: [bool; 15],
    /// The left stick, the right stick, and the two triggers, as [`GamepadAxis`] counts them. An
    /// axis that the device lacks is 0.
    pub(super) axes: [f32; 6],
}

/// Updates the gamepad in one of a platform's slots; `state` is `None` if the slot is empty.
/// Returns the rumble that the game has asked of that gamepad.
pub(super) fn update_slot(
    slot: &mut Option<GamepadId>,
    state: Option<PadState>,
    name: impl FnOnce() -> String,
    focused: bool,
    gamepads: &mut Gamepads,
) -> Option<Rumble> {
    let Some(state) = state else {
        gamepads.disconnect(slot.take()?);
        return None;
    };
    let id = *slot.get_or_insert_with(|| gamepads.connect(name()));
    if focused {
        for (button, is_held) in BUTTONS.into_iter().zip(state.buttons) {
            if is_held { gamepads.press(id, button) } else { gamepads.release(id, button) }
        }
        for (axis, value) in AXES.into_iter().zip(state.axes) {
            gamepads.set_axis(id, axis, value);
        }
    }
    gamepads.take_rumble(id)
}

#[cfg(test)]
mod tests {
    use mangle_core::prelude::*;

    use super::*;
    use crate::plugin::RenderPlugin;

    #[test]
    fn a_gamepad_comes_is_read_while_focused_and_goes() {
        let (mut registry, mut slot) = (Registry::<RenderPlugin>::default(), None);
        let mut frame = |is_plugged_in: bool, focused| {
            let buttons = BUTTONS.map(|button| button == South);
            let state =
                is_plugged_in.then_some(PadState { buttons, axes: [0., 1., 1., 0., 0., 1.] });
            let gamepads = registry.extra_of_mut().unwrap();
            update_slot(&mut slot, state, || "Pad".into(), focused, gamepads);
            registry.process(0.0).unwrap();
            let pad = registry.extra_of::<Gamepads>().unwrap().first()?;
            let triggers =
                [GamepadAxis::LeftTrigger, GamepadAxis::RightTrigger].map(|it| pad.axis(it));
            Some((pad.just_pressed(South), pad.left_stick(), pad.right_stick(), triggers))
        };
        assert_eq!(frame(true, false), Some((false, Vec2::ZERO, Vec2::ZERO, [0.0; 2])));
        assert_eq!(frame(true, true), Some((true, Vec2::Y, Vec2::X, [0.0, 1.0])));
        assert_eq!(frame(true, true), Some((false, Vec2::Y, Vec2::X, [0.0, 1.0])));
        assert_eq!(frame(false, true), None);
    }
}
