//! The mouse, as state and as events.

use crate::fed;
use crate::heard::{Listener, TARGET, heard, range};
use crate::support::*;

#[test]
fn a_click_is_heard_where_it_happened() {
    let mut registry = range();
    registry.process(STEP).unwrap();
    let mouse = fed(&mut registry, |mouse: &mut Mouse| {
        mouse.move_to(vec2(16.0, 12.0));
        mouse.press(MouseButton::Right);
        mouse.move_to(vec2(20.0, 12.0));
        mouse.release(MouseButton::Right);
    });
    assert!(mouse.just_pressed(MouseButton::Right) && mouse.just_released(MouseButton::Right));
    assert!(!mouse.is_held(MouseButton::Right) && !mouse.just_pressed(MouseButton::Left));
    assert_eq!(
        (mouse.position(), mouse.world_position()),
        (vec2(20.0, 12.0), TARGET + Vec2::X * 2.0)
    );
    let moves = ["to [16, 12] by [0, 0]", "to [20, 12] by [4, 0]"];
    let expected = [moves[0], "+Right at [1008, -494]", moves[1], "-Right at [1010, -494]"];
    assert_eq!(heard(&mut registry), expected);
}

#[test]
fn a_still_cursor_follows_the_camera() {
    let mut registry = range();
    fed(&mut registry, |mouse: &mut Mouse| mouse.move_to(vec2(16.0, 12.0)));
    assert_eq!(fed(&mut registry, |_: &mut Mouse| {}).world_position(), TARGET);

    registry.each::<(&mut Transform2d, &Camera2d)>(|(eye, _)| eye.position.x += 50.0);
    registry.process(STEP).unwrap();
    let mouse = fed(&mut registry, |_: &mut Mouse| {});
    assert_eq!((mouse.world_position(), mouse.motion()), (TARGET + Vec2::X * 50.0, Vec2::ZERO));
}

#[test]
fn motion_and_the_wheel_add_up_over_one_frame() {
    let mut registry = Registry::<Listener>::default();
    let mouse = fed(&mut registry, |mouse: &mut Mouse| {
        for amount in [vec2(1.0, 2.0), Vec2::NAN, vec2(4.0, -1.0), Vec2::INFINITY] {
            mouse.move_to(amount);
            mouse.scroll(amount);
        }
    });
    assert_eq!((mouse.motion(), mouse.wheel()), (vec2(3.0, -3.0), vec2(5.0, 1.0)));
    let mouse = fed(&mut registry, |_: &mut Mouse| {});
    assert_eq!((mouse.motion(), mouse.wheel()), (Vec2::ZERO, Vec2::ZERO));
    assert_eq!(mouse.position(), vec2(4.0, -1.0));
}

#[test]
fn coming_back_is_no_motion_but_a_drag_goes_on_outside() {
    let mut registry = Registry::<Listener>::default();
    let mut runner = start(&mut registry);
    let mut after = |held, signals: &[WindowSignal]| {
        let mouse = runner.registry_mut().extra_of_mut::<Mouse>().unwrap();
        if held {
            mouse.press(MouseButton::Left);
        }
        signals.iter().for_each(|&signal| runner.simulate(signal));
        let mouse = fed(runner.registry_mut(), |_: &mut Mouse| {});
        (mouse.is_in_window(), mouse.position().x, mouse.motion().x)
    };
    let to = |x| WindowSignal::CursorMoved(vec2(x, 32.0));
    assert_eq!(after(false, &[]), (false, 0.0, 0.0));
    assert_eq!(after(false, &[to(2.0), WindowSignal::CursorLeft]), (false, -30.0, 0.0));
    assert_eq!(after(false, &[to(60.0)]), (true, 28.0, 0.0));
    assert_eq!(after(true, &[WindowSignal::CursorLeft, to(70.0), to(90.0)]), (false, 58.0, 30.0));
}
