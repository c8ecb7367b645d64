use super::all::*;

#[test]
fn a_ball_comes_to_rest_on_every_shape() {
    let others = [
        slab(4.0, 1.0),
        Collider::capsule(0.5, 4.0).with_rotation(turn(std::f32::consts::FRAC_PI_2)),
    ];
    for table in tables().into_iter().chain(others) {
        let (mut game, _) = game_with_floor();
        game.add(thing(0.0, 2.0, Body::fixed(), table.clone()));
        let ball = game.add(ball(0.3, 3.5));
        run(&mut game, 70);
        assert_near(position(&game, ball).y, 3.0, 0.02);
        assert!(body(&game, ball).is_asleep(), "{table:?}");
    }
}

#[test]
fn sleep_ends_with_any_disturbance() {
    type Disturb = fn(&mut Registry<Game>, Handle<Thing>, Handle<Thing>);
    let disturbances: [Disturb; 10] = [
        |game, block, _| body_mut(game, block).wake(),
        |game, block, _| body_mut(game, block).velocity.y = 1.0,
        |game, block, _| body_mut(game, block).apply_impulse(Vector::Y),
        |game, block, _| body_mut(game, block).can_sleep = false,
        |game, block, _| transform_mut(game, block).position.y = 3.0,
        |game, block, _| collider_mut(game, block).friction = 0.0,
        |game, _, floor| assert!(game.remove(floor).is_some()),
        |game, _, floor| transform_mut(game, floor).position.y = -3.0,
        |game, _, floor| collider_mut(game, floor).mask = 0,
        |game, _, _| settings(game).gravity.y = 10.0,
    ];
    for (number, disturb) in disturbances.into_iter().enumerate() {
        let (mut game, floor) = game_with_floor();
        let block = game.add(block(0.0, 0.5));
        run(&mut game, 40);
        assert!(body(&game, block).is_asleep());
        disturb(&mut game, block, floor);
        run(&mut game, 2);
        assert!(!body(&game, block).is_asleep(), "{number}");
    }
}

/// They are compared by their bits, where a field could be forgotten.
#[test]
fn a_change_to_any_field_is_noticed() {
    let edits: [fn(&mut Body, &mut Collider); 20] = [
        |body, _| body.angular_velocity = spin(0.1),
        |body, _| body.gravity_scale = 2.0,
        |body, _| body.damping = 1.0,
        |body, _| body.angular_damping = 1.0,
        |body, _| body.locks_rotation = true,
        |body, _| body.continuous = true,
        |body, _| body.force = -Vector::Y,
        |body, _| body.torque = spin(-1.0),
        |body, _| body.angular_impulse = spin(1.0),
        |body, _| body.apply_impulse_at(Vector::X, Vector::Y),
        |_, collider| collider.shape = slab(1.0, 2.0).shape,
        |_, collider| collider.shape = tables().remove(0).shape,
        |_, collider| collider.offset = Vector::Y,
        |_, collider| collider.rotation = turn(0.1),
        |_, collider| collider.restitution = 0.5,
        |_, collider| collider.density = 2.0,
        |_, collider| collider.mass = Some(0.0),
        |_, collider| collider.sensor = true,
        |_, collider| collider.layers = 2,
        |_, collider| collider.tag = 1,
    ];
    let mut game = new_game();
    let things: [_; 20] = std::array::from_fn(|at| game.add(block(at as f32 * 9.0, 0.0)));
    run(&mut game, 40);
    for (number, (thing, edit)) in things.into_iter().zip(edits).enumerate() {
        assert!(body(&game, thing).is_asleep());
        let (edited, collider) = game.find::<(&mut Body, &mut Collider)>(thing).unwrap();
        edit(edited, collider);
        run(&mut game, 1);
        assert!(!body(&game, thing).is_asleep(), "{number}");
    }
}

#[test]
fn a_copy_of_a_sleeping_body_falls_and_leaves_the_original_alone() {
    let (mut game, _) = game_with_floor();
    let original = game.add(block(0.0, 0.5));
    run(&mut game, 40);
    let copy = game.with_mut(original, |thing| thing.clone()).unwrap();
    let copy = game.add(Thing { transform: Transform::at(xy(5.0, 9.0)), ..copy });
    run(&mut game, 30);
    assert_near(position(&game, copy).y, 7.75, 0.03);
    assert!(body(&game, original).is_asleep());
}

#[test]
fn writing_a_transform_moves_the_body_and_keeps_its_velocity() {
    let mut game = new_game();
    let ball = game.add(ball(0.0, 0.0));
    body_mut(&mut game, ball).velocity = xy(6.0, 0.0);
    run(&mut game, 10);
    *transform_mut(&mut game, ball) = Transform::at(xy(0.0, 50.0)).with_rotation(turn(2.0));
    run(&mut game, 10);
    assert_at(position(&game, ball), 1.0, 50.0, 1e-4);
    assert_near(angle(&game, ball), 2.0, 1e-5);
}

#[test]
fn every_rotation_comes_back_from_a_step_as_it_went_in() {
    let mut game = new_game();
    let angles = (-314..=314).map(|hundredths| hundredths as f32 / 100.0);
    let things: Vec<_> = angles
        .map(|angle| {
            let transform = Transform::IDENTITY.with_rotation(turn(angle));
            (game.add(Thing { transform, body: Some(Body::dynamic()), ..Thing::default() }), angle)
        })
        .collect();
    run(&mut game, 1);
    for (thing, expected) in things {
        assert_near(angle(&game, thing), expected, 1e-6);
    }
}

#[test]
fn pushes_last_for_one_step_even_on_a_new_body() {
    let mut game = new_game();
    let [struck, pushed, off_centre, turned] =
        [0.0, 5.0, 10.0, 15.0].map(|y| game.add(thing(0.0, y, Body::dynamic(), slab(1.0, 1.0))));
    collider_mut(&mut game, struck).mass = Some(4.0);
    body_mut(&mut game, struck).apply_impulse(xy(8.0, 0.0));
    body_mut(&mut game, pushed).apply_force(xy(60.0, 0.0));
    body_mut(&mut game, pushed).apply_torque(spin(10.0));
    body_mut(&mut game, off_centre).apply_impulse_at(xy(1.0, 0.0), xy(0.0, 10.25));
    body_mut(&mut game, off_centre).apply_force_at(xy(60.0, 0.0), xy(0.0, 10.25));
    body_mut(&mut game, turned).apply_angular_impulse(spin(0.5));
    run(&mut game, 5);
    // A block's moment of inertia is 1/6.
    for (thing, speed, turning) in
        [(struck, 2.0, 0.0), (pushed, 1.0, 1.0), (off_centre, 2.0, -3.0), (turned, 0.0, 3.0)]
    {
        assert_at(body(&game, thing).velocity, speed, 0.0, 1e-4);
        assert_near(angle(&game, thing), turning * 5.0 * STEP, 0.012);
    }
    assert_eq!(body(&game, struck).mass(), 4.0);
}

#[test]
fn a_bodys_settings_take_effect() {
    let (mut game, _) = game_with_floor();
    let afloat = Body::dynamic().with_gravity_scale(0.0);
    let [light, damped, locked] = [
        (0.0, Body::dynamic().with_gravity_scale(-0.5)),
        (9.0, afloat.clone().with_velocity(Vector::Y).with_damping(1.0)),
        (18.0, afloat.with_locks_rotation(true)),
    ]
    .map(|(x, body)| game.add(thing(x, 5.0, body, slab(1.0, 1.0))));
    body_mut(&mut game, locked).apply_angular_impulse(spin(1.0));
    run(&mut game, 60);
    assert_near(body(&game, light).velocity.y, 5.0, 1e-3);
    assert_near(body(&game, damped).velocity.y, (-1.0_f32).exp(), 0.01);
    assert_eq!(angle(&game, locked), 0.0);
}

#[test]
fn friction_and_restitution_are_combined() {
    let (mut game, _) = game_with_floor();
    let sliding = Body::dynamic().with_velocity(xy(3.0, 0.0));
    let [icy, rough] = [(-20.0, 0.0), (0.0, 0.5)].map(|(x, friction)| {
        game.add(thing(x, 0.5, sliding.clone(), slab(1.0, 1.0).with_friction(friction)))
    });
    let falling = Body::dynamic().with_velocity(xy(0.0, -5.0)).with_gravity_scale(0.0);
    let rubber = game.add(thing(9.0, 1.0, falling, Collider::ball(0.5).with_restitution(0.8)));
    run(&mut game, 18);
    assert_near(body(&game, icy).velocity.x, 3.0, 0.01);
    assert_near(body(&game, rough).velocity.x, 1.5, 0.1);
    assert_near(body(&game, rubber).velocity.y, 4.0, 0.05);
}

#[test]
fn a_body_with_no_weight_has_a_kilogram_until_it_gets_some() {
    let (mut game, _) = game_with_floor();
    let thing = game.add(Thing { collider: None, ..ball(0.0, 50.0) });
    run(&mut game, 6);
    assert_near(body(&game, thing).velocity.y, -1.0, 1e-4);
    assert_eq!(body(&game, thing).mass(), 1.0);
    *game.get_mut(thing).unwrap().collider = Some(slab(1.0, 1.0).with_density(3.0));
    run(&mut game, 1);
    assert_near(body(&game, thing).mass(), 3.0, 1e-5);
}

#[test]
fn a_kinematic_platform_carries_a_block_by_velocity_or_by_transform() {
    for by_velocity in [true, false] {
        let (mut game, _) = game_with_floor();
        let platform = game.add(thing(0.0, 4.5, Body::kinematic(), slab(6.0, 1.0)));
        let block = game.add(block(0.0, 5.5));
        run(&mut game, 40);
        body_mut(&mut game, platform).velocity.x = f32::from(by_velocity);
        for _ in 0..60 {
            transform_mut(&mut game, platform).position.x += f32::from(!by_velocity) * STEP;
            run(&mut game, 1);
        }
        assert_at(position(&game, platform), 1.0, 4.5, 1e-4);
        assert_at(position(&game, block), 0.9, 5.5, 0.03);

        body_mut(&mut game, platform).velocity.x = 0.0;
        run(&mut game, 60);
        assert_at(position(&game, platform), 1.0, 4.5, 1e-4);
        assert!(body(&game, block).is_asleep());
    }
}

#[test]
fn a_kinematic_body_turns_by_its_angular_velocity() {
    let mut game = new_game();
    let paddle = Body::kinematic().with_angular_velocity(spin(1.0));
    let paddle = game.add(thing(0.0, 0.0, paddle, slab(6.0, 0.2)));
    let ball = game.add(ball(2.0, 1.0));
    run(&mut game, 30);
    assert_near(angle(&game, paddle), 0.5, 1e-4);
    assert!(body(&game, ball).velocity.y > 1.0);
}

#[test]
fn a_body_can_change_its_kind_and_come_and_go() {
    let (mut game, _) = game_with_floor();
    let thing = game.add(thing(0.0, 50.0, Body::fixed(), Collider::ball(0.5)));
    let mut falls_with = |body| {
        *game.get_mut(thing).unwrap().body = body;
        let height = position(&game, thing).y;
        run(&mut game, 3);
        (position(&game, thing).y < height, counts(&game))
    };
    assert_eq!(falls_with(Some(Body::fixed())), (false, [2, 2, 0]));
    assert_eq!(falls_with(Some(Body::dynamic())), (true, [2, 2, 0]));
    assert_eq!(falls_with(None), (false, [1, 2, 0]));
    assert_eq!(falls_with(Some(Body::dynamic())), (true, [2, 2, 0]));
    assert_eq!(falls_with(Some(Body::new(BodyKind::Kinematic))), (false, [2, 2, 0]));
}

#[test]
fn only_a_continuous_bullet_is_sure_to_hit_a_moving_body() {
    let plates = [Body::fixed(), Body::dynamic(), Body::dynamic()];
    for (plate, (continuous, passes)) in
        plates.into_iter().zip([(false, false), (false, true), (true, false)])
    {
        let mut game = new_game();
        game.add(thing(0.0, 7.5, plate, slab(4.0, 0.1).with_mass(1e4)));
        let bullet = Body::dynamic().with_velocity(xy(0.0, 300.0)).with_continuous(continuous);
        let bullet = game.add(thing(0.0, 0.0, bullet, Collider::ball(0.05)));
        run(&mut game, 5);
        assert_eq!(position(&game, bullet).y > 7.5, passes);
    }
}

#[test]
fn colliders_grow_and_mirror_with_the_transform() {
    let mut game = new_game();
    let slope = game.add(thing(0.0, 0.0, Body::fixed(), ridge(&[0.0, 4.0], 4.0)));
    let mut height_at_1 = |scale| {
        transform_mut(&mut game, slope).scale = scale;
        run(&mut game, 1);
        let hit = physics(&game).cast_ray(xy(1.0, 50.0), -Vector::Y, 99.0, QueryFilter::default());
        hit.unwrap().point.y
    };
    assert_near(height_at_1(Vector::ONE), 3.0, 1e-4);
    assert_near(height_at_1(Vector::ONE.with_x(-1.0)), 1.0, 1e-4);
    assert_near(height_at_1(Vector::ONE.with_y(-1.0)), -3.0, 1e-4);
    assert_near(height_at_1(Vector::splat(2.0)), 5.0, 1e-4);
}

#[test]
fn a_new_scale_of_the_world_keeps_its_bodies_going() {
    let (mut game, _) = game_with_floor();
    let ball = game.add(ball(0.0, 500.0));
    run(&mut game, 6);
    settings(&mut game).units_per_meter = 2.0;
    run(&mut game, 6);
    assert_near(body(&game, ball).velocity.y, -3.0, 1e-3);
}

#[test]
fn bullets_and_wheels_keep_their_speed() {
    let mut game = new_game();
    let [bullet, wheel, blade] =
        [ball(0.0, 0.0), ball(0.0, 5.0), block(0.0, 9.0)].map(|it| game.add(it));
    body_mut(&mut game, bullet).velocity = xy(900.0, 0.0);
    body_mut(&mut game, blade).angular_velocity = spin(200.0);
    for _ in 0..10 {
        body_mut(&mut game, wheel).apply_angular_impulse(spin(2.0));
        run(&mut game, 1);
    }
    assert_at(position(&game, bullet), 150.0, 0.0, 0.01);
    for fast in [wheel, blade] {
        assert!(spin_about_z(body(&game, fast)) > 190.0, "{:?}", body(&game, fast));
    }
}
