//! Reads GLFW's joysticks as gamepads. GLFW has no input events for them, so each frame polls.

use glfw::{Action, GamepadState, JoystickId};

use crate::input::{GamepadAxis, GamepadButton, GamepadId, Gamepads};

const BUTTONS: [(glfw::GamepadButton, GamepadButton); 15] = {
    use GamepadButton::*;
    use glfw::GamepadButton::*;
    [
        (ButtonA, South),
        (ButtonB, East),
        (ButtonX, West),
        (ButtonY, North),
        (ButtonLeftBumper, LeftBumper),
        (ButtonRightBumper, RightBumper),
        (ButtonBack, Select),
        (ButtonStart, Start),
        (ButtonGuide, Guide),
        (ButtonLeftThumb, LeftStick),
        (ButtonRightThumb, RightStick),
        (ButtonDpadUp, DpadUp),
        (ButtonDpadRight, DpadRight),
        (ButtonDpadDown, DpadDown),
        (ButtonDpadLeft, DpadLeft),
    ]
};

/// Each axis has a factor and an offset, because GLFW's y grows downwards and its triggers rest at -1.
const AXES: [(glfw::GamepadAxis, GamepadAxis, f32, f32); 6] = {
    use GamepadAxis::*;
    use glfw::GamepadAxis::*;
    [
        (AxisLeftX, LeftX, 1.0, 0.0),
        (AxisLeftY, LeftY, -1.0, 0.0),
        (AxisRightX, RightX, 1.0, 0.0),
        (AxisRightY, RightY, -1.0, 0.0),
        (AxisLeftTrigger, LeftTrigger, 0.5, 0.5),
        (AxisRightTrigger, RightTrigger, 0.5, 0.5),
    ]
};

/// The gamepad in each of GLFW's joystick slots. A joystick with no gamepad mapping is ignored.
pub(super) type Slots = [Option<GamepadId>; 16];

pub(super) fn poll(slots: &mut Slots, glfw: &glfw::Glfw, focused: bool, gamepads: &mut Gamepads) {
    for (id, slot) in (0..).map_while(JoystickId::from_i32).zip(slots) {
        let joystick = glfw.get_joystick(id);
        let name = || joystick.get_gamepad_name().unwrap_or_default();
        update_slot(slot, joystick.get_gamepad_state(), name, focused, gamepads);
    }
}

fn update_slot(
    slot: &mut Option<GamepadId>,
    state: Option<GamepadState>,
    name: impl FnOnce() -> String,
    focused: bool,
    gamepads: &mut Gamepads,
) {
    let Some(state) = state else {
        return slot.take().into_iter().for_each(|id| gamepads.disconnect(id));
    };
    let id = *slot.get_or_insert_with(|| gamepads.connect(name()));
    if !focused {
        return;
    }
    for (source, button) in BUTTONS {
        match state.get_button_state(source) {
            Action::Release => gamepads.release(id, button),
            Action::Press | Action::Repeat => gamepads.press(id, button),
        }
    }
    for (source, axis, factor, offset) in AXES {
        gamepads.set_axis(id, axis, state.get_axis(source) * factor + offset);
    }
}

#[cfg(test)]
mod tests {
    use glfw::ffi::{GLFW_GAMEPAD_BUTTON_CROSS, GLFWgamepadstate};
    use mangle_core::prelude::*;

    use super::*;
    use crate::plugin::RenderPlugin;

    #[test]
    fn a_joystick_comes_is_read_while_focused_and_goes() {
        let mut state =
            GLFWgamepadstate { buttons: [0; 15], axes: [0.0, -1.0, 1.0, 0.0, -1.0, 1.0] };
        state.buttons[GLFW_GAMEPAD_BUTTON_CROSS as usize] = 1;
        let (mut registry, mut slot) = (Registry::<RenderPlugin>::default(), None);
        let mut frame = |state: Option<GLFWgamepadstate>, focused| {
            let gamepads = registry.extra_of_mut().unwrap();
            update_slot(&mut slot, state.map(Into::into), || "Pad".into(), focused, gamepads);
            registry.process(0.0).unwrap();
            let pad = registry.extra_of::<Gamepads>().unwrap().first()?;
            let triggers =
                [GamepadAxis::LeftTrigger, GamepadAxis::RightTrigger].map(|it| pad.axis(it));
            Some((
                pad.just_pressed(GamepadButton::South),
                pad.left_stick(),
                pad.right_stick(),
                triggers,
            ))
        };
        assert_eq!(frame(Some(state), false), Some((false, Vec2::ZERO, Vec2::ZERO, [0.0; 2])));
        assert_eq!(frame(Some(state), true), Some((true, Vec2::Y, Vec2::X, [0.0, 1.0])));
        assert_eq!(frame(Some(state), true), Some((false, Vec2::Y, Vec2::X, [0.0, 1.0])));
        assert_eq!(frame(None, true), None);
    }
}
