//! Dynamic bodies and one-way colliders.

use super::all::*;

#[test]
fn a_body_rises_through_a_one_way_platform_unslowed_and_lands_on_it() {
    for table in tables().into_iter().chain([slab(4.0, 1.0)]) {
        for (speed, gravity_scale) in [(9.0, 1.0), (40.0, 12.0)] {
            let (mut game, _) = game_with_floor();
            game.add(thing(0.0, 2.0, Body::fixed(), table.clone().one_way()));
            let thrown = Body::dynamic().with_velocity(xy(0.0, speed));
            let thrown = thrown.with_gravity_scale(gravity_scale);
            let [through, beside] =
                [0.0, 9.0].map(|x| game.add(thing(x, 0.3, thrown.clone(), slab(0.4, 0.4))));
            run(&mut game, 1);
            while body(&game, beside).velocity.y > 0.0 {
                assert_near(position(&game, through).y, position(&game, beside).y, 0.03);
                run(&mut game, 1);
            }
            run(&mut game, 80);
            assert_near(position(&game, through).y, 2.7, 0.03);
        }
    }
}

#[test]
fn a_body_that_rises_only_part_of_the_way_falls_back() {
    let (mut game, _) = game_with_floor();
    game.add(thing(0.0, 2.0, Body::fixed(), slab(4.0, 0.2).one_way()));
    let thrown = game.add(block(0.0, 0.5));
    body_mut(&mut game, thrown).velocity.y = 6.0;
    run(&mut game, 100);
    assert_near(position(&game, thrown).y, 0.5, 0.02);
}

#[test]
fn the_blocking_side_turns_with_the_collider() {
    for (from, passes) in [(-2.0, false), (2.0, true)] {
        let mut game = new_game();
        let gate = slab(4.0, 0.2).one_way().with_rotation(turn(std::f32::consts::FRAC_PI_2));
        game.add(thing(0.0, 0.0, Body::fixed(), gate));
        let ball = game.add(ball(from, 0.0));
        body_mut(&mut game, ball).velocity.x = -2.0 * from;
        run(&mut game, 60);
        assert_eq!(position(&game, ball).x * from < 0.0, passes);
        assert_eq!(phases(&mut game, ball).is_empty(), passes);
    }
}
