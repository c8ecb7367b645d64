//! Characters on maps.

use super::*;

fn hero(x: f32, y: f32) -> Hero {
    Hero(Transform2d::at(vec2(x, y)), Character2d::default(), Collider2d::cuboid(vec2(8.0, 14.0)))
}

#[test]
fn a_character_runs_over_hills_and_chunks_and_stops_at_a_far_wall() {
    let hills = ["    /\\    ", "   /##\\   "].map(|it| it.repeat(6) + "    #");
    for (metre, speed) in [(100.0, 400.0), (16.0, 400.0), (16.0, 3000.0)] {
        let (mut game, level) = game_of(drawn(&[&hills[0], &hills[1], &"#".repeat(65)]));
        game.extra_of_mut::<Physics2d>().unwrap().units_per_meter = metre;
        let hero = game.add(hero(8.0, -24.9));
        run(&mut game, 5);
        for _ in 0..(80_000.0 / speed) as u32 {
            game.get_mut(hero).unwrap().1.velocity.x = speed;
            run(&mut game, 1);
            assert!(speed > 400.0 || game.get(hero).unwrap().1.ground().unwrap().row == level);
        }
        let position = game.get(hero).unwrap().0.position;
        assert!((position.x - 1020.0).abs() < 0.2 && position.y > -25.1, "{speed}: {position}");
    }
}

#[test]
fn a_character_that_is_put_deep_in_the_ground_comes_out() {
    let row = "#".repeat(100);
    let (mut game, _) = game_of(drawn(&[&*row; 80]));
    game.extra_of_mut::<Physics2d>().unwrap().units_per_meter = 16.0;
    let hero = game.add(hero(800.0, -600.0));
    run(&mut game, 3);
    assert!((game.get(hero).unwrap().0.position.y - 7.0).abs() < 0.2);
}
