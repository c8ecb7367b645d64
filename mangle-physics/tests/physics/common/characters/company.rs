//! Dynamic bodies, sensors and other characters.

use CollisionPhase::{Enter, Exit};

use super::*;

#[test]
fn it_pushes_a_light_body_faster_than_a_heavy_one_and_a_huge_one_not_at_all() {
    for shape in shapes() {
        let pushed =
            [(10.0, 3.0), (250.0, 3.0), (2000.0, 3.0), (10.0, 0.0)].map(|(mass, strength)| {
                let mut play = Play::on_floor(&shape.clone().with_mass(70.0));
                play.character().push_strength = strength;
                let load =
                    play.game.add(thing(1.4, 0.4, Body::dynamic(), slab(2.0, 0.8).with_mass(mass)));
                play.walk(0.0, 40);
                assert!(body(&play.game, load).is_asleep());
                play.walk(3.0, 40);
                assert_near(position(&play.game, load).x - play.at().x, 1.3, 0.03);
                assert_near(position(&play.game, load).y, 0.4, 0.02);
                position(&play.game, load).x - 1.4
            });
        assert!(pushed[0] > 1.7 && (0.3..1.2).contains(&pushed[1]), "{pushed:?}");
        assert!(pushed[2] < 0.01 && pushed[3] < 0.01, "{pushed:?}");
    }
}

#[test]
fn it_stands_on_a_body_which_sleeps_and_which_carries_it() {
    for shape in shapes() {
        let mut game = empty_game();
        let lift = game.add(thing(0.0, -0.5, Body::kinematic(), slab(9.0, 1.0)));
        let load = game.add(block(0.0, 0.5));
        let mut play = Play::standing(game, 0.2, 1.2, &shape.with_mass(70.0));
        play.stride(0.0, 50, 1e-3);
        assert!(body(&play.game, load).is_asleep());
        body_mut(&mut play.game, lift).velocity.y = 2.0;
        play.stride(0.0, 30, 2e-3);
        assert_at(position(&play.game, load), 0.0, 1.5, 0.03);
        assert_at(play.at(), 0.2, 2.0, 0.03);
        assert_eq!(play.character().ground().unwrap().row, load);
    }
}

#[test]
fn its_weight_tips_a_seesaw() {
    let mut game = empty_game();
    let joints = vec![hinge(-0.3, 0.3).to_world(Vector::ZERO)];
    let plank = thing(0.0, 0.0, Body::dynamic(), slab(4.0, 0.2).with_mass(20.0));
    let plank = game.add(Thing { joints, ..plank });
    let mut play = Play::standing(game, 1.5, 0.1, &shapes()[1].clone().with_mass(70.0));
    play.stride(0.0, 50, 0.04);
    assert_near(angle(&play.game, plank), -0.3, 0.03);
}

#[test]
fn a_body_bounces_off_it_and_does_not_move_it() {
    let mut play = Play::on_floor(&shapes()[0]);
    let ball = play.game.add(ball(2.0, 1.0));
    body_mut(&mut play.game, ball).velocity.x = -9.0;
    assert_at(play.walk(0.0, 30), 0.0, 0.0, 1e-4);
    assert!(position(&play.game, ball).x > 0.75);
    assert_eq!(heard(&mut play.game, play.hero.into(), ball.into())[0].phase, Enter);
}

#[test]
fn layers_decide_what_blocks_it() {
    for (layers, mask, blocks) in [(2, u32::MAX, false), (1, 2, false), (3, 1, true)] {
        for is_character in [false, true] {
            let mut play = Play::on_floor(&shapes()[1].clone().with_mask(1));
            let other = slab(0.6, 1.8).with_layers(layers).with_mask(mask);
            if is_character {
                let character = Some(Character::default().with_gravity_scale(0.0));
                play.game.add(Hero { character, ..hero(1.0, 0.0, &other) });
            } else {
                solid(&mut play.game, 1.0, 0.9, other);
            }
            assert_near(play.walk(6.0, 20).x, if blocks { 0.4 } else { 2.0 }, SKIN);
        }
    }
}

#[test]
fn it_and_a_coin_hear_of_each_other_once_at_any_speed() {
    for speed in [6.0, 240.0] {
        for (body, sensor) in [(None, false), (Some(Body::fixed()), true)] {
            let mut play = Play::on_floor(&shapes()[1]);
            let coin =
                play.game.add(thing(1.0, 1.0, body, Collider::ball(0.1).with_sensor(sensor)));
            assert_near(play.walk(speed, (240.0 / speed) as u32).x, 4.0, 1e-3);
            play.walk(0.0, 2);
            let rows = [play.hero.into(), coin.into()];
            for (row, other) in [(rows[0], rows[1]), (rows[1], rows[0])] {
                let heard = heard(&mut play.game, row, other);
                let heard: Vec<_> = heard.iter().map(|it| (it.phase, it.is_overlap)).collect();
                assert_eq!(heard, [(Enter, true), (Exit, true)]);
            }
        }
    }
}

#[test]
fn the_ground_is_one_collision_from_landing_to_jumping() {
    let (game, floor) = game_with_floor();
    let mut play = Play::standing(game, 0.0, 0.3, &shapes()[0]);
    play.walk(2.0, 20);
    play.character().jump(3.0);
    play.walk(0.0, 1);
    let heard = heard(&mut play.game, play.hero.into(), floor.into());
    assert_eq!(heard.iter().map(|it| it.phase).collect::<Vec<_>>(), [Enter, Exit]);
    assert!(heard[0].contact.is_some_and(|it| it.normal.y == 1.0 && it.impulse > 0.0));
}

#[test]
fn both_characters_hear_a_stomp_and_a_bump_with_opposite_normals() {
    for (x, y, speed, normal) in [(0.1, 2.0, 0.0, Vector::Y), (1.0, 0.0, -3.0, Vector::X)] {
        let (mut game, _) = game_with_floor();
        let enemy = game.add(hero(0.0, 0.0, &shapes()[0]));
        let mut play = Play::new(game, x, y, &shapes()[0]);
        play.walk(speed, 20);
        let rows = [play.hero.into(), enemy.into()];
        for (row, other, normal) in [(rows[0], rows[1], normal), (rows[1], rows[0], -normal)] {
            let heard = heard(&mut play.game, row, other);
            assert!(heard.len() == 1 && !heard[0].is_overlap, "{heard:?}");
            assert_eq!(heard[0].contact.unwrap().normal, normal);
        }
        assert_at(play.game.get(enemy).unwrap().transform.position, 0.0, 0.0, SKIN);
    }
}

#[test]
fn a_stack_of_characters_and_their_neighbour_ride_a_platform_together() {
    let mut game = empty_game();
    let lift = game.add(thing(0.0, -0.5, Body::kinematic(), slab(9.0, 1.0)));
    let places = [(0.0, 1.82), (0.0, 0.0), (0.61, 0.0)];
    let heroes = places.map(|(x, y)| game.add(hero(x, y, &shapes()[0])));
    run(&mut game, 9);
    body_mut(&mut game, lift).velocity = xy(6.0, 6.0);
    run(&mut game, 10);
    for (hero, (x, y)) in heroes.into_iter().zip(places) {
        assert_at(game.get(hero).unwrap().transform.position, x + 1.0, y + 1.0, SKIN);
    }
}

#[test]
fn two_characters_that_are_added_in_one_place_part() {
    for shape in shapes() {
        let mut play = Play::on_floor(&shape);
        let twin = play.game.add(hero(0.0, play.at().y, &shape));
        play.walk(0.0, 5);
        let apart = play.at() - play.game.get(twin).unwrap().transform.position;
        assert!(apart.length() >= 0.6 && play.at().y >= 0.0, "{apart}");
    }
}
