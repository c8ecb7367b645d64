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
fn begin_action_step(#[extra] actions: &mut Actions, #[extra] devices: &mut Devices) {
    if std::mem::take(&mut devices.arriving.discards.this_frame) {
        actions.discard_pending();
    }
    actions.enter_phase(Phase::FixedStep);
}

#[system(stage = Update)]
fn end_action_steps(#[extra] actions: &mut Actions) {
    actions.enter_phase(Phase::AfterSteps);
}

#[system(stage = Render)]
fn draw_touch_controls(#[extra] actions: &Actions, #[extra] canvas: &mut Canvas) {
    actions.touch.draw(&actions.bindings, canvas);
}

#[cfg(test)]
mod tests {
    use mangle_core::prelude::*;

    use super::{Actions, ActionsPlugin};
    use crate::input::{Devices, Key, Keys};

    #[derive(mangle_render_derive::Action)]
    enum Act {
        #[bind(Key::A)]
        Fire,
    }

    #[derive(Mangle, Default)]
    struct Seen {
        counts: [u32; 2],
    }

    #[system(stage = FixedUpdate)]
    fn count(#[extra] actions: &Actions, #[extra] keys: &Keys, #[extra] seen: &mut Seen) {
        seen.counts[0] += u32::from(actions.just_pressed(Act::Fire));
        seen.counts[1] += u32::from(keys.just_pressed(Key::A));
    }

    #[derive(Schema)]
    #[mangle(systems(count), extra(Seen), plugins(ActionsPlugin<Act>))]
    struct Game;

    #[test]
    fn discarded_presses_reach_no_step_and_later_ones_do() {
        let mut registry = Registry::<Game>::default();
        let tap = |registry: &mut Registry<Game>, seconds| {
            let keys = registry.extra_of_mut::<Keys>().unwrap();
            keys.press(Key::A);
            keys.release(Key::A);
            registry.process(seconds).unwrap();
        };
        tap(&mut registry, 0.0);
        registry.extra_of_mut::<Devices>().unwrap().discard_pending();
        tap(&mut registry, 0.1);
        assert_eq!(registry.extra().counts, [1, 1]);
    }
}
