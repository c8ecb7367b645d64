use mangle_physics::PhysicsError;

use super::all::*;

#[track_caller]
fn error_of(game: &mut Registry<Game>) -> PhysicsError {
    match game.process(STEP) {
        Err(mangle_core::Error::System { source, .. }) => *source.downcast().unwrap(),
        other => panic!("{other:?} is no error of a step"),
    }
}

/// Spoils a new row, and one that is being simulated. The others go on, and it comes back.
#[track_caller]
fn assert_refused(spoil: impl Fn(&mut Thing), cause: &str) {
    for steps_before in [0, 2] {
        let (mut game, _) = game_with_floor();
        let (bad, good) = (game.add(ball(0.0, 5.0)), game.add(ball(9.0, 5.0)));
        run(&mut game, steps_before);
        game.with_mut(bad, &spoil);
        let height = position(&game, good).y;
        let error = error_of(&mut game);
        let message = error.to_string();
        assert!(message.starts_with("Thing:1v1: ") && message.contains(cause), "{message}");
        assert_eq!(error.row(), Some(bad.into()));
        assert!(position(&game, good).y < height);

        game.with_mut(bad, |thing| *thing = ball(0.0, 5.0));
        run(&mut game, 2);
        assert!(position(&game, bad).y < 5.0);
        assert_eq!(counts(&game), [3, 3, 0]);
    }
}

#[test]
fn a_bad_transform_or_body_names_its_row() {
    for bad in [f32::NAN, f32::INFINITY, -1e20] {
        let spoil = |cause, spoil: fn(&mut Body, f32)| {
            assert_refused(|thing| spoil(thing.body.as_mut().unwrap(), bad), cause);
        };
        assert_refused(|thing| thing.transform.position.x = bad, "its position is");
        assert_refused(|thing| thing.transform.scale.y = bad, "its scale is");
        spoil("its velocity is", |body, bad| body.velocity.y = bad);
        spoil("its angular velocity is", |body, bad| body.angular_velocity = spin(bad));
        spoil("its gravity scale is", |body, bad| body.gravity_scale = bad);
        spoil("its damping is", |body, bad| body.damping = bad);
        spoil("its angular damping is", |body, bad| body.angular_damping = bad);
        spoil("its force is", |body, bad| body.force.x = bad);
        spoil("its torque is", |body, bad| body.torque = spin(bad));
        spoil("its impulse is", |body, bad| body.impulse.x = bad);
        spoil("its angular impulse is", |body, bad| body.angular_impulse = spin(bad));
        spoil("point is", |body, bad| body.apply_force_at(Vector::X, xy(bad, 0.0)));
    }
    assert_refused(|thing| thing.transform.rotation = turn(f32::NAN), "its rotation is");
}

#[test]
fn a_bad_collider_names_its_row_also_from_a_part() {
    let ball = Collider::ball(1.0);
    for (collider, cause) in [
        (ball.clone().with_offset(Vector::NAN), "offset is"),
        (ball.clone().with_friction(-1.0), "friction is -1.0"),
        (ball.clone().with_restitution(1.5), "restitution is 1.5"),
        (ball.clone().with_density(f32::NAN), "density is NaN"),
        (ball.clone().with_mass(-1.0), "mass is -1.0"),
        (ball.clone().with_rotation(turn(f32::NAN)), "rotation is"),
    ] {
        assert_refused(|thing| thing.collider = Some(collider.clone()), cause);
        assert_refused(|thing| thing.limbs.push(limb(1.0, 0.0, collider.clone())), cause);
    }
    assert_refused(|thing| thing.limbs.push(limb(f32::NAN, 0.0, ball.clone())), "position is");
}

#[test]
fn a_bad_joint_names_its_row() {
    for (joint, cause) in [
        (Joint::rope(-1.0), "rope's length is -1.0"),
        (hinge(1.0, -1.0), "second limit is -1.0"),
        (hinge(f32::NAN, 1.0), "first limit is NaN"),
        (Joint::point().with_anchor(Vector::NAN), "joint's anchor is"),
        (Joint::point().to_world(Vector::INFINITY), "other anchor is"),
    ] {
        assert_refused(|thing| thing.joints.push(joint), cause);
    }
}

#[test]
fn a_body_must_be_beside_a_rows_own_transform() {
    let (transform, collider) = (Transform::IDENTITY, Collider::ball(1.0));
    let pebbles = vec![Pebble { transform, body: Body::dynamic(), collider }];
    for (level, cause) in [
        (Level { body: Some(Body::fixed()), ..Level::default() }, "and so needs a `Transform"),
        (Level { pebbles, ..Level::default() }, "a part of it has a body"),
    ] {
        let mut game = new_game();
        game.add(level);
        let message = error_of(&mut game).to_string();
        assert!(message.starts_with("Level:0v1: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn bad_settings_are_named() {
    let mut game = new_game();
    settings(&mut game).gravity.y = f32::NAN;
    assert!(error_of(&mut game).to_string().starts_with(&format!("{NAME}: its gravity is")));
    (settings(&mut game).gravity.y, settings(&mut game).units_per_meter) = (0.0, 0.0);
    let error = error_of(&mut game);
    assert!(error.row().is_none() && error.to_string().contains("units_per_meter is 0.0"));
}

/// Each is within the limits, so rapier gets it.
#[test]
fn extreme_values_never_panic_or_leave_a_nan() {
    // In 3D, 558 overflows a velocity and leaves the position finite.
    for seed in 540..570 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut any = |sizes: &[f32]| sizes[random.usize(..sizes.len())];
        let (mut game, floor) = game_with_floor();
        for _ in 0..5 {
            let mut size = || any(&[1e-4, 0.01, 1.0, 1.0, 3.0, 1e3, 1e7]);
            let points: Vec<_> = (0..6)
                .map(|at| {
                    Vector::from_array(std::array::from_fn(|axis| {
                        size() * [1.0, -1.0, 0.0][(at + axis * (at / 3 + 1)) % 3]
                    }))
                })
                .collect();
            let shapes = [
                Collider::ball(size()),
                slab(size(), size()),
                Collider::capsule(size(), size()),
                ridge(&[size(), 0.0, -size()], size()),
                Collider::hull(&points[..]),
                Collider::mesh(points, [[0, 1, 2], [3, 4, 5], [0, 1, 2], [0, 2, 4]]),
            ];
            let collider = shapes[any(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0]) as usize].clone();
            let mut number = || any(&[0.0, 0.0, 1e-30, 1.0, 1.0, 1e5, 1e12]);
            let mut body = Body::dynamic().with_velocity(xy(number(), -number()));
            (body.impulse.x, body.torque, body.continuous) =
                (number(), spin(number()), number() > 0.0);
            body.kind = if number() > 1e6 { BodyKind::Kinematic } else { body.kind };
            let collider = collider.with_density(number()).with_friction(number());
            let mut thing = thing(number(), 1.0, body, collider);
            thing
                .joints
                .extend((number() > 1.0).then(|| Joint::point().to_row(floor, xy(number(), 0.0))));
            game.add(thing);
        }
        for _ in 0..6 {
            if let Err(error) = game.process(STEP) {
                assert!(error.to_string().contains("Thing:"), "{seed}: {error}");
            }
            let is_finite = |(transform, body): (&Transform, &Body)| {
                transform.local().to_affine().is_finite() && body.velocity.is_finite()
            };
            assert!(game.iter::<(&Transform, &Body)>().all(is_finite), "{seed}");
        }
    }
}
