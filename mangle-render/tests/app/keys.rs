//! Keys as state and as events.

use mangle_core::prelude::*;
use mangle_render::{Key, KeyPressed, KeyReleased, Keys, RenderPlugin};

#[derive(Mangle, Default)]
struct Heard {
    events: Vec<String>,
}

#[system]
fn hear_press(#[event] pressed: &KeyPressed, #[extra] heard: &mut Heard) {
    heard.events.push(format!("+{:?}", pressed.key));
}

#[system]
fn hear_release(#[event] released: &KeyReleased, #[extra] heard: &mut Heard) {
    heard.events.push(format!("-{:?}", released.key));
}

#[derive(Schema)]
#[mangle(systems(hear_press, hear_release), extra(Heard), plugins(RenderPlugin))]
struct Listener;

/// Types, runs a frame, and returns the keys as that frame saw them.
fn frame(registry: &mut Registry<Listener>, typing: impl FnOnce(&mut Keys)) -> &Keys {
    typing(registry.extra_of_mut::<Keys>().unwrap());
    registry.process(0.01).unwrap();
    registry.extra_of().unwrap()
}

fn state(keys: &Keys) -> [bool; 3] {
    [keys.just_pressed(Key::A), keys.is_held(Key::A), keys.just_released(Key::A)]
}

#[test]
fn a_key_is_just_pressed_for_one_frame_and_held_until_released() {
    let mut registry = Registry::default();
    assert_eq!(state(frame(&mut registry, |keys| keys.press(Key::A))), [true, true, false]);
    assert_eq!(state(frame(&mut registry, |_| {})), [false, true, false]);
    assert_eq!(state(frame(&mut registry, |keys| keys.release(Key::A))), [false, false, true]);
    assert_eq!(state(frame(&mut registry, |_| {})), [false; 3]);
    assert_eq!(registry.extra().events, ["+A", "-A"]);
}

#[test]
fn taps_between_two_frames_are_all_heard_in_order() {
    let mut registry = Registry::default();
    let keys = frame(&mut registry, |keys| {
        for key in [Key::A, Key::B, Key::A] {
            keys.press(key);
            keys.release(key);
        }
    });
    assert_eq!(state(keys), [true, false, true]);
    assert_eq!(registry.extra().events, ["+A", "-A", "+B", "-B", "+A", "-A"]);
}

#[test]
fn only_a_real_change_is_reported() {
    let mut registry = Registry::default();
    frame(&mut registry, |keys| keys.release(Key::A));
    frame(&mut registry, |keys| keys.press(Key::A));
    assert_eq!(state(frame(&mut registry, |keys| keys.press(Key::A))), [false, true, false]);
    assert_eq!(registry.extra().events, ["+A"]);
}

#[test]
fn opposite_keys_cancel() {
    let mut registry = Registry::default();
    let axis = |keys: &Keys| keys.axis(Key::Left, Key::Right);
    assert_eq!(axis(frame(&mut registry, |keys| keys.press(Key::Right))), 1.0);
    assert_eq!(axis(frame(&mut registry, |keys| keys.press(Key::Left))), 0.0);
    assert_eq!(axis(frame(&mut registry, |keys| keys.release(Key::Right))), -1.0);
}
