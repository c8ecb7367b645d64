//! The accumulator behind the fixed stages.

use crate::support::*;

#[system(stage = FixedUpdate)]
fn step(#[extra] log: &mut Log, delta: Delta) {
    log.note(delta.seconds());
}

game!(systems(step));

fn steps_in(registry: &mut Registry<Game>, seconds: f32) -> usize {
    registry.process(seconds).unwrap();
    registry.extra_mut().take().split_whitespace().count()
}

#[test]
fn left_over_time_carries_into_the_next_frame() {
    let mut registry = Registry::<Game>::default();
    registry.set_fixed_step(1.0);
    let steps = [0.5, 0.25, 0.5, 2.75, 0.0].map(|seconds| steps_in(&mut registry, seconds));
    assert_eq!(steps, [0, 0, 1, 3, 0]);
}

#[test]
fn a_fixed_system_gets_the_step_and_not_the_frame_time() {
    let mut registry = Registry::<Game>::default();
    assert_eq!(registry.fixed_step(), 1.0 / 60.0);
    registry.set_fixed_step(0.25);
    registry.process(0.6).unwrap();
    assert_eq!(registry.extra_mut().take(), "0.25 0.25");
}

#[test]
fn frames_of_whole_steps_never_gain_or_lose_one_by_rounding() {
    for steps in 1..=5 {
        let mut registry = Registry::<Game>::default();
        assert!((0..200).all(|_| steps_in(&mut registry, steps as f32 / 60.0) == steps));
    }
}

#[test]
fn catch_up_is_capped_and_the_rest_is_forgotten() {
    for jump in [3600.0, 1e12, f32::MAX] {
        let mut registry = Registry::<Game>::default();
        let steps = [jump, 0.0, 1.0 / 60.0].map(|seconds| steps_in(&mut registry, seconds));
        assert_eq!(steps, [8, 0, 1], "after {jump} seconds");
    }
}

#[test]
fn steps_slower_than_their_period_do_not_spiral() {
    let mut registry = Registry::<Game>::default();
    registry.set_fixed_step(1.0);
    registry.set_max_fixed_steps(5);
    let mut last = 1;
    let steps = [(); 5].map(|()| {
        last = steps_in(&mut registry, 2.0 * last as f32);
        last
    });
    assert_eq!(steps, [2, 4, 5, 5, 5]);
}

#[test]
fn a_step_must_be_positive_and_finite() {
    let mut registry = Registry::<Game>::default();
    for seconds in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(panic_of(|| registry.set_fixed_step(seconds)).contains("can't last"));
    }
}

#[test]
fn a_bad_frame_time_is_an_error_that_leaves_the_clock_alone() {
    let mut registry = Registry::<Game>::default();
    for seconds in [-1.0, f32::NAN, f32::INFINITY] {
        for result in [registry.process(seconds), registry.run(Stage::FixedUpdate, seconds)] {
            assert!(matches!(result, Err(mangle_core::Error::InvalidDelta { .. })));
        }
    }
    assert_eq!(steps_in(&mut registry, 1.0 / 60.0), 1);
}
