//! Keys and text, as state and as events.

use crate::fed;
use crate::heard::{Listener, heard};
use crate::support::*;

fn frame(registry: &mut Registry<Listener>, typing: impl FnOnce(&mut Keys)) -> &Keys {
    fed(registry, typing)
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
    assert_eq!(heard(&mut registry), ["+A", "-A"]);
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
    assert_eq!(heard(&mut registry), ["+A", "-A", "+B", "-B", "+A", "-A"]);
}

#[test]
fn only_a_real_change_is_reported() {
    let mut registry = Registry::default();
    frame(&mut registry, |keys| keys.release(Key::A));
    frame(&mut registry, |keys| keys.press(Key::A));
    assert_eq!(state(frame(&mut registry, |keys| keys.press(Key::A))), [false, true, false]);
    assert_eq!(heard(&mut registry), ["+A"]);
}

#[test]
fn opposite_keys_cancel() {
    let mut registry = Registry::default();
    let axis = |keys: &Keys| keys.axis(Key::Left, Key::Right);
    assert_eq!(axis(frame(&mut registry, |keys| keys.press(Key::Right))), 1.0);
    assert_eq!(axis(frame(&mut registry, |keys| keys.press(Key::Left))), 0.0);
    assert_eq!(axis(frame(&mut registry, |keys| keys.release(Key::Right))), -1.0);
}

#[test]
fn text_lasts_one_frame_and_keeps_its_place_among_the_keys() {
    let mut registry = Registry::default();
    let keys = frame(&mut registry, |keys| {
        keys.repeat(Key::Backspace);
        keys.type_text("aé");
        keys.press(Key::Backspace);
        keys.repeat(Key::Backspace);
        keys.type_text("語");
    });
    assert_eq!(keys.text(), "aé語");
    assert_eq!(heard(&mut registry), ["'a'", "'é'", "+Backspace", "*Backspace", "'語'"]);

    let keys = frame(&mut registry, |keys| keys.repeat(Key::Backspace));
    assert_eq!((keys.text(), keys.just_pressed(Key::Backspace)), ("", false));
}
