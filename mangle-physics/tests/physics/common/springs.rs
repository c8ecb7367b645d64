use std::f32::consts::TAU;

use super::all::*;
use super::motors::{arm, held_by, joint};

/// The first two peaks of a swing, each with its time.
fn peaks(
    game: &mut Registry<Game>,
    mut read: impl FnMut(&mut Registry<Game>) -> f32,
) -> [(f32, f32); 2] {
    let values = [(); 120].map(|()| {
        run(game, 1);
        read(game)
    });
    let steps = (1..119).filter(|&it| values[it - 1] < values[it] && values[it] >= values[it + 1]);
    let mut peaks = steps.map(|step| (values[step], step as f32 * STEP));
    [(); 2].map(|()| peaks.next().unwrap())
}

#[test]
fn a_spring_has_its_period_at_any_mass_and_scale() {
    for (mass, metre) in [(1.0, 1.0), (40.0, 100.0)] {
        let springs = [
            Joint::spring(3.0 * metre, 1.0, 0.0).to_world(xy(-2.0 * metre, 0.0)),
            Joint::slider(Vector::X).with_motor(Motor::spring(metre, 1.0, 0.0)),
        ];
        for spring in springs {
            let mut game = new_game();
            settings(&mut game).units_per_meter = metre;
            let weight = thing(0.0, 0.0, Body::dynamic(), slab(metre, metre).with_mass(mass));
            let weight = game.add(Thing { joints: vec![spring], ..weight });
            let [first, second] = peaks(&mut game, |game| position(game, weight).x / metre - 1.0);
            assert_near(second.1 - first.1, 1.0, 0.02);
            assert_near(second.0 / first.0, 0.92, 0.01);
        }
    }
}

#[test]
fn a_hinge_s_spring_has_its_period_about_the_hinge() {
    let (mut game, door) = held_by(arm(axle()).with_motor(Motor::spring(0.2, 1.0, 0.0)));
    settings(&mut game).gravity = Vector::ZERO;
    let [first, second] = peaks(&mut game, |game| joint(game, door).angle);
    assert_near(second.1 - first.1, 1.0, 0.02);
    assert_near(first.0, 0.39, 0.01);
}

#[test]
fn a_damped_spring_sags_by_gravity_over_its_rate_squared_without_overshoot() {
    for metre in [1.0, 100.0] {
        let spring = Joint::spring(2.0 * metre, 1.0, 1.0).to_world(xy(0.0, 2.0 * metre));
        let (mut game, weight) = held_by(spring);
        settings(&mut game).units_per_meter = metre;
        let sag = 10.0 / (TAU * TAU);
        for _ in 0..90 {
            run(&mut game, 1);
            assert!(position(&game, weight).y / metre > -sag - 1e-3);
        }
        assert_near(joint(&mut game, weight).travel / metre, 2.0 + sag, 3e-3);
    }
}

#[test]
fn a_spring_between_two_bodies_has_its_period_and_keeps_their_momentum() {
    let mut game = new_game();
    let heavy = game.add(thing(-2.0, 0.0, Body::dynamic(), slab(1.0, 1.0).with_mass(3.0)));
    let joints = vec![Joint::spring(3.0, 1.0, 0.0).to_row(heavy, Vector::ZERO)];
    let light = game.add(Thing { joints, ..block(0.0, 0.0) });
    let [first, second] = peaks(&mut game, |game| joint(game, light).travel);
    assert_near(second.1 - first.1, 1.0, 0.02);
    assert_near(3.0 * position(&game, heavy).x + position(&game, light).x, -6.0, 1e-3);
}
