//! Frame rates, drawing between steps, and pauses.

use crate::support::*;

#[test]
fn the_state_is_the_same_at_any_frame_rate() {
    let heats = [10, 30, 60, 144, 240].map(|rate| {
        let tween = Tween::new().by(7.0, 0.37).wait(0.11).ease(Ease::BackInOut).ping_pong();
        let mut registry = warming(tween);
        (0..rate * 3).for_each(|_| registry.process(1.0 / rate as f32).unwrap());
        heat(&registry)
    });
    assert!(heats[0] != 10.0 && heats.iter().all(|it| *it == heats[0]), "{heats:?}");
}

/// What each frame of two seconds at 144 Hz draws, with the time of the frame less one step.
fn drawn(tween: Tween<Heat>) -> impl Iterator<Item = (f32, f32)> {
    let mut registry = warming(tween);
    (1..=288).map(move |frame| {
        registry.process(1.0 / 144.0).unwrap();
        ((frame as f32 / 144.0 - STEP).max(0.0), registry.extra().drawn)
    })
}

#[test]
fn drawing_is_smooth_from_before_the_first_step_to_after_the_last() {
    for (time, heat) in drawn(Tween::new().from(0.0).to(60.0, 1.0)) {
        assert_near(heat, 60.0 * time.min(1.0));
    }
}

#[test]
fn a_jump_is_not_drawn_as_a_sweep() {
    for (time, heat) in drawn(Tween::new().by(31.0, 0.31).forever()) {
        assert_near(heat, 10.0 + 100.0 * (time % 0.31));
    }
    for (_, heat) in drawn(Tween::new().wait(0.11).from(20.0).wait(0.1).from(10.0).forever()) {
        assert!(heat == 10.0 || heat == 20.0, "{heat}");
    }
}

#[test]
fn a_value_that_the_game_has_written_is_drawn_as_it_is() {
    let mut registry = warming(Tween::new().by(60.0, 1.0));
    run(&mut registry, 3);
    registry.each::<&mut Heat>(|heat| *heat = 99.0);
    registry.process(STEP / 3.0).unwrap();
    assert_eq!((registry.extra().drawn, heat(&registry)), (99.0, 99.0));
}

#[test]
fn an_error_while_drawing_does_not_leave_the_shown_value() {
    let mut registry = warming(Tween::new().from(-900.0).to(1.0, STEP));
    assert!(registry.process(STEP).is_err());
    run(&mut registry, 1);
    assert_eq!(heat(&registry), 1.0);
}

#[test]
fn a_pause_holds_all_but_the_tweens_that_ignore_it() {
    let rise = || Tween::new().by(60.0, 1.0);
    for (tween, expected, events) in [(rise(), 20.0, 0), (rise().ignoring_pause(), 70.0, 1)] {
        let mut registry = warming(tween);
        run(&mut registry, 10);
        registry.set_paused(true);
        registry.set_frozen(true);
        run(&mut registry, 9);
        assert_near(heat(&registry), 20.0);
        registry.set_frozen(false);
        run(&mut registry, 60);
        assert_near(heat(&registry), expected);
        assert_eq!(registry.extra().events.len(), events);
    }
}

#[test]
fn a_frozen_game_shows_a_new_tween_s_field_as_it_is() {
    let mut registry = warming(Tween::new().from(0.0).to(1.0, 1.0));
    registry.set_frozen(true);
    run(&mut registry, 1);
    assert_eq!(registry.extra().drawn, 10.0);
}

#[test]
fn frames_allocate_nothing() {
    let slide = Tween::new().by(Vec2::X, 0.1).ease(Ease::SineInOut).ping_pong();
    let (mut registry, _) = game_of(Thing { slide, timer: Timer::once(9.0), ..Thing::default() });
    run(&mut registry, 2);
    assert_eq!(allocation_counter::measure(|| run(&mut registry, 30)).count_total, 0);
}
