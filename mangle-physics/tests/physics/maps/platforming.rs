//! How characters feel on slope tiles and one-way tiles.

use super::*;

fn shapes() -> [Collider2d; 2] {
    [Collider2d::cuboid(vec2(10.0, 14.0)), Collider2d::capsule(5.0, 14.0)]
}

fn play(rows: &[&str], at: Vec2, shape: Collider2d) -> (Registry<Game>, Handle<Hero>) {
    let (mut game, _) = game_of(drawn(rows));
    let hero = game.add(Hero(Transform2d::at(at), Character2d::default(), shape));
    run(&mut game, 3);
    (game, hero)
}

/// Takes a step, and returns where that leaves the hero.
fn step(
    game: &mut Registry<Game>,
    hero: Handle<Hero>,
    steer: impl FnOnce(&mut Character2d),
) -> (Vec2, Character2d) {
    steer(game.get_mut(hero).unwrap().1);
    run(game, 1);
    (game.get(hero).unwrap().0.position, game.get(hero).unwrap().1.clone())
}

#[test]
fn the_speed_and_the_ground_are_kept_over_slopes_and_a_one_way_bridge() {
    let rows = ["    /#---#\\  /\\   ", "   /##   ##\\/##\\  ", "###################"];
    for shape in shapes() {
        for speed in [45.0, 240.0] {
            let (mut game, hero) = play(&rows, vec2(8.0, -25.0), shape.clone());
            let mut x = 8.0;
            for speed in [speed, -speed] {
                for _ in 0..(272.0 * 60.0 / f32::abs(speed)) as u32 {
                    let (at, character) = step(&mut game, hero, |it| it.velocity.x = speed);
                    assert!(
                        character.is_grounded() && !character.is_on_wall(),
                        "{at} {character:?}"
                    );
                    assert!((at.x - x - speed / 60.0).abs() < 0.01, "from {x} to {at}");
                    assert!(!(90.0..150.0).contains(&at.x) || (at.y - 7.0).abs() < 0.1, "{at}");
                    x = at.x;
                }
            }
        }
    }
}

#[test]
fn stacked_one_way_tiles_are_climbed_and_dropped_through_one_at_a_time() {
    for shape in shapes() {
        let (mut game, hero) = play(&["---", "---", "", "###"], vec2(16.0, -41.0), shape);
        for (speed, floor) in
            [(270.0, -16.0), (200.0, 0.0), (0.0, -16.0), (0.0, -48.0), (0.0, -48.0)]
        {
            step(
                &mut game,
                hero,
                |it| if speed > 0.0 { it.jump(speed) } else { it.drop_through() },
            );
            run(&mut game, 40);
            let (at, character) = step(&mut game, hero, |_| {});
            assert!(
                character.is_grounded() && at.abs_diff_eq(vec2(16.0, floor + 7.0), 0.1),
                "{at}"
            );
        }
    }
}

#[test]
fn random_input_in_a_random_map_never_ends_in_a_tile_or_hangs_in_the_air() {
    for seed in 0..std::env::var("SEEDS").map_or(6, |it| it.parse().unwrap()) {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut tile = |x: usize, y: usize| match (x, y) {
            (0 | 11, _) | (_, 0 | 7) => '#',
            (1, 1) => ' ',
            _ => dice.choice("##//\\\\           ".chars().collect::<Vec<_>>()).unwrap(),
        };
        let rows: Vec<String> = (0..8).map(|y| (0..12).map(|x| tile(x, y)).collect()).collect();
        let rows: Vec<_> = rows.iter().map(String::as_str).collect();
        let shape = shapes()[seed as usize % 2].clone();
        let (mut game, hero) = play(&rows, vec2(24.0, -24.0), shape.clone());
        let (mut before, mut still_for) = (Vec2::ZERO, 0);
        for _ in 0..15 {
            let (speed, jump) = ((dice.f32() - 0.4) * 400.0, dice.f32() * 400.0);
            game.get_mut(hero).unwrap().1.jump(jump);
            for _ in 0..25 {
                let (at, character) = step(&mut game, hero, |it| it.velocity.x = speed);
                let inside = physics(&game).rows_in(&shape.shape, at, QueryFilter::default());
                assert_eq!(inside, [hero], "seed {seed}: {at}");
                let is_stuck = !character.is_grounded() && at.distance(before) < 0.01;
                (before, still_for) = (at, if is_stuck { still_for + 1 } else { 0 });
                assert!(
                    still_for < 8 && !character.is_crushed(),
                    "seed {seed}: {at} {character:?}"
                );
            }
        }
    }
}
