//! Many alike rows, of which only some move or change.

use super::all::*;

/// Sleeping blocks, nine metres apart.
fn sleepers(count: usize) -> (Registry<Game>, Vec<Handle<Thing>>) {
    let mut game = new_game();
    let things: Vec<_> = (0..count).map(|at| game.add(block(at as f32 * 9.0, 0.0))).collect();
    run(&mut game, 40);
    assert!(awake(&game).is_empty());
    (game, things)
}

fn awake(game: &Registry<Game>) -> Vec<Handle<Thing>> {
    game.handles().filter(|&thing| !body(game, thing).is_asleep()).collect()
}

#[test]
fn a_change_to_one_of_many_alike_rows_is_noticed_in_that_row_alone() {
    let edits: [fn(&mut Thing); 9] = [
        |it| it.body.as_mut().unwrap().can_sleep = false,
        |it| it.body.as_mut().unwrap().damping = 1.0,
        |it| it.body.as_mut().unwrap().impulse.x = 0.001,
        |it| it.collider.as_mut().unwrap().mask = 3,
        |it| it.collider.as_mut().unwrap().friction = 0.1,
        |it| it.collider = None,
        |it| it.transform.scale.y = 2.0,
        |it| it.transform.rotation = turn(0.1),
        |it| it.transform.position.y = 1.0,
    ];
    let (mut game, things) = sleepers(20);
    for (number, edit) in edits.into_iter().enumerate() {
        game.with_mut(things[number], edit);
        run(&mut game, 1);
        assert_eq!(awake(&game), things[..=number]);
    }
}

#[test]
fn a_change_back_to_the_other_rows_settings_is_noticed() {
    let (mut game, things) = sleepers(3);
    for density in [2.0, 1.0] {
        collider_mut(&mut game, things[1]).density = density;
        run(&mut game, 40);
        assert_eq!(body(&game, things[1]).mass(), density);
    }
}

#[test]
fn a_force_of_minus_zero_wakes_nothing() {
    let (mut game, things) = sleepers(3);
    body_mut(&mut game, things[1]).force = -Vector::ZERO;
    run(&mut game, 1);
    assert!(awake(&game).is_empty());
}

#[test]
fn an_equal_row_in_a_dropped_rows_slot_gets_its_own_body() {
    let (mut game, things) = sleepers(3);
    let old = game.remove(things[1]).unwrap();
    let new = game.add(old);
    assert_eq!(AnyHandle::from(new).rank(), AnyHandle::from(things[1]).rank());
    run(&mut game, 1);
    assert_eq!(physics(&game).rows_at(xy(9.0, 0.0), QueryFilter::default()), [new]);
    assert_eq!(counts(&game), [3, 3, 0]);
}

#[test]
fn an_unchanged_row_follows_a_new_parent() {
    let mut game = new_game();
    let [parent, child] =
        [5.0, 0.0].map(|x| game.add(thing(x, 0.0, Body::fixed(), Collider::ball(0.5))));
    run(&mut game, 2);
    game.set_parent(child, parent).unwrap();
    run(&mut game, 1);
    let x = game.get(child).unwrap().transform.world_position().x;
    transform_mut(&mut game, parent).position.y = 3.0;
    run(&mut game, 1);
    let found = physics(&game).rows_at(xy(x, 3.0), QueryFilter::default());
    assert!(found.contains(&child.into()));
}

/// A few rows are looked up, and many are walked. Rotations are converted in batches of 64.
#[test]
fn any_share_of_the_bodies_moves_is_drawn_between_steps_and_falls_asleep() {
    for count in [1, 63, 64, 65, 128, 200] {
        let (mut game, things) = sleepers(200);
        let moving = &things[200 - count..];
        let speed = |number: usize| 1.0 + number as f32 / 100.0;
        for (number, &thing) in moving.iter().enumerate() {
            let body = body_mut(&mut game, thing);
            (body.velocity.y, body.angular_velocity) = (speed(number), spin(speed(number)));
        }
        run(&mut game, 9);
        game.process(STEP * 1.5).unwrap();
        assert_eq!(awake(&game), moving);
        for (number, &thing) in moving.iter().enumerate() {
            assert_near(position(&game, thing).y, speed(number) * STEP * 10.0, 1e-4);
            assert_near(angle(&game, thing), speed(number) * STEP * 10.0, 1e-3);
            let drawn = game.extra().drawn[200 - count + number];
            assert_near(drawn.position.y, speed(number) * STEP * 9.5, 1e-4);
        }

        for &thing in moving.iter().step_by(2) {
            let body = body_mut(&mut game, thing);
            (body.velocity.y, body.angular_velocity) = (0.001, spin(0.0));
        }
        run(&mut game, 40);
        assert!(awake(&game).iter().eq(moving.iter().skip(1).step_by(2)), "{count}");
        assert_eq!(body(&game, moving[0]).velocity, Vector::ZERO);
    }
}

#[test]
fn a_row_that_replaces_a_moving_one_is_drawn_where_it_was_put() {
    let mut game = new_game();
    let old = game.add(ball(0.0, 0.0));
    body_mut(&mut game, old).velocity.y = 6.0;
    game.process(STEP * 1.2).unwrap();
    let copy = game.remove(old).unwrap();
    let new = game.add(copy);
    game.process(STEP * 0.2).unwrap();
    assert_eq!(game.extra().drawn[0].position, position(&game, new));
}

#[test]
fn a_sleeping_row_loses_its_last_part_and_its_last_joint() {
    let (mut game, things) = sleepers(300);
    for thing in [things[1], things[299]] {
        let it = game.get_mut(thing).unwrap();
        it.limbs.push(limb(0.0, 2.0, Collider::ball(0.5)));
        it.joints.push(Joint::rope(9999.0).to_world(Vector::ZERO));
    }
    run(&mut game, 40);
    assert_eq!(counts(&game), [300, 302, 2]);
    let it = game.get_mut(things[299]).unwrap();
    (*it.limbs, *it.joints) = (Vec::new(), Vec::new());
    game.remove(things[200]);
    run(&mut game, 1);
    assert_eq!(counts(&game), [299, 300, 1]);
}
