//! What characters do only in space.

use mangle_core::prelude::*;
use mangle_physics::prelude::*;
use mangle_render::Terrain;
use mangle_render::assets::AssetPlugin;

#[derive(Mangle)]
struct Land(Transform3d, Terrain, Body3d, Collider3d);

#[derive(Mangle)]
struct Thing(Transform3d, Body3d, Collider3d);

#[derive(Mangle)]
struct Hero(Transform3d, Collider3d, Character3d);

#[derive(Schema)]
#[mangle(types(Land, Thing, Hero), plugins(Physics3dPlugin, AssetPlugin))]
struct Game;

const STEP: f32 = 1.0 / 60.0;

fn shapes() -> [Collider3d; 4] {
    let cuboid = Collider3d::cuboid(vec3(0.6, 1.8, 0.6));
    let turned = cuboid.clone().with_rotation(Quat::from_rotation_y(0.6));
    [Collider3d::capsule(0.3, 1.8), cuboid, turned, Collider3d::cylinder(0.3, 1.8)]
}

fn block(game: &mut Registry<Game>, at: Vec3, size: Vec3, angle: f32) -> Handle<Thing> {
    let collider = Collider3d::cuboid(size).with_rotation(Quat::from_rotation_y(angle));
    game.add(Thing(Transform3d::at(at), Body3d::kinematic(), collider))
}

fn game_with_floor() -> (Registry<Game>, Handle<Thing>) {
    let mut game = Registry::<Game>::default();
    let floor = block(&mut game, Vec3::NEG_Y * 0.5, vec3(40.0, 1.0, 40.0), 0.0);
    (game, floor)
}

/// Adds a hero, and lets it land.
fn land(game: &mut Registry<Game>, feet: Vec3, shape: Collider3d) -> Handle<Hero> {
    let character = Character3d::default().with_velocity(Vec3::NEG_Y * 60.0);
    let hero = game.add(Hero(Transform3d::at(feet), shape.with_offset(Vec3::Y * 0.9), character));
    (0..8).for_each(|_| game.process(STEP).unwrap());
    assert!(game.peek::<&Character3d>(hero).unwrap().is_grounded());
    hero
}

fn at(game: &Registry<Game>, hero: Handle<Hero>) -> Vec3 {
    game.peek::<&Transform3d>(hero).unwrap().position
}

/// Takes a step that must keep the ground, and returns the hero's velocity in it.
#[track_caller]
fn walk(game: &mut Registry<Game>, hero: Handle<Hero>, velocity: Vec2) -> Vec3 {
    let (start, character) = (at(game, hero), game.find::<&mut Character3d>(hero).unwrap());
    (character.velocity.x, character.velocity.z) = velocity.into();
    game.process(STEP).unwrap();
    let character = game.peek::<&Character3d>(hero).unwrap();
    assert!(character.is_grounded(), "from {start} by {velocity}: {character:?}");
    (at(game, hero) - start) / STEP
}

#[test]
fn the_speed_is_constant_in_every_direction_on_rough_terrain() {
    let mut dice = fastrand::Rng::with_seed(1);
    for (number, shape) in shapes().into_iter().enumerate() {
        for (far, tolerance) in [(0.0, 0.002), (2000.0, 0.05)] {
            let mut game = Registry::<Game>::default();
            let terrain = Terrain::from_fn(Vec2::splat(32.0), uvec2(33, 33), |_| dice.f32() * 0.65);
            let place = Transform3d::at(Vec3::splat(far));
            game.add(Land(place, terrain.unwrap(), Body3d::fixed(), Collider3d::terrain()));
            let hero = land(&mut game, Vec3::splat(far) + Vec3::Y, shape.clone());
            for _ in 0..std::env::var("SEEDS").map_or(6, |it| it.parse().unwrap()) {
                let home = (Vec3::splat(far) - at(&game, hero)).xz() * 0.2;
                let way = (Vec2::from_angle(dice.f32() * 7.0) + home).normalize();
                let velocity = way * [0.0, 0.5, 5.0, 12.0][dice.usize(..4)];
                for _ in 0..12 {
                    let moved = walk(&mut game, hero, velocity).xz();
                    assert!(
                        moved.abs_diff_eq(velocity, tolerance),
                        "{number} {far}: {moved} is not {velocity}"
                    );
                }
            }
        }
    }
}

#[test]
fn it_slides_along_a_wall_of_blocks_and_rests_in_any_corner() {
    for shape in shapes() {
        for angle in [0.0, 0.6, -0.6] {
            let (mut game, _) = game_with_floor();
            (-2..9).for_each(|x| {
                _ = block(&mut game, vec3(x as f32, 1.0, 1.0), vec3(1.0, 2.0, 1.0), 0.0)
            });
            block(&mut game, vec3(4.0, 1.0, 0.0), vec3(0.2, 2.0, 9.0), angle);
            let hero = land(&mut game, Vec3::ZERO, shape.clone());
            let moves: Vec<_> = (0..50).map(|_| walk(&mut game, hero, vec2(6.0, 6.0))).collect();
            assert!(moves[4..25].iter().all(|it| it.abs_diff_eq(Vec3::X * 6.0, 0.01)), "{moves:?}");
            assert!(moves[46..].iter().all(|it| it.length() < 0.01), "{moves:?}");
        }
    }
}

#[test]
fn it_walks_along_the_foot_of_a_steep_slope_and_up_a_step_at_a_glancing_angle() {
    for shape in shapes() {
        let (mut game, _) = game_with_floor();
        let slope = Collider3d::heightfield([[0.0; 9], [3.0; 9]].concat(), 9, vec2(12.0, 2.0));
        game.add(Thing(Transform3d::at(Vec3::Z * 1.5), Body3d::fixed(), slope));
        block(&mut game, vec3(0.0, 0.15, -2.5), vec3(30.0, 0.3, 4.0), 0.0);
        let hero = land(&mut game, Vec3::ZERO, shape);
        for step in 0..40 {
            let moved = walk(&mut game, hero, vec2(4.0, 3.0));
            assert!(step < 15 || moved.abs_diff_eq(Vec3::X * 4.0, 0.02), "{moved}");
        }
        for _ in 0..100 {
            assert!((walk(&mut game, hero, vec2(-6.0, -0.6)).x + 6.0).abs() < 0.02);
        }
        assert!((at(&game, hero).y - 0.3).abs() < 0.02, "{}", at(&game, hero));
    }
}

#[test]
fn a_turntable_carries_it_round_and_turns_it() {
    for shape in shapes() {
        let (mut game, floor) = game_with_floor();
        let hero = land(&mut game, Vec3::X * 3.0, shape);
        game.find::<&mut Body3d>(floor).unwrap().angular_velocity.y = std::f32::consts::PI;
        (0..30).for_each(|_| _ = walk(&mut game, hero, Vec2::ZERO));
        assert!(at(&game, hero).xz().abs_diff_eq(vec2(0.0, -3.0), 1e-3), "{}", at(&game, hero));
        let facing = game.peek::<&Transform3d>(hero).unwrap().rotation * Vec3::X;
        assert!(facing.abs_diff_eq(Vec3::NEG_Z, 1e-3), "{facing}");
    }
}

#[test]
fn a_box_that_turns_against_a_thin_wall_stays_on_its_side() {
    let (mut game, _) = game_with_floor();
    block(&mut game, vec3(0.32, 0.5, 0.0), vec3(0.02, 1.0, 9.0), 0.0);
    let hero = land(&mut game, Vec3::ZERO, shapes()[1].clone());
    for step in 0..20 {
        let rotation = Quat::from_rotation_y(step as f32 * 0.7);
        game.find::<&mut Transform3d>(hero).unwrap().rotation = rotation;
        walk(&mut game, hero, Vec2::X * 3.0);
        assert!(at(&game, hero).x < 0.02 && at(&game, hero).y < 0.02, "{}", at(&game, hero));
        assert_eq!(game.peek::<&Transform3d>(hero).unwrap().rotation, rotation);
    }
}
