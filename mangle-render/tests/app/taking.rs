//! A plugin takes input before the game gets it.

use mangle_render::{ArrivingInput, Input, InputArriving};

use crate::fed;
use crate::heard::{Listener, heard};
use crate::support::*;

#[derive(Mangle, Default)]
#[mangle(leaf)]
struct Taker {
    takes: Option<fn(Input) -> bool>,
    seen: Vec<Input>,
}

#[system]
fn take(#[event] _: &InputArriving, #[extra] input: &mut ArrivingInput, #[extra] it: &mut Taker) {
    input.take_if(|input| {
        it.seen.push(input);
        it.takes.is_some_and(|takes| takes(input))
    });
}

#[derive(Schema)]
#[mangle(systems(take), extra(Taker), plugins(Listener))]
struct Game;

fn taking(takes: fn(Input) -> bool) -> Registry<Game> {
    let mut registry = Registry::<Game>::default();
    registry.extra_mut().takes = Some(takes);
    registry
}

#[test]
fn a_taken_press_hides_its_repeats_and_release_even_in_a_frozen_game() {
    let mut registry = taking(|input| input == Input::KeyPressed(Key::A));
    registry.set_frozen(true);
    let keys = fed(&mut registry, |keys: &mut Keys| {
        [Key::A, Key::A, Key::B].into_iter().for_each(|key| keys.press(key));
        keys.repeat(Key::A);
        keys.repeat(Key::C);
    });
    assert!(!keys.is_held(Key::A));
    registry.extra_mut().takes = Some(|_| true);
    fed(&mut registry, Keys::release_all);
    assert_eq!(heard(&mut registry), ["+B", "-B"]);
    use Input::{KeyPressed as Down, KeyReleased as Up, KeyRepeated as Again};
    let all = [Down(Key::A), Down(Key::B), Again(Key::A), Up(Key::A), Up(Key::B)];
    assert_eq!(registry.extra().seen, all);
}

#[test]
fn a_taken_finger_is_not_the_mouse() {
    let mut registry = taking(|input| matches!(input, Input::FingerPressed(_, at) if at.x < 0.0));
    let mut runner = start(&mut registry);
    let (id, middle) = (FingerId(1), Vec2::splat(SIDE as f32 / 2.0));
    runner.simulate(WindowSignal::FingerMoved(id, middle - Vec2::X));
    runner.next_frame().unwrap();
    let (at, left) = (vec2(-1.0, 0.0), MouseButton::Left);
    let first = [Input::FingerPressed(id, at), Input::MouseMoved(at), Input::MousePressed(left)];
    assert_eq!(runner.registry().extra().seen, first);
    runner.simulate(WindowSignal::FingerMoved(id, middle));
    runner.simulate(WindowSignal::FingerReleased(id));
    runner.simulate(WindowSignal::FingerMoved(id, middle + Vec2::X));
    runner.next_frame().unwrap();
    let second = ["+finger 1 at [1, 0]", "to [1, 0] by [0, 0]", "+Left at [1, 0]"];
    assert_eq!(heard(runner.registry_mut()), second);
}

#[test]
fn a_taken_move_is_no_motion_for_the_game() {
    let mut registry = taking(|input| input == Input::MouseMoved(vec2(50.0, 0.0)));
    let mouse = fed(&mut registry, |mouse: &mut Mouse| {
        [0.0, 50.0, 52.0].into_iter().for_each(|x| mouse.move_to(vec2(x, 0.0)));
    });
    assert_eq!(mouse.motion(), vec2(2.0, 0.0));
}

#[test]
fn a_taken_stick_rests_and_a_pad_that_goes_releases_what_was_taken() {
    let mut registry = taking(|_| false);
    let id = registry.extra_of_mut::<Gamepads>().unwrap().connect("Pad");
    fed(&mut registry, |pads: &mut Gamepads| pads.set_axis(id, GamepadAxis::LeftX, 0.4));
    *registry.extra_mut() = Taker { takes: Some(|_| true), seen: Vec::new() };
    let pads = fed(&mut registry, |pads: &mut Gamepads| pads.set_axis(id, GamepadAxis::LeftX, 1.0));
    assert_eq!(pads.first().unwrap().left_stick(), Vec2::ZERO);
    fed(&mut registry, |pads: &mut Gamepads| pads.disconnect(id));
    assert_eq!(heard(&mut registry), ["+pad 0", "0: LeftX 0.3", "0: LeftX 0.0", "-pad 0"]);
    let seen = [
        Input::GamepadPressed(id, GamepadButton::LeftStickRight),
        Input::GamepadMoved(id, GamepadAxis::LeftX, 1.0),
        Input::GamepadReleased(id, GamepadButton::LeftStickRight),
        Input::GamepadMoved(id, GamepadAxis::LeftX, 0.0),
    ];
    assert_eq!(registry.extra().seen, seen);
}

#[test]
fn input_allocates_nothing_once_its_lists_have_grown() {
    let mut registry = Registry::<RenderPlugin>::default();
    let mut tap = || {
        fed(&mut registry, |keys: &mut Keys| keys.press(Key::A));
        fed(&mut registry, |keys: &mut Keys| keys.release(Key::A));
    };
    (0..4).for_each(|_| tap());
    assert_eq!(allocation_counter::measure(tap).count_total, 0);
}
