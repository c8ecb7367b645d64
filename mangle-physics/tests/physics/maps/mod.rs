//! Tilemaps beside bodies.

mod bodies;
mod characters;
mod files;
mod model;
mod platforming;
mod saves;

use mangle_core::prelude::*;
use mangle_physics::Hit2d;
use mangle_physics::prelude::*;
use mangle_render::prelude::*;
use mangle_render::{Flip, MapObject, ObjectShape, Property};
use serde::{Deserialize, Serialize};

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Level {
    transform: Transform2d,
    tilemap: Tilemap,
    body: Body2d,
}

#[derive(Mangle)]
#[mangle(transient)]
struct Stage(Transform2d, Tilemap, Body2d);

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Walled(Transform2d, Tilemap, Option<Body2d>, Vec<Collider2d>);

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Thing {
    transform: Transform2d,
    body: Body2d,
    collider: Collider2d,
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Hero(Transform2d, Character2d, Collider2d);

#[derive(Mangle, Default)]
#[mangle(transient)]
struct Log {
    changes: Vec<(AnyHandle, Collision2d)>,
    loads: u32,
}

#[system]
fn hear(#[event] it: &Collision2d, _: &Body2d, row: AnyHandle, #[extra] log: &mut Log) {
    log.changes.extend((it.phase != CollisionPhase::Stay).then_some((row, *it)));
}

#[system]
fn count_loads(#[event] _: &MapLoaded, _: &Tilemap, #[extra] log: &mut Log) {
    log.loads += 1;
}

/// Physics comes first, so it also hears `Restored` before the maps do.
#[derive(Schema)]
#[mangle(types(Level, Stage, Walled, Thing, Hero), extra(Log), systems(hear, count_loads))]
#[mangle(plugins(Physics2dPlugin, RenderPlugin))]
struct Game;

fn polygon(points: &[(f32, f32)]) -> MapObject {
    MapObject::new(ObjectShape::Polygon(points.iter().map(|&it| it.into()).collect()), Vec2::ZERO)
}

/// Cells of 16 by 16: `#` is solid, `/` and `\` are slopes, `-` is one-way, and `~` is a sensor with
/// the tag 7.
fn drawn(rows: &[&str]) -> Map {
    let mut tiles = Tileset::sheet("tiles.png", uvec2(16, 16));
    tiles.tile_mut(0).properties.set("solid", Property::Bool(true));
    tiles.tile_mut(1).shapes.push(polygon(&[(0.0, -16.0), (16.0, -16.0), (16.0, 0.0)]));
    tiles.tile_mut(2).properties.set("one_way", Property::Bool(true));
    tiles.tile_mut(3).properties.set("sensor", Property::Bool(true));
    tiles.tile_mut(3).properties.set("tag", Property::Int(7));
    let mut map = Map::new(Vec2::splat(16.0));
    map.add_tileset(tiles);
    let layer = map.add_layer("ground");
    for (y, row) in (0..).zip(rows) {
        for (x, sign) in (0..).zip(row.chars()) {
            let tile = "#/-~".find(sign).map(|id| Tile::new(0, id as u32));
            let mirrored = (sign == '\\').then(|| Tile::new(0, 1).with_flip(Flip::Horizontal));
            layer.tiles.set(ivec2(x, y), tile.or(mirrored));
        }
    }
    map
}

fn level(tilemap: Tilemap) -> Level {
    Level { transform: Transform2d::IDENTITY, tilemap, body: Body2d::fixed() }
}

fn game_of(map: Map) -> (Registry<Game>, Handle<Level>) {
    let mut game = Registry::<Game>::default();
    let level = game.add(level(Tilemap::new(map)));
    (game, level)
}

/// A box of 8 by 8.
fn block(x: f32, y: f32) -> Thing {
    let collider = Collider2d::cuboid(Vec2::splat(8.0));
    Thing { transform: Transform2d::at(vec2(x, y)), body: Body2d::dynamic(), collider }
}

fn run(game: &mut Registry<Game>, steps: u32) {
    (0..steps).for_each(|_| game.process(1.0 / 60.0).unwrap());
}

fn physics(game: &Registry<Game>) -> &Physics2d {
    game.extra_of().unwrap()
}

fn position(game: &Registry<Game>, thing: Handle<Thing>) -> Vec2 {
    game.get(thing).unwrap().transform.position
}

fn is_asleep(game: &Registry<Game>, thing: Handle<Thing>) -> bool {
    game.get(thing).unwrap().body.is_asleep()
}

fn paint(game: &mut Registry<Game>, level: impl Into<AnyHandle>, cell: IVec2, tile: Option<Tile>) {
    game.find::<&mut Tilemap>(level).unwrap().map_mut().unwrap().layers[0].tiles.set(cell, tile);
}

fn below(game: &Registry<Game>, x: f32) -> Option<Hit2d> {
    let filter = QueryFilter::default().with_kind(BodyKind::Fixed);
    physics(game).cast_ray(vec2(x, 500.0), Vec2::NEG_Y, f32::INFINITY, filter)
}

/// The height of the ground, to a hundredth.
fn ground_at(game: &Registry<Game>, x: f32) -> Option<f32> {
    below(game, x).map(|hit| (hit.point.y * 100.0).round() / 100.0)
}

#[track_caller]
fn assert_rests(game: &Registry<Game>, thing: Handle<Thing>, ground: f32) {
    let height = position(game, thing).y - 4.0;
    assert!((height - ground).abs() < 0.6, "it is at {height}, and not at {ground}");
}
