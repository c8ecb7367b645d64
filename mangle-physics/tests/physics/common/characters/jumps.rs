//! Jumps and falls.

use super::*;

#[test]
fn a_jump_is_as_high_as_its_speed_says_and_is_reported_once() {
    let (game, floor) = game_with_floor();
    let mut play = Play::standing(game, 0.0, 0.0, &shapes()[0]);
    play.character().gravity_scale = 2.0;
    play.character().jump(8.0);
    play.walk(0.0, 1);
    assert!(play.character().just_jumped() && !play.character().is_grounded());
    play.walk(0.0, 1);
    assert!(!play.character().just_jumped());
    assert_near(play.character().air_time(), 2.0 * STEP, 1e-6);
    assert_near(play.until(0.0, 50, Character::just_landed), 1.6, SKIN);
    let ground = play.character().ground().unwrap();
    assert!(ground.row == floor && play.character().hits() == [ground]);
    assert_near(ground.speed, 8.0, 0.4);
    assert_near(ground.point.y, 0.0, 1e-4);
    play.walk(0.0, 1);
    let character = play.character();
    assert!(!character.just_landed() && character.air_time() == 0.0);
    assert_eq!(character.velocity, Vector::ZERO);
}

#[test]
fn a_fall_is_no_faster_than_its_limit() {
    let mut play = Play::new(empty_game(), 0.0, 0.0, &shapes()[1]);
    play.character().max_fall_speed = 2.0;
    play.walk(0.0, 20);
    assert_near(play.walk(0.0, 30).y, -1.0, 1e-4);
}

#[test]
fn it_jumps_once_within_the_grace_time_and_not_after_it() {
    for (wait, jumps) in [(0, true), (5, true), (6, false)] {
        let mut play = Play::standing(game_with_floor().0, 30.0, 0.0, &shapes()[0]);
        play.until(3.0, 20, |it| !it.is_grounded());
        play.walk(3.0, wait);
        for jumps in [jumps, false] {
            play.character().jump(4.0);
            play.walk(3.0, 1);
            assert_eq!(play.character().just_jumped(), jumps, "after {wait} steps");
        }
    }
}

#[test]
fn a_jump_waits_for_the_ground_but_not_for_long() {
    // The fall takes 19 steps.
    for (wait, is_cut, height) in [(15, false, 0.8), (15, true, 0.2), (11, false, 0.0)] {
        let mut play = Play::new(game_with_floor().0, 0.0, 0.5, &shapes()[1]);
        play.walk(0.0, wait);
        play.character().jump(4.0);
        play.walk(0.0, 1);
        play.character().cut_jump = is_cut;
        play.until(0.0, 9, Character::just_landed);
        assert_near(play.until(0.0, 60, Character::is_grounded), height, SKIN);
    }
}

#[test]
fn a_cut_shortens_a_jump_once_and_leaves_a_launch_alone() {
    for (launch, height) in [(None, 0.35 + 0.1125), (Some(4.0), 0.35 + 0.8)] {
        let mut play = Play::on_floor(&shapes()[0]);
        play.character().cut_jump();
        play.character().jump(4.0);
        play.walk(0.0, 6);
        play.character().velocity.y = launch.unwrap_or(play.character().velocity.y);
        while play.character().velocity.y > 0.0 {
            play.character().cut_jump();
            play.walk(0.0, 1);
        }
        assert_near(play.at().y, height, SKIN);
    }
}

#[test]
fn a_launch_leaves_the_ground_and_gives_no_grace() {
    let mut play = Play::on_floor(&shapes()[1]);
    play.character().velocity.y = 2.0;
    play.walk(0.0, 1);
    play.character().jump(9.0);
    assert_near(play.until(0.0, 30, Character::is_grounded), 0.2, SKIN);
}

#[test]
fn a_ceiling_ends_a_jump_at_once() {
    for shape in shapes() {
        let mut play = Play::on_floor(&shape);
        (0..6).for_each(|x| _ = solid(&mut play.game, x as f32 * 0.5 - 0.5, 2.5, slab(0.5, 0.5)));
        play.character().jump(9.0);
        assert_near(play.until(3.0, 4, Character::is_on_ceiling), 0.45, SKIN);
        assert_eq!(play.character().velocity, xy(3.0, 0.0));
        assert!(play.walk(3.0, 1).y < 0.0 && !play.character().is_on_ceiling());
    }
}

#[test]
fn pressing_into_a_wall_of_tiles_slows_neither_a_jump_nor_a_fall() {
    for shape in shapes() {
        let [mut pressing, mut free] = [(); 2].map(|()| Play::on_floor(&shape));
        for y in 0..9 {
            solid(&mut pressing.game, 0.6, y as f32 * 0.5, slab(0.5, 0.5));
        }
        pressing.walk(5.0, 3);
        pressing.character().jump(6.0);
        free.character().jump(6.0);
        for _ in 0..75 {
            assert_at(pressing.walk(5.0, 1), 0.0, free.walk(0.0, 1).y, 1e-4);
            assert!(pressing.character().is_on_wall());
        }
    }
}

#[test]
fn it_jumps_up_through_a_one_way_platform_and_drops_down_through_it() {
    let line = strip(&[-2.0, -0.1, 0.1, 2.0].map(|x| vec2(x, 0.5)));
    for platform in tables().into_iter().chain([slab(4.0, 1.0), line]) {
        for shape in shapes() {
            let mut play = Play::on_floor(&shape);
            play.character().gravity_scale = 4.0;
            let platform = solid(&mut play.game, 0.0, 2.5, platform.clone().one_way());
            for (speed, top, rest) in [(14.0, 2.45, 0.0), (16.0, 3.2, 3.0)] {
                play.character().jump(speed);
                assert_near(play.until(0.0, 60, Character::is_grounded), top, SKIN);
                assert_at(play.at(), 0.0, rest, SKIN);
            }
            assert_eq!(play.character().ground().unwrap().row, platform);
            play.stride(2.0, 9, 1e-4);
            play.stride(-2.0, 9, 1e-4);
            for _ in 0..2 {
                play.character().drop_through();
                play.until(0.0, 60, Character::is_grounded);
                assert_at(play.at(), 0.0, 0.0, SKIN);
            }
            assert!(!play.character().just_landed());
        }
    }
}

#[test]
fn it_walks_through_a_one_way_slope_from_behind_and_up_it_from_the_front() {
    for shape in shapes() {
        let mut play = Play::on_floor(&shape);
        let points = [0.0, 0.5, 1.0, 2.0].map(|it| vec2(-it, it));
        solid(&mut play.game, 3.0, 0.0, strip(&points).one_way());
        play.stride(6.0, 40, 1e-3);
        assert_near(play.at().y, 0.0, SKIN);
        play.stride(-6.0, 25, 1e-3);
        assert!(play.at().y > 1.5);
    }
}
