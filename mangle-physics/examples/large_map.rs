//! Times physics on a map of 1,000 by 1,000 cells. Run it with `--release`.

use std::hint::black_box;
use std::time::Instant;

use mangle_core::prelude::*;
use mangle_physics::prelude::*;
use mangle_render::prelude::*;

#[derive(Mangle, Clone)]
struct Level(Transform2d, Tilemap, Body2d);

#[derive(Mangle, Clone)]
struct Crate(Transform2d, Body2d, Collider2d);

#[derive(Schema)]
#[mangle(types(Level, Crate), plugins(RenderPlugin, Physics2dPlugin))]
struct Game;

/// Prints the median time of some runs.
fn time(what: &str, runs: i32, mut work: impl FnMut(i32)) {
    let timed = |run| {
        let start = Instant::now();
        work(run);
        start.elapsed()
    };
    let mut times = Vec::from_iter((0..runs).map(timed));
    times.sort();
    println!("{what}: {:.1?}", times[times.len() / 2]);
}

/// Two fifths of the cells are solid, at random, which leaves little to merge.
fn noise() -> Map {
    let (mut map, mut dice) = (Map::new(Vec2::splat(16.0)), fastrand::Rng::with_seed(1));
    let cells = (0..1_000_000).map(|index| ivec2(index % 1000, index / 1000));
    let solid = cells.filter(|cell| cell.y == 0 || dice.u8(..5) < 2);
    let layer = map.add_layer("solid");
    layer.tiles.extend(solid.map(|cell| (cell, Tile::new(0, 0))));
    layer.visible = false;
    map
}

fn main() {
    let step = |game: &mut Registry<Game>| game.process(1.0 / 60.0).unwrap();
    let mut game = Registry::<Game>::default();
    time("a frame with no rows", 200, |_| step(&mut game));
    let level = game.add(Level(Transform2d::IDENTITY, Tilemap::new(noise()), Body2d::fixed()));
    time("the first frame with the map", 1, |_| step(&mut game));
    time("a frame with the unchanged map", 200, |_| step(&mut game));

    game.extend((0..100).map(|index| {
        let at = Transform2d::at(vec2(150.0 * index as f32 + 8.0, 6.0));
        Crate(at, Body2d::dynamic(), Collider2d::cuboid(Vec2::splat(12.0)))
    }));
    (0..60).for_each(|_| step(&mut game));
    time("a frame with 100 crates asleep on it", 200, |_| step(&mut game));
    time("the same, painting one cell", 200, |run| {
        let map = game.get_mut(level).unwrap().1.map_mut().unwrap();
        let (tiles, cell) = (&mut map.layers[0].tiles, ivec2(run * 5, 1 + run * 4));
        tiles.set(cell, tiles.get(cell).xor(Some(Tile::new(0, 0))));
        step(&mut game);
    });
    let physics = game.extra_of::<Physics2d>().unwrap();
    time("a ray from above", 200, |run| {
        let (from, direction) = (vec2(run as f32 * 70.0, 900.0), vec2(0.3, -1.0));
        black_box(physics.cast_ray(from, direction, f32::INFINITY, QueryFilter::default()));
    });
    println!("colliders in the simulation: {}", physics.collider_count());
}
