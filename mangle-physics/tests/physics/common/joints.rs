use super::all::*;

#[test]
fn a_point_joint_keeps_a_pendulum_at_its_length() {
    let (mut game, _) = game_with_floor();
    let joint = Joint::point().with_anchor(xy(-2.0, 0.0)).to_world(xy(0.0, 9.0));
    let bob = game.add(Thing { joints: vec![joint], ..ball(2.0, 9.0) });
    for _ in 0..90 {
        run(&mut game, 1);
        assert_near(position(&game, bob).distance(xy(0.0, 9.0)), 2.0, 0.02);
    }
    assert!(position(&game, bob).x < -1.0);
}

#[test]
fn a_rope_is_slack_until_its_length_and_can_be_let_out_and_cut() {
    let (mut game, _) = game_with_floor();
    let beam = game.add(thing(0.0, 10.0, Body::fixed(), slab(4.0, 1.0)));
    let rope = Joint::rope(3.0).to_row(beam, xy(1.0, 0.0));
    let weight = game.add(Thing { joints: vec![rope], ..ball(1.0, 8.5) });
    run(&mut game, 12);
    assert_near(body(&game, weight).velocity.y, -2.0, 1e-3);
    run(&mut game, 70);
    assert_at(position(&game, weight), 1.0, 7.0, 0.02);
    assert!(body(&game, weight).is_asleep());

    game.get_mut(weight).unwrap().joints[0].kind = Joint::rope(4.0).kind;
    run(&mut game, 70);
    assert_at(position(&game, weight), 1.0, 6.0, 0.02);
    game.get_mut(weight).unwrap().joints.clear();
    run(&mut game, 60);
    assert_at(position(&game, weight), 1.0, 1.0, 0.1);
}

#[test]
fn a_hinge_stops_at_each_limit() {
    for (side, expected) in [(1.0, -0.3), (-1.0, 0.6)] {
        let (mut game, floor) = game_with_floor();
        let joint = hinge(-0.3, 0.6).with_anchor(xy(-side, 0.0)).to_row(floor, xy(0.0, 9.5));
        let flap = game.add(Thing { joints: vec![joint], ..block(side, 9.0) });
        run(&mut game, 60);
        assert_near(angle(&game, flap), expected, 0.02);
    }
}

#[test]
fn joints_in_lists_and_in_parts_all_hold() {
    let (mut game, _) = game_with_floor();
    let rope = |x| Joint::rope(5.0).to_world(xy(x, 10.0));
    let limbs = vec![Limb { joint: Some(rope(3.0)), ..Limb::default() }];
    let lamp = game.add(Thing { joints: vec![rope(-3.0), rope(0.0)], limbs, ..ball(0.0, 7.0) });
    run(&mut game, 60);
    assert_eq!(counts(&game), [2, 2, 3]);
    assert_at(position(&game, lamp), 0.0, 6.0, 0.03);
}

#[test]
fn joined_bodies_collide_only_if_asked() {
    for collides in [false, true] {
        let (mut game, floor) = game_with_floor();
        let rope = Joint::rope(9.0).to_row(floor, Vector::ZERO).with_collides(collides);
        let ball = game.add(Thing { joints: vec![rope], ..ball(0.0, 0.6) });
        run(&mut game, 30);
        assert_eq!(position(&game, ball).y > 0.4, collides);
    }
}

#[test]
fn a_joint_outlasts_a_change_of_kind_and_breaks_when_the_other_is_dropped() {
    let (mut game, _) = game_with_floor();
    let hook = game.add(thing(0.0, 10.0, Body::fixed(), Collider::ball(0.1)));
    let rope = Joint::rope(1.0).to_row(hook, Vector::ZERO);
    let weight = game.add(Thing { joints: vec![rope], ..ball(0.0, 9.0) });
    run(&mut game, 5);
    body_mut(&mut game, hook).kind = BodyKind::Kinematic;
    run(&mut game, 50);
    assert_at(position(&game, weight), 0.0, 9.0, 0.02);
    game.remove(hook);
    run(&mut game, 30);
    assert!(game.get(weight).unwrap().joints[0].broken && position(&game, weight).y < 8.0);
    assert_eq!(counts(&game), [2, 2, 0]);
}
