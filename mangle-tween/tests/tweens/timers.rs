//! Timers.

use crate::support::*;

fn timing(timer: Timer) -> Registry<Game> {
    game_of(Thing { timer, ..Thing::default() }).0
}

#[test]
fn every_timer_of_a_row_ticks_and_is_heard_by_its_tag() {
    let (mut registry, row) = game_of(Thing {
        timer: Timer::once(0.25).with_tag(1),
        other_timer: Timer::repeating(0.2).with_tag(2),
        timers: vec![Timer::once(0.0).with_tag(3), Timer::once(0.1).finished(), Timer::once(2.0)],
        ..Thing::default()
    });
    run(&mut registry, 30);
    assert_eq!(registry.extra().events, [('t', 3), ('t', 2), ('t', 1), ('t', 2)]);
    let thing = registry.get_mut(row).unwrap();
    assert_near(thing.timers[2].fraction(), 0.25);
    assert_near(thing.other_timer.remaining(), 0.1);
    assert!(thing.timer.is_finished() && !thing.other_timer.is_finished());
    assert_eq!((thing.timer.fraction(), thing.timer.remaining()), (1.0, 0.0));
    thing.timer.restart();
    assert_eq!((thing.timer.fraction(), thing.timer.remaining()), (0.0, 0.25));
}

#[test]
fn each_stage_sees_a_finish_once_at_any_frame_rate() {
    for rate in [10, 60, 144] {
        let mut registry = timing(Timer::repeating(0.25));
        (0..rate * 2).for_each(|_| registry.process(1.0 / rate as f32).unwrap());
        assert_eq!((registry.extra().seen, registry.extra().events.len()), ([8, 8], 8), "{rate}");
    }
}

#[test]
fn rounding_neither_delays_a_timer_nor_adds_up() {
    let mut timer = Timer::once(0.1);
    assert_eq!([0.02; 6].map(|step| timer.tick(step)), [0, 0, 0, 0, 1, 0]);
    let mut timer = Timer::repeating(0.07);
    assert_eq!((0..60 * 3600).map(|_| timer.tick(STEP)).sum::<u32>(), 51_428);
}

#[test]
fn odd_durations_are_harmless() {
    let laps =
        [0.0, -1.0, f32::NAN, 1e-30, f32::INFINITY].map(|it| Timer::repeating(it).tick(STEP));
    assert_eq!(laps, [1, 1, 1, 1000, 0]);
    let mut timer = Timer::once(1.0);
    assert_eq!(([f32::NAN, -5.0].map(|it| timer.tick(it)), timer.remaining()), ([0, 0], 1.0));
}

#[test]
fn a_pause_holds_all_but_the_timers_that_ignore_it() {
    for (timer, events) in [(Timer::once(0.2), 0), (Timer::once(0.2).ignoring_pause(), 1)] {
        let mut registry = timing(timer);
        run(&mut registry, 6);
        registry.set_paused(true);
        run(&mut registry, 6);
        assert_eq!(registry.extra().events.len(), events);
    }
}

#[test]
fn a_timer_in_an_alias_or_in_extra_data_needs_no_plugin() {
    #[derive(Alias)]
    struct Reload(Timer);
    #[derive(Mangle)]
    struct Gun(Reload);
    #[derive(Mangle, Default)]
    struct Round(Timer);

    #[system]
    fn reload(reload: &mut Reload, delta: Delta) {
        reload.tick(delta.seconds());
    }

    #[derive(Schema)]
    #[mangle(types(Gun), extra(Round), systems(reload))]
    struct Bare;

    let mut registry = Registry::<Bare>::default();
    let gun = registry.add(Gun(Reload(Timer::once(2.0))));
    registry.process(0.5).unwrap();
    assert_eq!(registry.peek::<&Reload>(gun).unwrap().remaining(), 1.5);
    assert!(registry.extra().0.is_finished());
}
