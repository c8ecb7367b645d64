//! Floors, slopes, steps and walls.

use super::*;

#[test]
fn the_speed_is_constant_over_seams_near_the_origin_and_far_from_it() {
    let points: Vec<_> = (-12..=12).map(|it| vec2(it as f32 * 0.5, 0.0)).collect();
    let tiles = points.iter().map(|it| limb(it.x, -0.25, slab(0.5, 0.5))).collect();
    let floors = [
        Thing { body: Some(Body::fixed()), limbs: tiles, ..Thing::default() },
        thing(0.0, 0.0, Body::fixed(), strip(&points)),
        thing(0.0, 0.0, Body::fixed(), ridge(&[0.0; 25], 12.0)),
        thing(0.0, -0.5, Body::fixed(), slab(4000.0, 1.0)),
    ];
    for (floor, shape) in floors.iter().flat_map(|it| shapes().map(|shape| (it, shape))) {
        for (far, tolerance) in [(0.0, 1e-5), (5000.0, 1e-3)] {
            let (mut game, mut floor) = (empty_game(), floor.clone());
            floor.transform.position += xy(far, far);
            game.add(floor);
            let mut play = Play::standing(game, far - 2.0, far, &shape);
            let height = play.at().y;
            for (speed, steps) in [(5.0, 40), (-0.2, 10), (-9.0, 15)] {
                play.stride(speed, steps, tolerance);
                assert_near(play.at().y, height, 2.0 * tolerance);
            }
        }
    }
}

/// Level ground, a hill with a sharp top at (0, `height`) and feet at ±2, and level ground again.
fn hills(height: f32) -> [Registry<Game>; 3] {
    let points = [(-8.0, 0.0), (-2.0, 0.0), (0.0, height), (2.0, 0.0), (8.0, 0.0)].map(Vec2::from);
    let heights = [0.0, 0.0, 0.0, 0.5, 1.0, 0.5, 0.0, 0.0, 0.0].map(|it| it * height);
    let mut games = [game_with_floor().0, empty_game(), game_with_floor().0];
    for (game, hill) in
        games.iter_mut().zip([prism(&points[1..4]), strip(&points), ridge(&heights, 8.0)])
    {
        solid(game, 0.0, 0.0, hill);
    }
    games
}

#[test]
fn it_keeps_its_speed_and_the_ground_over_a_hill_of_45_degrees() {
    for shape in shapes() {
        for (speed, steps) in [(4.0, 90), (20.0, 18)] {
            for game in hills(2.0) {
                let mut play = Play::standing(game, -3.0, 0.0, &shape);
                play.stride(speed, steps, 2e-3);
                assert_at(play.at(), 3.0, 0.0, SKIN);
            }
        }
    }
}

#[test]
fn it_stands_still_on_a_walkable_slope() {
    for shape in shapes() {
        for game in hills(2.0) {
            let mut play = Play::standing(game, -1.2, 1.3, &shape);
            assert_at(play.walk(0.0, 30), 0.0, 0.0, 1e-4);
            assert_near(play.at().x, -1.2, 1e-6);
            assert_at(play.character().ground().unwrap().normal, -0.707, 0.707, 0.01);
        }
    }
}

#[test]
fn it_slides_down_a_steep_slope_and_climbs_it_neither_walking_nor_jumping() {
    for shape in shapes() {
        for game in hills(2.6) {
            let mut play = Play::new(game, -0.9, 2.0, &shape);
            play.until(3.0, 90, Character::is_grounded);
            assert_near(play.at().y, 0.0, SKIN);
            assert_at(play.walk(6.0, 10), 0.0, 0.0, 0.02);
            assert!(play.character().is_grounded() && play.character().is_on_wall());
            for _ in 0..80 {
                play.character().jump(3.0);
                play.walk(6.0, 1);
                assert!(play.at().y < 0.45 + SKIN, "{}", play.at());
            }
        }
    }
}

#[test]
fn it_stands_and_jumps_between_two_steep_slopes() {
    for shape in shapes() {
        let mut game = empty_game();
        solid(&mut game, 0.0, 0.0, strip(&[vec2(-2.0, 4.0), Vec2::ZERO, vec2(2.0, 4.0)]));
        let mut play = Play::standing(game, 0.2, 1.5, &shape);
        play.stride(0.0, 10, 0.005);
        play.character().jump(4.0);
        assert!(play.walk(0.0, 10).y > 0.4);
    }
}

#[test]
fn it_walks_up_and_down_stairs_at_any_speed() {
    for shape in shapes() {
        for (rise, speed) in [(0.2, 0.4), (0.3, 3.0), (0.44, 3.0), (0.2, 12.0)] {
            let (mut game, _) = game_with_floor();
            for stair in [0.0, 1.0, 2.0] {
                solid(&mut game, 2.4 + 0.35 * stair, rise * (stair + 0.5), slab(4.0, rise));
            }
            let mut play = Play::standing(game, 0.0, 0.0, &shape);
            let steps = (1.2 / speed / STEP) as u32;
            play.stride(speed, steps, 0.015);
            assert_near(play.at().y, 3.0 * rise, SKIN);
            play.stride(-speed, steps + steps / 5, 0.015);
            assert_near(play.at().y, 0.0, SKIN);
        }
    }
}

#[test]
fn it_climbs_a_step_when_it_starts_from_rest_against_it() {
    for shape in shapes() {
        let (mut game, _) = game_with_floor();
        solid(&mut game, 2.3, 0.2, slab(4.0, 0.4));
        let mut play = Play::standing(game, 0.0, 0.0, &shape);
        for _ in 0..40 {
            let speed = play.character().velocity.x + 3.0 * STEP;
            play.walk(speed, 1);
        }
        assert_near(play.at().y, 0.4, SKIN);
    }
}

#[test]
fn a_high_step_or_one_under_a_low_roof_is_a_wall() {
    for shape in shapes() {
        for (height, roof, step_height) in
            [(0.5, 9.0, None), (0.3, 1.9, None), (0.2, 9.0, Some(0.1))]
        {
            let (mut game, _) = game_with_floor();
            let step = solid(&mut game, 3.0, height / 2.0, slab(4.0, height).with_tag(7));
            solid(&mut game, 0.0, roof + 0.5, slab(9.0, 1.0));
            let mut play = Play::standing(game, 0.0, 0.0, &shape);
            play.character().step_height = step_height;
            play.walk(3.0, 30);
            assert!(play.at().x < 0.9 && play.at().y < 0.11, "{}", play.at());
            assert_at(play.walk(3.0, 3), 0.0, 0.0, 1e-3);
            let character = play.character();
            assert!(
                character.is_on_wall() && character.is_grounded() && character.velocity.x == 0.0
            );
            let hit = character.hits()[0];
            assert!(hit.row == step && hit.tag == 7 && hit.normal.x < -0.5, "{hit:?}");
            assert_near(hit.point.x, 1.0, 0.01);
        }
    }
}

#[test]
fn it_passes_through_no_thin_surface_at_any_speed() {
    for shape in shapes() {
        let mut game = empty_game();
        solid(&mut game, 0.0, 0.0, strip(&[vec2(-9.0, 0.0), vec2(50.0, 0.0), vec2(50.0, 99.0)]));
        let mut play = Play::new(game, 0.0, 60.0, &shape);
        play.character().velocity.y = -9e3;
        play.walk(1e5, 2);
        assert_at(play.at(), 49.7, 0.0, SKIN);
    }
}

#[test]
fn it_leaves_the_ground_that_it_is_added_in_or_put_in() {
    let tiles: Vec<_> = (0..24)
        .map(|it| limb((it / 2) as f32 * 0.5 - 3.0, (it % 2) as f32 * -0.5 - 0.25, slab(0.5, 0.5)))
        .collect();
    let floors = [
        Thing { body: Some(Body::fixed()), limbs: tiles, ..Thing::default() },
        thing(0.0, 0.0, Body::fixed(), strip(&[vec2(-9.0, 0.0), Vec2::ZERO, vec2(9.0, 0.0)])),
        thing(0.0, -5.0, Body::kinematic(), slab(40.0, 10.0)),
    ];
    for (floor, shape) in floors.iter().flat_map(|it| shapes().map(|shape| (it, shape))) {
        let mut game = empty_game();
        game.add(floor.clone());
        let mut play = Play::new(game, 0.1, -0.9, &shape);
        for depth in [0.001, 0.2, 1.0, 0.0] {
            play.walk(0.0, 2);
            assert_at(play.at(), 0.1, 0.0, 2.0 * SKIN);
            assert!(play.character().is_grounded() && !play.character().is_crushed());
            play.transform().position.y = -depth;
        }
    }
}

#[test]
fn the_defaults_suit_pixels_and_large_sprites() {
    for (shape, tile) in [(slab(10.0, 14.0), 16.0), (Collider::capsule(30.0, 180.0), 128.0)] {
        let mut game = Registry::<Game>::default();
        settings(&mut game).gravity = xy(0.0, -900.0 / physics(&game).units_per_meter);
        for x in 0..8 {
            solid(&mut game, x as f32 * tile, -tile / 2.0, slab(tile, tile));
        }
        solid(&mut game, 4.0 * tile, 0.0, slab(3.0 * tile, 0.4 * tile));
        solid(&mut game, 7.0 * tile, tile / 2.0, slab(tile, tile));
        let mut play = Play::standing(game, 0.0, 0.75 * tile, &shape);
        let height = play.at().y;
        play.stride(6.0 * tile, 60, 0.01);
        play.until(6.0 * tile, 9, Character::is_on_wall);
        assert_near(play.at().y, height, 0.01);
    }
}

#[test]
fn with_no_gravity_it_slides_along_every_surface_alike() {
    for (shape, side) in shapes().into_iter().zip([-1.0, 1.0]) {
        let mut game = new_game();
        solid(&mut game, 0.0, 0.9 + 1.5 * side, slab(9.0, 1.0));
        let mut play = Play::new(game, 0.0, 0.0, &shape);
        play.character().velocity.y = 2.0 * side;
        assert_at(play.walk(3.0, 20), 1.0, 0.1 * side, SKIN);
        assert_eq!(play.character().velocity, xy(3.0, 0.0));
        assert_eq!(play.character().is_grounded(), side < 0.0);
    }
}

#[test]
fn up_is_against_gravity() {
    let mut play = Play::new(game_with_floor().0, 0.0, -4.0, &shapes()[1]);
    settings(&mut play.game).gravity.y = 10.0;
    play.until(0.0, 60, Character::is_grounded);
    play.character().jump(4.0);
    assert_near(play.walk(0.0, 24).y, -0.8, 0.01);
}
