//! Colliders that follow a terrain.

use mangle_core::prelude::*;
use mangle_physics::prelude::*;
use mangle_render::assets::{AssetPlugin, Source};
use mangle_render::{Assets, Brush, Image, Terrain};

#[derive(Mangle)]
struct Land(Transform3d, Terrain, Body3d, Collider3d);

#[derive(Mangle)]
struct Thing(Transform3d, Body3d, Collider3d);

#[derive(Schema)]
#[mangle(types(Land, Thing), plugins(Physics3dPlugin, AssetPlugin))]
struct Game;

const SIZE: Vec2 = vec2(12.0, 8.0);

fn game(terrain: Terrain) -> (Registry<Game>, Handle<Land>) {
    let mut registry = Registry::<Game>::default();
    let land = Land(Transform3d::IDENTITY, terrain, Body3d::fixed(), Collider3d::terrain());
    let land = registry.add(land);
    (registry, land)
}

fn run(registry: &mut Registry<Game>, steps: u32) {
    (0..steps).for_each(|_| registry.process(1.0 / 60.0).unwrap());
}

fn ground_at(registry: &Registry<Game>, place: Vec2) -> (f32, Vec3) {
    let (physics, above) = (registry.extra_of::<Physics3d>().unwrap(), vec3(place.x, 9.0, place.y));
    let hit = physics.cast_ray(above, Vec3::NEG_Y, 20.0, QueryFilter::default()).unwrap();
    (hit.point.y, hit.normal)
}

#[test]
fn rays_meet_the_drawn_triangles_before_and_after_sculpting() {
    let mut dice = fastrand::Rng::with_seed(1);
    let (mut registry, land) = game(Terrain::from_fn(SIZE, uvec2(7, 4), |_| dice.f32()).unwrap());
    for _ in 0..3 {
        run(&mut registry, 1);
        let terrain = registry.peek::<&Terrain>(land).unwrap();
        for _ in 0..100 {
            let place = (vec2(dice.f32(), dice.f32()) - 0.5) * SIZE;
            let (height, normal) = ground_at(&registry, place);
            assert!((height - terrain.height_at(place).unwrap()).abs() < 1e-4, "at {place}");
            assert!(normal.abs_diff_eq(terrain.normal_at(place).unwrap(), 1e-4), "at {place}");
        }
        registry.find::<&mut Terrain>(land).unwrap().sculpt(Vec2::ONE, Brush::raise(4.0, 1.5));
    }
}

#[test]
fn a_sleeping_body_follows_the_ground_down() {
    let (mut registry, land) = game(Terrain::flat(SIZE, uvec2(7, 5)).unwrap());
    let place = vec2(0.7, 0.6);
    let mut body = Body3d::dynamic();
    body.locks_rotation = true;
    let at = Transform3d::at(vec3(place.x, 0.1, place.y));
    let ball = registry.add(Thing(at, body, Collider3d::ball(0.1).with_friction(9.0)));
    run(&mut registry, 50);
    assert!(registry.peek::<&Body3d>(ball).unwrap().is_asleep());

    registry.find::<&mut Terrain>(land).unwrap().sculpt(Vec2::ZERO, Brush::lower(1.0, 0.5));
    run(&mut registry, 50);
    let rest = registry.peek::<&Transform3d>(ball).unwrap().position;
    let ground = registry.peek::<&Terrain>(land).unwrap().height_at(rest.xz()).unwrap();
    assert!(ground < -0.1 && (rest.y - 0.1 - ground).abs() < 0.02, "{rest} is not on {ground}");
}

#[test]
fn the_first_step_waits_for_a_heightmap() {
    let folder = tempfile::tempdir().unwrap();
    Image::from_fn(3, 3, |_, _| [255; 4]).save(folder.path().join("high.png")).unwrap();
    let (mut registry, _) = game(Terrain::from_heightmap(SIZE, "high.png", 4.0).unwrap());
    registry.extra_of::<Assets>().unwrap().set_source(Source::folder(folder.path()));
    run(&mut registry, 1);
    assert!((ground_at(&registry, Vec2::ONE).0 - 4.0).abs() < 1e-4);
}

#[test]
fn a_terrain_collider_with_no_terrain_is_left_out() {
    let mut registry = Registry::<Game>::default();
    registry.add(Thing(Transform3d::IDENTITY, Body3d::fixed(), Collider3d::terrain()));
    let warnings = crate::warnings::during(|| run(&mut registry, 2));
    assert!(matches!(&warnings[..], [it] if it.contains("it has no terrain")), "{warnings:?}");
}
