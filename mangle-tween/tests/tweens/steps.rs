//! What each step and each kind of repeat does.

use std::f32::consts::TAU;

use crate::support::*;

/// Checks the heat after each half second.
#[track_caller]
fn assert_course(tween: Tween<Heat>, course: &[f32]) -> Registry<Game> {
    let mut registry = warming(tween);
    for &expected in course {
        run(&mut registry, 30);
        assert_near(heat(&registry), expected);
    }
    registry
}

#[test]
fn steps_follow_each_other() {
    let tween = Tween::new().by(4.0, 1.0).wait(0.5).to(0.0, 1.0).wait(0.25).from(7.0);
    let registry = assert_course(tween, &[12.0, 14.0, 14.0, 7.0, 0.0, 7.0, 7.0]);
    assert_eq!(registry.extra().events, [('h', 0)]);
}

#[test]
fn an_ease_covers_the_moves_before_it_and_the_last_covers_the_rest() {
    let up = Tween::new().by(4.0, 1.0).ease(Ease::QuadIn);
    let tween = up.by(4.0, 1.0).ease(Ease::QuadOut).by(4.0, 1.0);
    assert_course(tween, &[11.0, 14.0, 17.0, 18.0, 21.0, 22.0]);
}

#[test]
fn a_ping_pong_waits_at_both_ends() {
    let tween = Tween::new().by(4.0, 1.0).ease(Ease::QuadIn).wait(0.5).ping_pong();
    assert_course(tween, &[11.0, 14.0, 14.0, 11.0, 10.0, 10.0, 11.0]);
    let tween = Tween::new().from(0.0).wait(0.5).to(4.0, 1.0).ping_pong();
    assert_course(tween, &[0.0, 2.0, 4.0, 4.0, 2.0, 0.0, 0.0, 2.0]);
}

#[test]
fn counted_repeats_end_exactly_with_one_event() {
    let rise = || Tween::new().to(0.3, 0.1).ease(Ease::ElasticOut);
    for (tween, steps, end) in [
        (rise().repeat(3), 18, 0.3),
        (rise().ping_pong().repeat(2), 24, 10.0),
        (rise().repeat(2).ping_pong(), 24, 10.0),
        (rise().with_speed(2.0), 3, 0.3),
        (rise().repeat(0), 1, 10.0),
        (Tween::new().to(1.0, f32::NAN).by(1.0, -3.0), 1, 2.0),
    ] {
        let mut registry = warming(tween);
        run(&mut registry, steps - 1);
        assert!(registry.extra().events.is_empty());
        run(&mut registry, 1);
        assert_eq!((heat(&registry), registry.extra().events.len()), (end, 1));
        registry.each::<&mut Heat>(|heat| *heat = 99.0);
        run(&mut registry, 9);
        assert_eq!((heat(&registry), registry.extra().events.len()), (99.0, 1));
    }
}

#[test]
fn endless_tweens_never_finish_or_hang() {
    for tween in [
        Tween::new().to(3.0, 0.0).forever(),
        Tween::new().to(3.0, 0.0).ping_pong(),
        Tween::new().from(3.0).wait(f32::INFINITY).to(9.0, 1.0).repeat(2),
        Tween::new().from(3.0).to(3.0, 1e-30).forever().with_speed(f32::INFINITY),
        Tween::new().from(3.0).to(9.0, 1.0).with_speed(f32::NAN),
    ] {
        let registry = assert_course(tween, &[3.0, 3.0]);
        assert_eq!((registry.extra().drawn, registry.extra().events.len()), (3.0, 0));
    }
}

#[test]
fn a_loop_is_on_time_after_a_day() {
    let (mut tween, mut value) = (Tween::<f32>::new().by(3.0, 0.75).wait(0.25).ping_pong(), 0.1);
    (0..86_400 * 8 / 5).for_each(|_| _ = tween.advance(&mut value, 0.625));
    assert_eq!(value, 0.1);
}

#[test]
fn restarting_goes_back_to_the_first_value() {
    let mut registry = assert_course(Tween::new().by(4.0, 1.0), &[12.0, 14.0]);
    registry.each::<&mut Tween<Heat>>(Tween::restart);
    run(&mut registry, 30);
    assert_near(heat(&registry), 12.0);
}

#[test]
fn parts_are_tweened_and_events_tell_tweens_apart() {
    let slide = |tag, seconds| Tween::new().by(Vec2::X, seconds).with_tag(tag);
    let part = Thing { slide: slide(2, 0.1), ..Thing::default() };
    let warm = Some(Tween::new().to(1.0, 0.2));
    let (mut registry, _) =
        game_of(Thing { slide: slide(1, 0.3), warm, parts: vec![part], ..Thing::default() });
    run(&mut registry, 30);
    assert_eq!(registry.extra().events, [('p', 2), ('h', 0), ('p', 1)]);
    assert!(registry.iter::<&Transform2d>().map(|it| it.position).eq([Vec2::X; 2]));
}

#[test]
fn a_rotation_in_space_makes_whole_turns_by_and_the_short_way_to() {
    let halfway = |tween| {
        let mut registry = Registry::<Game>::default();
        let top = registry.add(Top(Transform3d::IDENTITY, tween));
        run(&mut registry, 30);
        registry.peek::<&Transform3d>(top).unwrap().rotation * Vec3::X
    };
    assert!(halfway(Tween::new().by(Vec3::Y * TAU, 1.0)).abs_diff_eq(Vec3::NEG_X, 1e-4));
    let goal = Quat::from_rotation_z(TAU * 0.75);
    assert!(
        halfway(Tween::new().to(goal, 1.0)).abs_diff_eq(vec3(1.0, -1.0, 0.0).normalize(), 1e-4)
    );
}
