//! Gamepads, as state and as events.

use crate::fed;
use crate::heard::{Listener, heard};
use crate::support::*;

const FIRST: GamepadId = GamepadId(0);

fn with_one() -> Registry<Listener> {
    let mut registry = Registry::default();
    fed(&mut registry, |gamepads: &mut Gamepads| assert_eq!(gamepads.connect("One"), FIRST));
    assert_eq!(heard(&mut registry), ["+pad 0"]);
    registry
}

#[test]
fn each_has_its_own_buttons() {
    let mut registry = with_one();
    let gamepads = fed(&mut registry, |gamepads: &mut Gamepads| {
        let second = gamepads.connect("Two");
        gamepads.press(second, GamepadButton::South);
        gamepads.press(GamepadId(7), GamepadButton::South);
    });
    let each = gamepads.iter().map(|it| (it.name(), it.just_pressed(GamepadButton::South)));
    assert_eq!(each.collect::<Vec<_>>(), [("One", false), ("Two", true)]);
    assert_eq!(heard(&mut registry), ["+pad 1", "1: +South"]);
}

#[test]
fn one_that_is_pulled_out_lets_go_and_frees_its_number() {
    let mut registry = with_one();
    fed(&mut registry, |gamepads: &mut Gamepads| {
        gamepads.connect("Two");
        gamepads.press(FIRST, GamepadButton::East);
        gamepads.set_axis(FIRST, GamepadAxis::RightX, -1.0);
    });
    assert_eq!(heard(&mut registry), ["+pad 1", "0: +East", "0: RightX -1.0"]);

    let gamepads = fed(&mut registry, |gamepads: &mut Gamepads| gamepads.disconnect(FIRST));
    assert!(gamepads.get(FIRST).is_none());
    assert_eq!(gamepads.first().unwrap().name(), "Two");
    assert_eq!(heard(&mut registry), ["0: -East", "0: RightX 0.0", "-pad 0"]);

    let gamepads = fed(&mut registry, |gamepads: &mut Gamepads| _ = gamepads.connect("Again"));
    let again = gamepads.first().unwrap();
    assert_eq!((again.id(), again.name()), (FIRST, "Again"));
    assert!(!again.is_held(GamepadButton::East));
}

#[test]
fn a_stick_rests_in_the_dead_zone_and_keeps_its_direction_outside() {
    let (mut registry, mut random) = (with_one(), fastrand::Rng::with_seed(1));
    for _ in 0..500 {
        let raw = vec2(random.f32(), random.f32()) * 2.0 - 1.0;
        let dead_zone = random.f32() * 0.9;
        let gamepads = fed(&mut registry, |gamepads: &mut Gamepads| {
            gamepads.set_dead_zone(dead_zone);
            gamepads.set_axis(FIRST, GamepadAxis::LeftX, raw.x);
            gamepads.set_axis(FIRST, GamepadAxis::LeftY, raw.y);
            gamepads.set_axis(FIRST, GamepadAxis::LeftY, f32::NAN);
        });
        let stick = gamepads.first().unwrap().left_stick();
        if raw.length() <= dead_zone {
            assert_eq!(stick, Vec2::ZERO);
        } else {
            let travel = dead_zone + stick.length() * (1.0 - dead_zone);
            assert!((travel - raw.length().min(1.0)).abs() < 1e-5, "{raw} gave {stick}");
            assert!(stick.normalize().distance(raw.normalize()) < 1e-5, "{raw} gave {stick}");
        }
    }
}

#[test]
fn a_drifting_stick_sends_nothing() {
    let mut registry = with_one();
    for drift in [0.1, -0.05, 0.12] {
        fed(&mut registry, |it: &mut Gamepads| it.set_axis(FIRST, GamepadAxis::LeftX, drift));
    }
    assert_eq!(heard(&mut registry), [""; 0]);
}

#[test]
fn a_trembling_trigger_is_pressed_once() {
    let mut registry = with_one();
    let held = [0.5, 0.6, 0.49, 0.6, 0.4, 0.51].map(|pull| {
        let pull = |it: &mut Gamepads| it.set_axis(FIRST, GamepadAxis::RightTrigger, pull);
        fed(&mut registry, pull).first().unwrap().is_held(GamepadButton::RightTrigger)
    });
    assert_eq!(held, [false, true, true, true, false, false]);
}

#[test]
fn the_left_stick_steps_through_a_menu() {
    let mut registry = with_one();
    for y in [0.7, 1.0, 0.5, 0.9, 0.0, 0.8, -0.8, 0.0] {
        fed(&mut registry, |it: &mut Gamepads| it.set_axis(FIRST, GamepadAxis::LeftY, y));
    }
    let presses = heard(&mut registry).into_iter().filter(|it| it.contains('+'));
    assert_eq!(
        presses.collect::<Vec<_>>(),
        ["0: +LeftStickUp", "0: +LeftStickUp", "0: +LeftStickDown"]
    );
}
