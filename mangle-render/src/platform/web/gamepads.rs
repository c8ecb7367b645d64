//! Reads the browser's gamepads, in its standard layout.

use super::page::{count_gamepads, introduce_gamepad, read_gamepad, rumble};
use crate::input::{GamepadId, Gamepads, Rumble};
use crate::platform::pad::{BUTTONS, PadState, update_slot};

/// The browser's number for each of [`BUTTONS`]. The triggers are 6 and 7.
const NUMBERS: [usize; BUTTONS.len()] = [0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15, 16];

pub(super) fn poll(slots: &mut Vec<Option<GamepadId>>, focused: bool, gamepads: &mut Gamepads) {
    slots.resize(slots.len().max(count_gamepads()), None);
    for (index, slot) in slots.iter_mut().enumerate() {
        let request =
            update_slot(slot, read(index), || introduce_gamepad(index), focused, gamepads);
        if let Some(Rumble { strong, weak, milliseconds }) = request {
            rumble(index, strong, weak, milliseconds);
        }
    }
}

fn read(index: usize) -> Option<PadState> {
    let mut values = [0.0; 4 + 17];
    read_gamepad(index, &mut values).then_some(())?;
    let [left_x, left_y, right_x, right_y, buttons @ ..] = values;
    Some(PadState {
        buttons: NUMBERS.map(|number| buttons[number] > 0.5),
        // The browser's y grows downwards.
        axes: [left_x, -left_y, right_x, -right_y, buttons[6], buttons[7]],
    })
}
