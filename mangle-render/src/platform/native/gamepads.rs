//! Gamepads through gilrs, which has rumble and newer mappings than GLFW.

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, Filter, Gilrs, GilrsBuilder};
use mangle_core::log;

use crate::input::{GamepadId, Gamepads, Rumble};
use crate::platform::pad::{PadState, update_slot};

/// In the order of `pad::BUTTONS`. What gilrs calls a trigger is the bumper.
const BUTTONS: [Button; 15] = {
    use Button::*;
    [
        South,
        East,
        West,
        North,
        LeftTrigger,
        RightTrigger,
        Select,
        Start,
        LeftThumb,
        RightThumb,
        DPadUp,
        DPadDown,
        DPadLeft,
        DPadRight,
        Mode,
    ]
};

pub(super) struct Pads {
    /// `None` if the system's gamepads can't be listed.
    gilrs: Option<Gilrs>,
    /// One for each device that has been connected.
    slots: Vec<Slot>,
}

struct Slot {
    device: gilrs::GamepadId,
    id: Option<GamepadId>,
    /// Dropping an effect stops it.
    effect: Option<Effect>,
}

impl Pads {
    /// gilrs also reads the mappings that Steam and players put in `SDL_GAMECONTROLLERCONFIG`,
    /// and logs a warning for a gamepad that has no mapping.
    pub(super) fn new() -> Self {
        // The default filters include a dead zone, and `Gamepads` has its own.
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        let gilrs = builder.build().map_err(|cause| log::warn!("gamepads can't be used: {cause}"));
        Self { gilrs: gilrs.ok(), slots: Vec::new() }
    }

    pub(super) fn poll(&mut self, focused: bool, gamepads: &mut Gamepads) {
        let Self { gilrs: Some(gilrs), slots } = self else { return };
        while let Some(event) =
            gilrs.next_event().filter_ev(&gilrs::ev::filter::axis_dpad_to_button, gilrs)
        {
            gilrs.update(&event);
        }
        for (device, _) in gilrs.gamepads() {
            if slots.iter().all(|slot| slot.device != device) {
                slots.push(Slot { device, id: None, effect: None });
            }
        }
        for Slot { device, id, effect } in slots {
            let pad = gilrs.gamepad(*device);
            let state = pad.is_connected().then(|| read(&pad));
            let rumble = update_slot(id, state, || pad.name().to_owned(), focused, gamepads);
            if let Some(rumble) = rumble.filter(|_| pad.is_ff_supported()) {
                let started = start(rumble, *device, gilrs);
                *effect = started.map_err(|cause| log::debug!("can't rumble: {cause}")).ok();
            }
        }
    }
}

fn read(pad: &gilrs::Gamepad<'_>) -> PadState {
    let [left_x, left_y, right_x, right_y] =
        [Axis::LeftStickX, Axis::LeftStickY, Axis::RightStickX, Axis::RightStickY]
            .map(|axis| pad.value(axis));
    // A trigger that the gamepad lacks has no data, and so rests at 0.
    let [left, right] = [Button::LeftTrigger2, Button::RightTrigger2]
        .map(|trigger| pad.button_data(trigger).map_or(0.0, |data| data.value()));
    let buttons = BUTTONS.map(|button| pad.is_pressed(button));
    PadState { buttons, axes: [left_x, left_y, right_x, right_y, left, right] }
}

fn start(
    Rumble { strong, weak, milliseconds }: Rumble,
    device: gilrs::GamepadId,
    gilrs: &mut Gilrs,
) -> Result<Effect, gilrs::ff::Error> {
    // gilrs divides by the length, so it must not be zero.
    let length = Ticks::from_ms(milliseconds.max(1));
    let magnitude = |strength: f32| if milliseconds == 0 { 0 } else { (strength * 65535.0) as u16 };
    let motor = |kind| {
        let scheduling = Replay { play_for: length, ..Replay::default() };
        BaseEffect { kind, scheduling, ..BaseEffect::default() }
    };
    let effect = EffectBuilder::new()
        .add_effect(motor(BaseEffectType::Strong { magnitude: magnitude(strong) }))
        .add_effect(motor(BaseEffectType::Weak { magnitude: magnitude(weak) }))
        .repeat(Repeat::For(length))
        .gamepads(&[device])
        .finish(gilrs)?;
    effect.play().map(|()| effect)
}
