//! A game's actions, and the keys, buttons, sticks and touch controls that are bound to them.

mod action;
pub mod bind;
mod binding;
mod bindings;
mod player;
mod rebinding;
mod seats;
mod signals;
mod state;
#[cfg(feature = "scene")]
pub(crate) mod stored;
mod touch;
mod update;

use mangle_core::prelude::*;

pub use self::action::{Action, ActionInfo, ActionPressed, ActionReleased, ActionsPlugin, Builder};
pub use self::binding::{Binding, DeviceClass};
pub use self::bindings::Bindings;
pub use self::player::{Actions, PlayerActions, PlayerActionsMut};
pub use self::rebinding::{Rebound, Slot};
pub use self::state::ActionState;
use crate::canvas::Canvas;
use crate::input::{Devices, InputOffered, Phase};
use crate::plugin::RenderPlugin;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/actions.md")]
struct Manual;

/// What the plugins of all enums share. Each of those only registers its enum.
#[derive(Schema, Debug)]
#[mangle(plugins(RenderPlugin), extra(Actions))]
#[mangle(systems(take_fingers, update_actions, begin_action_step, end_action_steps))]
#[mangle(systems(draw_touch_controls))]
pub struct SharedActionsPlugin;

#[system]
fn take_fingers(
    #[event] _: &InputOffered,
    #[extra] actions: &mut Actions,
    #[extra] devices: &mut Devices,
    #[extra] canvas: &Canvas,
) {
    actions.touch.take(&mut devices.arriving, &actions.bindings, canvas.size());
}

#[system(stage = First)]
fn update_actions(
    #[extra] actions: &mut Actions,
    #[extra] devices: &Devices,
    mut cx: Context<SharedActionsPlugin>,
) {
    actions.update(devices, &mut cx);
}

#[system(stage = PreFixedUpdate)]
fn begin_action_step(#[extra] actions: &mut Actions) {
    actions.enter_phase(Phase::FixedStep);
}

#[system(stage = Update, while_paused)]
fn end_action_steps(#[extra] actions: &mut Actions, cx: Context<SharedActionsPlugin>) {
    actions.enter_phase(Phase::after_steps(cx.is_paused()));
}

#[system(stage = Render)]
fn draw_touch_controls(#[extra] actions: &Actions, #[extra] canvas: &mut Canvas) {
    actions.touch.draw(&actions.bindings, canvas);
}
