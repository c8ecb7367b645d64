use CollisionPhase::{Enter, Exit, Stay};

use super::all::*;

#[test]
fn both_rows_hear_a_landing_with_its_point_normal_and_impulse() {
    let (mut game, floor) = game_with_floor();
    let falling = Body::dynamic().with_velocity(xy(0.0, -4.0)).with_gravity_scale(0.0);
    let ball = game.add(thing(3.0, 1.0, falling, Collider::ball(0.5).with_mass(2.0).with_tag(7)));
    run(&mut game, 20);
    let (&[of_ball], &[of_floor]) = (&changes(&mut game, ball)[..], &changes(&mut game, floor)[..])
    else {
        panic!("each should hear one");
    };
    assert_eq!((of_ball.phase, of_ball.other, of_ball.tag), (Enter, floor.into(), 7));
    assert_eq!((of_floor.other, of_floor.other_tag, of_floor.is_overlap), (ball.into(), 7, false));
    let (contact, mirrored) = (of_ball.contact.unwrap(), of_floor.contact.unwrap());
    assert_at(contact.point, 3.0, 0.0, 0.04);
    assert_at(contact.normal, 0.0, 1.0, 1e-4);
    assert_near(contact.impulse, 8.0, 0.5);
    assert_eq!((mirrored.point, -mirrored.normal), (contact.point, contact.normal));
}

#[test]
fn stay_comes_in_every_step_between_enter_and_exit_even_asleep() {
    let (mut game, _) = game_with_floor();
    let block = game.add(block(0.0, 0.5));
    run(&mut game, 50);
    assert!(body(&game, block).is_asleep());
    transform_mut(&mut game, block).position.y = 9.0;
    run(&mut game, 3);
    let heard = game.extra().heard.iter().filter(|(row, _)| *row == block).map(|(_, it)| it);
    assert!(
        heard.clone().map(|it| it.phase).eq([Enter].into_iter().chain([Stay; 49]).chain([Exit]))
    );
    let weight = heard.clone().nth(20).unwrap().contact.unwrap();
    assert_near(weight.impulse, 10.0 * STEP, 0.01);
    assert_at(weight.point, 0.0, 0.0, 0.02);
}

#[test]
fn exit_comes_when_the_other_is_dropped_even_if_its_slot_is_taken_at_once() {
    let (mut game, floor) = game_with_floor();
    let first = game.add(block(0.0, 0.5));
    run(&mut game, 5);
    game.remove(first);
    let second = game.add(block(0.0, 0.5));
    run(&mut game, 5);
    let heard: Vec<_> = changes(&mut game, floor).iter().map(|it| (it.phase, it.other)).collect();
    assert_eq!(heard, [(Enter, first.into()), (Exit, first.into()), (Enter, second.into())]);
}

#[test]
fn editing_a_collider_or_a_kind_is_no_new_collision() {
    let (mut game, floor) = game_with_floor();
    let block = game.add(block(0.0, 0.5));
    run(&mut game, 5);
    collider_mut(&mut game, block).friction = 0.1;
    run(&mut game, 2);
    body_mut(&mut game, floor).kind = BodyKind::Kinematic;
    run(&mut game, 2);
    assert_eq!(phases(&mut game, block), [Enter]);
}

#[test]
fn a_sensor_or_a_bodiless_collider_reports_what_passes_at_any_speed() {
    for (zone, speed) in [(None, 6.0), (Some(Body::fixed()), 6.0), (None, 300.0)] {
        let mut game = new_game();
        let collider = slab(4.0, 0.2).with_sensor(zone.is_some());
        let zone = game.add(thing(0.0, 1.5, zone, collider));
        let flying = Body::dynamic().with_velocity(xy(0.0, speed));
        let ball = game.add(thing(0.0, 0.0, flying, Collider::ball(0.2)));
        run(&mut game, 30);
        assert_eq!(body(&game, ball).velocity.y, speed);
        assert_eq!(phases(&mut game, ball), [Enter, Exit], "{speed}");
        let heard = changes(&mut game, zone);
        assert!(heard.len() == 2 && heard.iter().all(|it| it.is_overlap && it.contact.is_none()));
    }
}

#[test]
fn two_bodiless_colliders_overlap_as_their_transforms_move() {
    let mut game = new_game();
    let [still, moved] = [0.0, 5.0].map(|x| game.add(thing(x, 0.0, None, Collider::ball(0.5))));
    for (x, expected) in [(5.0, &[][..]), (0.9, &[Enter]), (-0.9, &[]), (-1.1, &[Exit])] {
        transform_mut(&mut game, moved).position.x = x;
        run(&mut game, 1);
        assert_eq!(phases(&mut game, still), expected, "{x}");
    }
}

#[test]
fn a_kinematic_body_hears_of_fixed_ones_and_goes_through_them() {
    let (mut game, _) = game_with_floor();
    let sinking = Body::kinematic().with_velocity(xy(0.0, -3.0));
    let ghost = game.add(thing(0.0, 1.0, sinking, Collider::ball(0.5)));
    run(&mut game, 9);
    assert_eq!(phases(&mut game, ghost), []);
    run(&mut game, 51);
    assert_eq!(phases(&mut game, ghost), [Enter, Exit]);
}

#[test]
fn two_collide_only_if_each_meets_the_others_layers() {
    for (layers, mask, lands) in [(2, 1, true), (4, 1, false), (2, 2, false), (6, 3, true)] {
        let (mut game, floor) = game_with_floor();
        collider_mut(&mut game, floor).mask = 2;
        let collider = Collider::ball(0.5).with_layers(layers).with_mask(mask);
        let ball = game.add(thing(0.0, 0.6, Body::dynamic(), collider));
        run(&mut game, 30);
        assert_eq!(position(&game, ball).y > 0.4, lands);
        assert_eq!(phases(&mut game, ball).len(), usize::from(lands));
    }
}

#[test]
fn colliders_count_as_one_unless_their_tags_differ() {
    let (mut game, _) = game_with_floor();
    let foot = Collider::ball(0.5);
    let feeler = Collider::ball(0.7).with_sensor(true).with_tag(3);
    let limbs = vec![limb(-2.0, 0.0, foot.clone()), limb(2.0, 0.0, foot), limb(0.0, 0.0, feeler)];
    let cart = game.add(Thing { collider: None, limbs, ..ball(0.0, 0.5) });
    run(&mut game, 10);
    let heard: Vec<_> = changes(&mut game, cart).iter().map(|it| (it.tag, it.is_overlap)).collect();
    assert_eq!(heard, [(0, false), (3, true)]);
}

#[test]
fn collisions_come_by_type_name_then_slot_and_also_from_rows_that_hear_none() {
    let mut game = new_game();
    let collider = Collider::ball(0.5);
    let pebble = Pebble { transform: Transform::IDENTITY, body: Body::fixed(), collider };
    let pebble = AnyHandle::from(game.add(pebble));
    let [a, b] = [0.1, -0.1].map(|x| game.add(thing(x, 0.0, None, Collider::ball(0.5))).into());
    run(&mut game, 1);
    let heard = game.extra().heard.iter().map(|(row, it)| (*row, it.other));
    assert!(heard.eq([(a, pebble), (a, b), (b, pebble), (b, a)]));
}
