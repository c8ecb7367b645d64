//! Times the spawning of a map's objects, and searches in a maze.

use std::hint::black_box;
use std::time::Instant;

use mangle_core::prelude::*;
use mangle_render::prelude::*;
use mangle_render::{MapObject, ObjectShape, Property};

#[data]
struct Level(Transform2d, Tilemap);

#[data]
struct Coin {
    transform: Transform2d,
    sprite: Sprite,
    animation: Animation,
    velocity: Vec2,
    worth: u32,
}

#[derive(Schema)]
#[mangle(types(Level, Coin), plugins(RenderPlugin))]
struct Game;

/// Prints the least of nine times.
fn time<T>(name: &str, mut work: impl FnMut() -> T) {
    let times = (0..9).map(|_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    });
    println!("{name}: {:.2?}", times.min().unwrap());
}

fn spawn(count: usize) {
    let mut coin = MapObject::new(ObjectShape::Point, vec2(40.5, -20.25));
    coin.class = "Coin".into();
    coin.properties.set("sprite.image", Property::File("coin.png".into()));
    coin.properties.set("animation.clip", Property::Text("spin".into()));
    coin.properties.set("worth", Property::Int(1));
    let mut map = Map::new(Vec2::splat(16.0));
    map.add_layer("coins").objects = vec![coin; count];
    let tilemap = Tilemap::new(map).with_spawning();
    time(&format!("spawn {count} objects"), || {
        let mut game = Registry::<Game>::default();
        game.add(Level(Transform2d::IDENTITY, tilemap.clone()));
        game.run(Stage::First, 0.0).unwrap();
        assert_eq!(game.len::<Coin>(), count);
    });
}

/// Corridors one cell wide, with exactly one way between any two cells.
fn maze(side: i32) -> Map {
    let mut map = Map::new(Vec2::splat(16.0));
    map.size = Some(UVec2::splat(side as u32));
    let walls = &mut map.add_layer("solid").tiles;
    walls.extend((0..side * side).map(|it| (ivec2(it % side, it / side), Tile::new(0, 0))));
    let (mut random, mut stack) = (Random::new(1), vec![IVec2::ZERO]);
    walls.set(IVec2::ZERO, None);
    while let Some(&cell) = stack.last() {
        let ways = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter();
        let ways = Vec::from_iter(ways.filter(|way| walls.get(cell + way * 2).is_some()));
        if ways.is_empty() {
            stack.pop();
        } else {
            let way = ways[random.range(0..ways.len())];
            walls.set(cell + way, None);
            walls.set(cell + way * 2, None);
            stack.push(cell + way * 2);
        }
    }
    map
}

fn main() {
    [10_000, 100_000].into_iter().for_each(spawn);

    let (maze, from, to) = (maze(512), IVec2::ZERO, IVec2::splat(510));
    let steps = maze.find_path(from, to).unwrap().len();
    time(&format!("a maze's path of {steps} steps"), || maze.find_path(from, to));
    time("all of a maze's distances", || maze.pathfinder().distances(from, f32::INFINITY));
    let open = Map::new(Vec2::splat(16.0));
    time("a path across open ground", || open.find_path(from, to));
    time("distances up to 10", || open.pathfinder().distances(from, 10.0));
}
