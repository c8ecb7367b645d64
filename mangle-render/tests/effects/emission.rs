//! When particles are born, and when an emitter ends.

use crate::stage::*;

fn still(emitter: Emitter2d) -> Emitter2d {
    emitter.with_speed(0.0).with_life(100.0)
}

#[test]
fn a_stream_and_its_bursts_give_the_same_count_at_any_frame_rate() {
    let bursts = [Burst::new(1000).with_time(0.25), Burst::new(100).with_every(0.1)];
    for frames in [1, 7, 120, 2000] {
        let emitter = Emitter2d::stream(30.0).with_bursts(bursts).with_duration(1.0);
        let (mut game, _) = game_of(thing(still(emitter)));
        let last = (0..frames).map(|_| quads_after(&mut game, 2.0 / frames as f32)).last();
        assert_eq!(last, Some(30 + 1000 + 10 * 100), "in {frames} frames");
    }
}

#[test]
fn lives_are_spread_over_their_range() {
    let (mut game, _) = game_of(thing(still(Emitter2d::one_shot(4000)).with_life(1.0..3.0)));
    assert_eq!(quads_after(&mut game, 1.0), 4000);
    assert!((2850..3150).contains(&quads_after(&mut game, 0.5)));
    assert_eq!(quads_after(&mut game, 1.5), 0);
}

#[test]
fn an_emitter_finishes_once_after_each_burst() {
    let (mut game, row) = game_of(thing(dot().with_bursts([Burst::new(3).with_time(1.0)])));
    let mut step = |seconds, burst| {
        emitter(&mut game, row).burst(burst);
        let quads = quads_after(&mut game, seconds);
        (quads, game.extra().0, emitter(&mut game, row).is_finished())
    };
    assert_eq!(step(0.5, 0), (0, 0, false));
    assert_eq!(step(4.25, 0), (3, 0, false));
    assert_eq!(step(0.5, 0), (0, 1, true));
    assert_eq!(step(9.0, 0), (0, 1, true));
    assert_eq!(step(9.0, 5), (5, 1, false));
    assert_eq!(step(4.0, 0), (0, 2, true));
}

#[test]
fn a_stream_that_is_switched_off_dies_out_and_can_be_restarted() {
    let (mut game, row) = game_of(thing(Emitter2d::stream(8.0).with_warm_up(50.0)));
    assert_eq!(quads_after(&mut game, 0.0625), 8);
    emitter(&mut game, row).emitting = false;
    assert_eq!((quads_after(&mut game, 0.5), game.extra().0), (4, 0));
    assert_eq!((quads_after(&mut game, 0.5), game.extra().0), (0, 1));
    emitter(&mut game, row).emitting = true;
    assert_eq!(quads_after(&mut game, 0.25), 2);
    emitter(&mut game, row).restart();
    assert_eq!(quads_after(&mut game, 0.0625), 8);
}

#[test]
fn the_animation_speed_a_pause_and_a_freeze_hold_particles_and_hiding_does_not() {
    let (mut game, row) = game_of(thing(still(Emitter2d::stream(8.0))));
    assert_eq!(quads_after(&mut game, 1.0), 8);
    for (speed, quads) in [(0.0, 8), (f32::NAN, 8), (-1.0, 8), (0.5, 12)] {
        *game.extra_of_mut().unwrap() = AnimationSpeed(speed);
        assert_eq!(quads_after(&mut game, 1.0), quads);
    }
    game.set_paused(true);
    assert_eq!(quads_after(&mut game, 1.0), 12);
    game.set_paused(false);
    game.set_frozen(true);
    assert_eq!(quads_after(&mut game, 1.0), 12);
    game.set_frozen(false);
    *game.get_mut(row).unwrap().hidden = Some(Hidden);
    assert_eq!(quads_after(&mut game, 1.0), 0);
    *game.get_mut(row).unwrap().hidden = None;
    assert_eq!(quads_after(&mut game, 0.0), 16);
}

#[test]
fn a_frozen_game_previews_a_new_emitter_and_leaves_its_value_alone() {
    let new = still(Emitter2d::stream(95.0));
    let (mut game, row) = game_of(thing(new.clone()));
    game.set_frozen(true);
    assert_eq!(quads_after(&mut game, STEP), 10);
    assert_eq!(ron::to_string(emitter(&mut game, row)), ron::to_string(&new));
    game.set_frozen(false);
    assert_eq!(quads_after(&mut game, STEP), 2);
}

#[test]
fn an_emitter_keeps_at_most_a_million_quads() {
    let flood =
        Emitter2d::stream(f32::INFINITY).with_bursts([Burst::new(u32::MAX).with_every(0.0)]);
    let (mut game, _) = game_of(thing(still(flood).with_trail(Trail::new(1.0).with_segments(999))));
    let quads = quads_after(&mut game, 1e6);
    assert!((1_000_000 / 65..=1_000_000).contains(&quads), "{quads}");
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let busy = Emitter2d::stream(500.0)
        .with_life(0.2)
        .with_bursts([Burst::new(9).with_every(0.125)])
        .with_trail(Trail::default());
    let (mut game, row) = game_of(thing(busy));
    let mut play = || {
        for frame in 0..64 {
            transform(&mut game, row).position.x = frame as f32;
            assert_ne!(quads_after(&mut game, 1.0 / 64.0), 0);
        }
    };
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}
