//! Kinematic bodies that carry, push and crush.

use super::*;

fn on_platform(platform: Collider, x: f32, shape: &Collider) -> (Play, Handle<Thing>) {
    let mut game = empty_game();
    let platform = game.add(thing(0.0, -0.1, Body::kinematic(), platform));
    (Play::standing(game, x, 0.0, shape), platform)
}

#[test]
fn it_rides_a_platform_in_any_direction_with_no_lag() {
    let ways = [(3.0, 0.0), (0.0, 9.0), (0.0, -40.0), (-7.0, 2.0), (50.0, 50.0), (0.0, 0.0)];
    for (shape, is_written) in shapes().into_iter().flat_map(|it| [(it.clone(), true), (it, false)])
    {
        for platform in [slab(4.0, 0.2), slab(4.0, 0.2).one_way()] {
            let (mut play, platform) = on_platform(platform, 0.0, &shape);
            let mut offset = play.at() - position(&play.game, platform);
            for (x, y) in ways {
                for speed in [0.0, 0.0, 1.0, 1.0] {
                    match is_written {
                        true => transform_mut(&mut play.game, platform).position += xy(x, y) * STEP,
                        false => body_mut(&mut play.game, platform).velocity = xy(x, y),
                    }
                    play.walk(speed, 1);
                    offset.x += speed * STEP;
                    assert_at(play.at() - position(&play.game, platform), offset.x, offset.y, 1e-4);
                    assert_eq!(play.character().ground().unwrap().row, platform);
                }
            }
        }
    }
}

#[test]
fn it_stays_on_a_platform_that_tilts() {
    for shape in shapes() {
        for platform in [slab(4.0, 0.2), slab(4.0, 0.2).one_way()] {
            let (mut play, platform) = on_platform(platform, 1.5, &shape);
            for speed in [3.0, -3.0, -3.0, 3.0] {
                body_mut(&mut play.game, platform).angular_velocity = spin(speed);
                for _ in 0..12 {
                    play.walk(0.0, 1);
                    assert!(play.character().is_grounded() && !play.character().just_landed());
                }
            }
            assert_near(play.at().x, 1.5, 0.05);
            assert_near(play.at().y, 0.0, SKIN);
        }
    }
}

#[test]
fn a_jump_keeps_the_speed_of_the_platform_unless_told_not_to() {
    for (keeps, velocity, behind) in [(true, xy(2.0, 5.0), 0.0), (false, xy(2.0, 0.0), 1.2)] {
        let (mut play, platform) = on_platform(slab(4.0, 0.2), 0.0, &shapes()[0]);
        body_mut(&mut play.game, platform).velocity = velocity;
        play.character().keeps_platform_speed = keeps;
        play.character().jump(3.0);
        play.walk(0.0, 30);
        play.until(0.0, 9, Character::just_landed);
        assert_near(position(&play.game, platform).x - play.at().x, behind, 0.04);
    }
}

#[test]
fn a_rising_platform_picks_it_up_and_a_one_way_one_passes_it_on_the_way_down() {
    for shape in shapes() {
        let mut play = Play::on_floor(&shape);
        let body = Body::kinematic().with_velocity(xy(0.0, -20.0));
        let lift = play.game.add(thing(0.0, 3.0, body, slab(2.0, 0.05).one_way()));
        assert_at(play.walk(0.0, 12), 0.0, 0.0, 1e-4);
        body_mut(&mut play.game, lift).velocity.y = 25.0;
        play.walk(0.0, 6);
        assert_at(play.at(), 0.0, 1.525, SKIN);
        body_mut(&mut play.game, lift).velocity.y = -3.0;
        play.character().drop_through();
        play.walk(0.0, 12);
        assert!(play.at().y < position(&play.game, lift).y - 0.1);
    }
}

#[test]
fn a_platform_pushes_it_from_the_side_but_not_through_a_wall() {
    for shape in shapes() {
        for (speed, steps) in [(2.0, 30), (30.0, 2)] {
            let mut play = Play::on_floor(&shape);
            solid(&mut play.game, 2.0, 0.0, strip(&[Vec2::ZERO, vec2(0.0, 9.0)]));
            let body = Body::kinematic().with_velocity(xy(speed, 0.0));
            let ram = play.game.add(thing(-1.0, 1.0, body, slab(1.0, 3.0)));
            play.walk(0.0, steps);
            assert_at(play.at(), 0.8, 0.0, SKIN);
            assert!(play.character().hits()[0].row == ram && play.character().is_grounded());
            let mut was_crushed = false;
            for _ in 0..3 * steps {
                play.walk(0.0, 1);
                was_crushed |= play.character().is_crushed();
                assert!(play.at().x < 1.7 && play.at().y >= 0.0, "{}", play.at());
            }
            assert!(was_crushed);
        }
    }
}

#[test]
fn a_press_does_not_put_it_through_the_floor_nor_a_lift_through_the_roof() {
    for shape in shapes() {
        for (from, speed) in [(2.5, -3.0), (-0.6, 3.0)] {
            let mut game = empty_game();
            for y in [0.0, 2.4] {
                solid(&mut game, 0.0, y, strip(&[vec2(-9.0, 0.0), vec2(9.0, 0.0)]));
            }
            game.add(thing(
                0.0,
                from,
                Body::kinematic().with_velocity(xy(0.0, speed)),
                slab(4.0, 1.0),
            ));
            let (mut play, mut was_crushed) = (Play::new(game, 0.0, 0.0, &shape), false);
            for _ in 0..70 {
                play.walk(0.0, 1);
                was_crushed |= play.character().is_crushed();
                assert!((0.0..0.6).contains(&play.at().y), "{}", play.at());
            }
            assert!(was_crushed && !play.character().is_crushed());
        }
    }
}

#[test]
fn a_wall_sweeps_it_off_a_platform() {
    let (mut play, platform) = on_platform(slab(2.0, 0.2), 0.0, &shapes()[0]);
    solid(&mut play.game, 1.0, 1.0, slab(1.0, 1.8));
    body_mut(&mut play.game, platform).velocity.x = 4.0;
    play.until(0.0, 30, |it| !it.is_grounded());
    assert_near(play.at().x, 0.2, SKIN);
}
