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

#[test]
fn a_joint_with_nothing_to_hold_breaks_before_its_first_step() {
    for (row, other, warning) in [
        (0, 2, None),
        (0, 3, None),
        (0, 1, Some("Thing:0v1: its joint is to Thing:1v1, which has no body")),
        (0, 0, Some("Thing:0v1: its joint is to itself")),
        (1, 0, Some("Thing:1v1: it has a joint and no body")),
    ] {
        let mut game = new_game();
        let things = [ball(0.0, 0.0), Thing { body: None, ..ball(3.0, 0.0) }, ball(6.0, 0.0)];
        let [solid, bodiless, dropped] = things.map(|thing| game.add(thing));
        let rows = [solid, bodiless, dropped, Handle::default()];
        game.get_mut(rows[row]).unwrap().joints.push(Joint::point().to_row(rows[other], Vector::X));
        game.remove(dropped);
        let warnings = crate::warnings::during(|| run(&mut game, 3));
        let expected = warning.map(|cause| format!("{cause}, so the joint is broken"));
        assert_eq!(warnings, Vec::from_iter(expected));
        assert!(game.get(rows[row]).unwrap().joints[0].broken);
        assert_eq!((counts(&game)[2], position(&game, solid)), (0, Vector::ZERO));
    }
}

#[test]
fn a_joint_waits_for_a_body_that_is_left_out_of_a_step() {
    let mut game = new_game();
    let hook = game.add(ball(0.0, 0.0));
    let joints = vec![Joint::rope(9.0).to_row(hook, Vector::ZERO)];
    let weight = game.add(Thing { joints, ..ball(3.0, 0.0) });
    for faulty in [hook, weight] {
        body_mut(&mut game, faulty).damping = -1.0;
        assert!(game.process(STEP).is_err());
        body_mut(&mut game, faulty).damping = 0.0;
        run(&mut game, 1);
        assert_eq!(counts(&game), [2, 2, 1]);
    }
}

#[test]
fn a_rope_can_be_wound_in_to_nothing() {
    let (mut game, _) = game_with_floor();
    let joints = vec![Joint::rope(0.0).to_world(xy(0.0, 5.0))];
    let weight = game.add(Thing { joints, ..ball(0.0, 4.9) });
    run(&mut game, 60);
    assert_at(position(&game, weight), 0.0, 5.0, 0.02);
}
