//! Owned parts, and rows that have parents.

use std::f32::consts::FRAC_PI_2;

use super::all::*;

fn is_at(game: &Registry<Game>, x: f32, y: f32) -> bool {
    !physics(game).rows_at(xy(x, y), QueryFilter::default()).is_empty()
}

#[test]
fn parts_at_any_depth_join_their_rows_body() {
    let mut game = new_game();
    let mut arm = limb(4.0, 0.0, slab(1.0, 1.0));
    arm.transform.rotation = turn(FRAC_PI_2);
    arm.limbs = vec![limb(3.0, 0.0, slab(1.0, 1.0)), limb(-3.0, 0.0, slab(1.0, 1.0))];
    arm.limbs[0].limbs.push(limb(0.0, 2.0, slab(1.0, 1.0)));
    let limbs = vec![arm, limb(-4.0, 0.0, slab(1.0, 1.0))];
    let robot = game.add(Thing { limbs, ..block(10.0, 0.0) });
    body_mut(&mut game, robot).apply_impulse(xy(0.0, 60.0));
    run(&mut game, 60);
    assert_near(body(&game, robot).mass(), 6.0, 1e-4);
    for (x, y) in [(10.0, 10.0), (14.0, 10.0), (14.0, 13.0), (12.0, 13.0), (14.0, 7.0), (6.0, 10.0)]
    {
        assert!(is_at(&game, x, y), "{x} {y}");
    }

    body_mut(&mut game, robot).velocity = Vector::ZERO;
    game.get_mut(robot).unwrap().limbs.remove(0);
    game.get_mut(robot).unwrap().limbs[0].transform.position.y = 2.0;
    transform_mut(&mut game, robot).scale.x = -1.0;
    run(&mut game, 1);
    assert_eq!(counts(&game), [1, 2, 0]);
    assert_near(body(&game, robot).mass(), 2.0, 1e-4);
    assert!(is_at(&game, 14.0, 12.0) && !is_at(&game, 6.0, 10.0) && !is_at(&game, 14.0, 10.0));
}

#[test]
fn a_body_with_parts_can_sleep_at_any_angle() {
    let mut game = new_game();
    let mut thing = Thing { limbs: vec![limb(1.3, 0.7, slab(1.0, 1.0))], ..block(7.7, 3.3) };
    thing.transform.rotation = turn(0.77);
    let thing = game.add(thing);
    run(&mut game, 40);
    assert!(body(&game, thing).is_asleep());
}

#[test]
fn a_part_that_inherits_only_a_position_stays_upright() {
    let mut game = new_game();
    let mut halo = limb(0.0, 3.0, Collider::ball(0.5));
    halo.transform.inherits = mangle_transform::Inherit::Position;
    let mut saint = Thing { limbs: vec![halo], ..thing(0.0, 0.0, None, Collider::ball(0.5)) };
    saint.transform = saint.transform.with_rotation(turn(2.0)).with_scale(Vector::splat(2.0));
    game.add(saint);
    run(&mut game, 1);
    assert!(is_at(&game, 0.0, 3.4) && !is_at(&game, 0.0, 3.6));
}

#[test]
fn a_row_with_no_transform_is_at_the_origin() {
    let mut game = new_game();
    let colliders = [2.0, 4.0].map(|x| Collider::ball(0.5).with_offset(xy(x, 0.0))).to_vec();
    let limbs = vec![limb(0.0, 6.0, Collider::ball(0.5))];
    let level = game.add(Level { colliders, limbs, ..Level::default() });
    run(&mut game, 2);
    assert!(is_at(&game, 2.0, 0.0) && is_at(&game, 4.0, 0.0) && is_at(&game, 0.0, 6.0));
    *game.get_mut(level).unwrap().colliders = Vec::new();
    *game.get_mut(level).unwrap().limbs = Vec::new();
    run(&mut game, 1);
    assert_eq!(counts(&game), [0; 3]);
}

#[test]
fn a_dynamic_child_moves_in_the_world_whatever_its_parent_does() {
    let (mut game, _) = game_with_floor();
    let transform = Transform::at(xy(10.0, 0.0)).with_rotation(turn(FRAC_PI_2));
    let parent =
        game.add(Thing { transform: transform.with_scale(Vector::splat(2.0)), ..Thing::default() });
    let child = game.add(block(1.0, 0.0));
    game.set_parent(child, parent).unwrap();
    run(&mut game, 1);
    for _ in 0..90 {
        transform_mut(&mut game, parent).position.x -= 0.1;
        run(&mut game, 1);
    }
    assert!(body(&game, child).is_asleep());
    assert_at(game.get(child).unwrap().transform.world_position(), 10.0, 1.0, 0.02);
    assert_at(position(&game, child), 0.5, -4.5, 0.02);
    assert_near(angle(&game, child), 0.0, 0.01);

    game.remove_parent(child);
    transform_mut(&mut game, child).position = xy(0.0, 0.5);
    run(&mut game, 20);
    assert_at(position(&game, child), 0.0, 0.5, 0.02);
}

#[test]
fn other_children_follow_their_ancestors() {
    for kind in [None, Some(Body::fixed()), Some(Body::kinematic())] {
        let mut game = new_game();
        let train = Body::kinematic().with_velocity(xy(60.0, 0.0));
        let train = game.add(thing(0.0, 0.0, train, Collider::ball(0.1)));
        let between = game.add(Level::default());
        let limbs = vec![limb(0.0, 2.0, Collider::ball(0.1))];
        let child = game.add(Thing { limbs, ..thing(0.0, 3.0, kind, Collider::ball(0.1)) });
        game.set_parent(between, train).unwrap();
        game.set_parent(child, between).unwrap();
        run(&mut game, 5);
        assert!(is_at(&game, 5.0, 3.0) && is_at(&game, 5.0, 5.0));
        assert_eq!(position(&game, child), xy(0.0, 3.0));
        game.remove(train);
        run(&mut game, 1);
        assert_eq!(counts(&game), [0; 3]);
    }
}

#[test]
fn a_long_list_keeps_its_other_colliders_when_one_is_taken_out() {
    let mut game = new_game();
    let tile = |x: u32| slab(1.0 - (x % 2) as f32, 1.0).with_offset(xy(x as f32 * 2.0, 0.0));
    // Every other tile has no size, and would warn again if it were built again.
    let colliders = (0..50).map(tile);
    let level = game.add(Level { colliders: colliders.collect(), ..Level::default() });
    assert_eq!(crate::warnings::during(|| run(&mut game, 1)).len(), 25);
    game.get_mut(level).unwrap().colliders.remove(0);
    assert!(crate::warnings::during(|| run(&mut game, 1)).is_empty());
    assert!((0..50).all(|x| is_at(&game, x as f32 * 2.0, 0.0) == (x > 0 && x % 2 == 0)));
    assert_eq!(counts(&game), [0, 24, 0]);
}
