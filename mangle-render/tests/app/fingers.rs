//! Fingers on a touch screen, and the mouse that a lone finger stands in for.

use mangle_render::FingerId;
use mangle_render::WindowSignal::{FingerMoved, FingerReleased, Focused};

use crate::fed;
use crate::heard::{Listener, TARGET, heard, range};
use crate::support::*;

const FIRST: FingerId = FingerId(4);
const SECOND: FingerId = FingerId(9);

#[test]
fn a_tap_within_one_frame_is_heard_where_it_happened() {
    let mut registry = range();
    registry.process(STEP).unwrap();
    let fingers = fed(&mut registry, |fingers: &mut Fingers| {
        fingers.move_to(FIRST, vec2(16.0, 12.0));
        fingers.move_to(FIRST, Vec2::NAN);
        fingers.move_to(FIRST, vec2(20.0, 12.0));
        fingers.release(FIRST);
        fingers.release(SECOND);
    });
    assert_eq!(fingers.get(FIRST), None);
    let pressed = format!("+finger 4 at {TARGET}");
    assert_eq!(heard(&mut registry), [&pressed, "finger 4 by [4, 0]", "-finger 4"]);
}

#[test]
fn only_a_finger_that_comes_down_alone_is_the_mouse() {
    let mut registry = Registry::<Listener>::default();
    let mut runner = start(&mut registry);
    let mut after = |signals: &[WindowSignal]| {
        signals.iter().for_each(|&signal| runner.simulate(signal));
        runner.next_frame().unwrap();
        let mouse = runner.registry().extra_of::<Mouse>().unwrap();
        let fingers = runner.registry().extra_of::<Fingers>().unwrap().iter().count();
        (fingers, mouse.is_held(MouseButton::Left), mouse.motion())
    };
    let (here, there) = (vec2(10.0, 10.0), vec2(13.0, 10.0));
    assert_eq!(after(&[FingerMoved(FIRST, here)]), (1, true, Vec2::ZERO));
    assert_eq!(after(&[FingerMoved(SECOND, Vec2::ZERO)]), (2, true, Vec2::ZERO));
    assert_eq!(after(&[FingerMoved(FIRST, there)]), (2, true, there - here));
    assert_eq!(after(&[FingerReleased(FIRST), FingerMoved(SECOND, here)]), (1, false, Vec2::ZERO));
    assert_eq!(after(&[FingerReleased(SECOND), FingerMoved(FIRST, here)]), (1, true, Vec2::ZERO));

    // The system reports no release for a finger that was down when the focus went.
    assert_eq!(after(&[Focused(false)]), (0, false, Vec2::ZERO));
    assert_eq!(after(&[Focused(true), FingerMoved(SECOND, there)]), (1, true, Vec2::ZERO));
}
