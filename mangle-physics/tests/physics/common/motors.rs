use super::all::*;

const ANY: f32 = f32::INFINITY;

/// A block of one kilogram at the origin, under a gravity of 10.
pub(super) fn held_by(joint: Joint) -> (Registry<Game>, Handle<Thing>) {
    let mut game = new_game();
    settings(&mut game).gravity = xy(0.0, -10.0);
    let block = game.add(Thing { joints: vec![joint], ..block(0.0, 0.0) });
    (game, block)
}

pub(super) fn joint(game: &mut Registry<Game>, thing: Handle<Thing>) -> &mut Joint {
    &mut game.get_mut(thing).unwrap().joints[0]
}

/// Holds a block out level, two metres to the right of the pivot.
pub(super) fn arm(hinge: Joint) -> Joint {
    hinge.with_anchor(xy(-2.0, 0.0)).to_world(xy(-2.0, 0.0))
}

#[test]
fn a_block_runs_down_a_slider_as_down_a_slope_and_stops_at_the_limit() {
    let (mut game, block) = held_by(Joint::limited_slider(xy(4.0, 3.0), -2.0, 1.0));
    body_mut(&mut game, block).angular_velocity = spin(3.0);
    run(&mut game, 30);
    assert_near(joint(&mut game, block).travel, -6.0 * 0.25 / 2.0, 0.01);
    run(&mut game, 40);
    assert_near(joint(&mut game, block).travel, -2.0, 0.01);
    assert_at(position(&game, block), -1.6, -1.2, 0.01);
    assert_near(angle(&game, block), 0.0, 0.01);
    let is_rail =
        |it: &Outline| it.from.distance(xy(-1.6, -1.2)) + it.to.distance(xy(0.8, 0.6)) < 1e-4;
    assert!(physics(&game).outlines().iter().any(is_rail));
}

#[test]
fn a_weld_a_slider_and_a_hinge_keep_the_rotation_that_they_are_given() {
    for kind in [Joint::weld(), Joint::limited_slider(Vector::X, 0.0, 0.0), hinge(0.0, 0.0)] {
        let mut game = new_game();
        settings(&mut game).gravity = xy(0.0, -10.0);
        let mut wall = thing(0.0, 0.0, Body::fixed(), slab(1.0, 1.0));
        wall.transform.rotation = turn(0.2);
        let wall = game.add(wall);
        let held =
            kind.with_rotation(turn(0.5)).with_anchor(xy(-1.0, 0.0)).to_row(wall, Vector::ZERO);
        let block = game.add(Thing { joints: vec![held], ..block(1.0, 0.0) });
        run(&mut game, 60);
        assert_near(angle(&game, block), 0.7, 0.01);
        assert_at(position(&game, block), 0.7_f32.cos(), 0.7_f32.sin(), 0.01);
        assert_near(joint(&mut game, block).angle, 0.0, 0.01);
    }
}

#[test]
fn a_slider_s_motor_stalls_at_the_weight() {
    for (force, speed) in [(8.0, -1.0), (10.0, 0.0), (11.0, 0.5), (ANY, 2.0)] {
        let (mut game, block) =
            held_by(Joint::slider(Vector::Y).with_motor(Motor::speed(2.0, force)));
        run(&mut game, 30);
        assert_near(body(&game, block).velocity.y, speed, 0.01);
    }
}

#[test]
fn a_hinge_s_brake_slips_below_the_torque_of_the_weight() {
    for (torque, slips) in [(18.0, true), (22.0, false)] {
        let (mut game, block) = held_by(arm(axle()).with_motor(Motor::speed(0.0, torque)));
        run(&mut game, 60);
        let angle = joint(&mut game, block).angle;
        assert!(if slips { angle < -0.15 } else { angle.abs() < 0.02 }, "{torque}: {angle}");
    }
}

#[test]
fn a_motor_turns_both_its_bodies_and_reports_the_angle_between_them() {
    let mut game = new_game();
    let other = game.add(block(0.0, 0.0));
    let joints =
        vec![Joint::point(), axle().to_row(other, Vector::ZERO).with_motor(Motor::speed(4.0, ANY))];
    let wheel = game.add(Thing { joints, ..block(0.0, 0.0) });
    run(&mut game, 60);
    assert_near(spin_about_z(body(&game, wheel)), 2.0, 0.01);
    assert_near(spin_about_z(body(&game, other)), -2.0, 0.01);
    assert_near(game.get(wheel).unwrap().joints[1].angle, 4.0 - std::f32::consts::TAU, 0.01);
}

#[test]
fn a_slow_motor_does_not_fall_asleep() {
    let (mut game, block) = held_by(Joint::slider(Vector::X).with_motor(Motor::speed(0.01, ANY)));
    run(&mut game, 120);
    assert_near(joint(&mut game, block).travel, 0.02, 1e-4);
}

#[test]
fn a_servo_keeps_to_its_speed_arrives_without_sagging_and_sleeps() {
    let lift = Joint::slider(Vector::Y);
    for (held, force) in
        [(lift, 30.0), (lift, ANY), (arm(axle()), 60.0), (arm(hinge(-1.0, 3.0)), ANY)]
    {
        let (mut game, block) = held_by(held.with_motor(Motor::target(1.0, 2.0, force)));
        let mut reached = 0.0;
        for _ in 0..110 {
            run(&mut game, 1);
            let now = joint(&mut game, block).angle + joint(&mut game, block).travel;
            assert!(now - reached < 2.05 * STEP && now < 1.01, "{held:?}: {reached} to {now}");
            reached = now;
        }
        assert_near(reached, 1.0, 2e-3);
        assert!(body(&game, block).is_asleep(), "{held:?}");
    }
}

#[test]
fn a_servo_takes_the_short_way_unless_a_limit_is_in_it() {
    for (held, direction) in [(axle(), 1.0), (hinge(-3.0, 3.0), -1.0)] {
        let (mut game, block) = held_by(held.with_motor(Motor::target(-2.5, 9.0, ANY)));
        transform_mut(&mut game, block).rotation = turn(2.5);
        run(&mut game, 2);
        assert_near(spin_about_z(body(&game, block)), 9.0 * direction, 0.01);
        run(&mut game, 50);
        assert_near(joint(&mut game, block).angle, -2.5, 1e-3);
    }
}

#[test]
fn a_changed_motor_wakes_its_body_and_may_change_in_every_step() {
    let (mut game, block) = held_by(Joint::slider(Vector::Y).with_motor(Motor::speed(0.0, ANY)));
    run(&mut game, 45);
    assert!(body(&game, block).is_asleep());
    for speed in [1.0, -2.0, 3.0, 0.0] {
        joint(&mut game, block).motor = Some(Motor::speed(speed, ANY));
        run(&mut game, 1);
        assert_near(body(&game, block).velocity.y, speed, 1e-3);
    }
    run(&mut game, 45);
    assert!(body(&game, block).is_asleep());
    joint(&mut game, block).motor = None;
    run(&mut game, 6);
    assert_near(body(&game, block).velocity.y, -1.0, 0.01);
}

#[test]
fn a_bad_value_is_named_and_leaves_the_joint_out_until_it_is_put_right() {
    let good = axle().with_motor(Motor::speed(1.0, 1.0));
    for (bad, message) in [
        (good.with_motor(Motor::speed(f32::NAN, 1.0)), "motor's speed is NaN"),
        (good.with_motor(Motor::speed(1.0, -1.0)), "motor's greatest force is -1.0"),
        (good.with_motor(Motor::target(ANY, 1.0, 1.0)), "motor's target is inf"),
        (good.with_motor(Motor::target(0.0, -1.0, 1.0)), "motor's speed is -1.0"),
        (good.with_motor(Motor::spring(0.0, 0.0, 1.0)), "spring's frequency is 0.0"),
        (good.with_rotation(turn(f32::NAN)), "joint's rotation is"),
        (Joint::weld().with_motor(Motor::speed(1.0, 1.0)), "only a hinge or a slider"),
        (Joint::slider(Vector::ZERO), "slider's axis"),
        (Joint::limited_slider(Vector::X, 2.0, 1.0), "slider's second limit is 1.0"),
        (Joint::spring(-1.0, 1.0, 0.0), "spring's length is -1.0"),
        (Joint::spring(1.0, 1.0, -0.5), "spring's damping is -0.5"),
    ] {
        let (mut game, block) = held_by(good);
        run(&mut game, 1);
        *joint(&mut game, block) = bad;
        let error = game.process(STEP).unwrap_err().to_string();
        assert!(error.contains(message) && counts(&game)[2] == 0, "{error}");
        *joint(&mut game, block) = good;
        run(&mut game, 1);
        assert_eq!(counts(&game)[2], 1);
    }
}

#[test]
fn a_scene_has_motors_and_springs_and_a_save_continues_them_bit_for_bit() {
    let text = r#"(version: 1, objects: [
        (name: "lift", object: Thing(body: (), joints: [
            (kind: Slider(axis: UP, limits: (0, 5)), motor: Target(target: 4, speed: 1)),
        ])),
        (name: "bob", object: Thing(body: (), transform: (position: UP), joints: [
            (kind: Spring(length: 2, frequency: 1.5), other: "lift"),
        ])),
        Thing(body: (), joints: [(kind: HINGE, motor: Speed(speed: 2))]),
        Thing(body: (), joints: [(kind: Weld, other: "bob")], transform: (position: UP)),
    ])"#;
    let text =
        text.replace("HINGE", if NAME == "Physics2d" { "Hinge()" } else { "Hinge(axis: UP)" });
    let scene = Scene::parse("lift.ron", &text.replace("UP", &Vector::Y.to_string())).unwrap();
    let (mut game, _) = held_by(arm(axle()).with_motor(Motor::spring(0.5, 1.0, 0.1)));
    let lift = game.load_scene(&scene).unwrap().get("lift").unwrap().downcast().unwrap();
    run(&mut game, 20);
    let (save, snapshot) = (game.save().unwrap(), game.snapshot().unwrap());
    let play = |game: &mut Registry<Game>| {
        run(game, 10);
        joint(game, lift).motor = Some(Motor::speed(-1.0, ANY));
        run(game, 10);
        game.iter::<(&Transform, &Vec<Joint>)>()
            .map(|(at, all)| (*at, all.clone()))
            .collect::<Vec<_>>()
    };
    let expected = play(&mut game);
    assert_near(joint(&mut game, lift).travel, 20.0 * STEP, 0.01);
    game.restore(&snapshot).unwrap();
    assert_eq!(play(&mut game), expected);
    let mut other = new_game();
    other.load(&save).unwrap();
    assert_eq!(play(&mut other), expected);
}
