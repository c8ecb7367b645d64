//! Holding any game still, and stepping it.

use crate::support::*;

macro_rules! noting {
    ($($name:ident $stage:ident),*) => {$(
        #[system(stage = $stage)]
        fn $name(delta: Delta, #[extra] log: &mut Log) {
            log.note(format_args!("{}:{}", stringify!($name), delta.seconds()));
        }
    )*};
}

noting!(init Init, first First, fixed FixedUpdate, update Update, render Render, last Last);

#[system]
fn hear(#[event] _: &Ping, #[extra] log: &mut Log) {
    log.note("ping");
}

game!(systems(init, first, fixed, update, render, last, hear));

fn frame(registry: &mut Registry<Game>, seconds: f32) -> String {
    registry.process(seconds).unwrap();
    registry.extra_mut().take()
}

#[test]
fn a_frozen_game_is_drawn_and_covers_no_time_until_it_is_stepped() {
    const FROZEN: &str = "first:0 render:0 last:0";
    const FULL: &str = "first:1 fixed:1 update:1 render:1 last:1";
    let mut registry = Registry::<Game>::default();
    registry.set_fixed_step(1.0);
    registry.post_after(1.5, Ping);
    registry.set_frozen(true);
    assert_eq!(frame(&mut registry, 1.0), format!("init:1 {FROZEN}"));
    assert_eq!(frame(&mut registry, 1.0), FROZEN);

    registry.step_frames(1);
    registry.step_frames(1);
    assert!(registry.is_frozen());
    assert_eq!((frame(&mut registry, 1.0), registry.frames_to_step()), (FULL.to_owned(), 1));
    assert_eq!(frame(&mut registry, 1.0), FULL.replace("fixed", "ping fixed"));
    assert_eq!((frame(&mut registry, 1.0), registry.game_time()), (FROZEN.to_owned(), 2.0));

    registry.set_frozen(false);
    assert_eq!((frame(&mut registry, 1.0), registry.is_frozen()), (FULL.to_owned(), false));
}

#[test]
fn the_fixed_fraction_is_what_is_left_of_a_step() {
    let mut registry = Registry::<Game>::default();
    registry.set_fixed_step(1.0);
    let fractions = [0.25, 0.5, 0.25, 2.5].map(|seconds| {
        registry.process(seconds).unwrap();
        registry.fixed_fraction()
    });
    assert_eq!(fractions, [0.25, 0.75, 0.0, 0.5]);
}
