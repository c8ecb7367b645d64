//! Random input in random closed levels.

use fastrand::Rng;

use super::*;

pub(super) fn steer(character: &mut Character, dice: &mut Rng) {
    let speed = [0.0, 0.3, 4.0, 4.0, 9.0, 60.0][dice.usize(..6)];
    let way = Vector::from_array(std::array::from_fn(|_| dice.f32() * 2.0 - 1.0));
    character.velocity = (way * speed).with_y(character.velocity.y);
    match dice.u32(..8) {
        0 | 1 => character.jump(dice.f32() * 12.0),
        2 => character.cut_jump(),
        3 => character.drop_through(),
        _ => {}
    }
}

/// A room from -4 to 4 with thin walls, full of obstacles on layer 1. What moves is on layer 2.
fn level(dice: &mut Rng) -> Registry<Game> {
    let mut game = empty_game();
    for axis in Vector::AXES.into_iter().flat_map(|it| [it, -it]) {
        let wall = Collider::cuboid(Vector::splat(9.0) - axis.abs() * 8.98);
        solid(&mut game, 0.0, 0.0, wall.with_offset(axis * 4.01));
    }
    let heights: Vec<_> = (0..9).map(|_| dice.f32() * 1.5).collect();
    solid(&mut game, 0.0, -4.0, ridge(&heights, 8.0));
    for number in 0..12 {
        let (a, b) = (0.1 + dice.f32() * 2.0, 0.1 + dice.f32());
        let shape = match number % 4 {
            0 => Collider::ball(b * 0.7),
            1 => prism(&[Vec2::ZERO, vec2(a, 0.0), vec2(0.0, b)]),
            2 => strip(&[Vec2::ZERO, vec2(a, 0.0), vec2(a, b)]),
            _ => slab(a, b),
        };
        let shape = shape.with_rotation(turn(dice.f32() * 6.0 * f32::from(dice.bool())));
        let mut obstacle =
            thing(dice.f32() * 8.0 - 4.0, dice.f32() * 3.0 - 4.0, Body::fixed(), shape.clone());
        match number {
            2 | 3 => obstacle.collider = Some(shape.one_way().with_layers(2)),
            7 => {
                obstacle.body = Some(Body::kinematic().with_angular_velocity(spin(2.0)));
                obstacle.collider = Some(shape.with_layers(2));
            }
            11 => {
                (obstacle.body, obstacle.collider) =
                    (Some(Body::dynamic()), Some(shape.with_layers(2)))
            }
            _ => {}
        }
        game.add(obstacle);
    }
    game
}

#[test]
fn it_never_ends_inside_a_wall_or_outside_the_level() {
    for seed in 0..std::env::var("SEEDS").map_or(6, |it| it.parse().unwrap()) {
        let mut dice = Rng::with_seed(seed);
        let shape = shapes()[seed as usize % 2].clone();
        let mut play = Play::new(level(&mut dice), 0.0, 2.0, &shape.clone().with_layers(2));
        play.character().gravity_scale = 3.0;
        for step in 0..200 {
            if step % 8 == 0 {
                steer(play.character(), &mut dice);
            }
            run(&mut play.game, 1);
            let centre = play.at() + Vector::Y * 0.9;
            assert!(centre.abs().max_element() < 4.0, "seed {seed}, step {step}: {centre}");
            let mut core = Transform::at(centre);
            core.scale *= 0.995;
            let walls = QueryFilter::default().with_layers(1);
            let inside = physics(&play.game).rows_in(&shape.shape, core.local(), walls);
            assert_eq!(inside, [] as [AnyHandle; 0], "seed {seed}, step {step}: {centre}");
        }
    }
}

#[test]
fn with_steady_input_it_neither_shivers_nor_hangs_in_the_air_nor_creeps() {
    for seed in 0..std::env::var("SEEDS").map_or(6, |it| it.parse().unwrap()) {
        let mut dice = Rng::with_seed(seed);
        let shape = shapes()[seed as usize % 2].clone().with_mask(1);
        let mut play = Play::new(level(&mut dice), 0.0, 2.0, &shape);
        play.character().gravity_scale = 6.0;
        for _ in 0..8 {
            steer(play.character(), &mut dice);
            let wish = play.character().velocity.with_y(0.0).clamp_length_max(9.0);
            let mut path = Vec::new();
            for _ in 0..30 {
                play.character().velocity = wish.with_y(play.character().velocity.y);
                run(&mut play.game, 1);
                path.push((play.at(), play.character().is_grounded()));
            }
            let last = &path[22..];
            let moves: Vec<_> = last.windows(2).map(|it| it[1].0 - it[0].0).collect();
            let turns = moves.windows(2).filter(|it| it[0].dot(it[1]) < -1e-5).count();
            let is_still = moves.iter().all(|it| it.length() < 0.002);
            let stands = last.iter().all(|it| it.1);
            let creeps =
                stands && wish == Vector::ZERO && moves.iter().any(|&it| it != Vector::ZERO);
            let flickers = last.windows(2).filter(|it| it[0].1 != it[1].1).count();
            let hangs = is_still && !stands;
            assert!(turns <= 2 && flickers <= 3 && !hangs && !creeps, "seed {seed}: {last:?}");
        }
    }
}
