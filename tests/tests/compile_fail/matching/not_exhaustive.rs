use mangle_core::prelude::*;

#[derive(Mangle)]
#[mangle(leaf)]
struct Sprite(u8);

#[derive(Alias)]
struct Position(Vec2);

#[system(optional)]
fn draw(#[exhaustive] _sprite: &Sprite, _: &Position) {}

#[derive(Schema)]
#[mangle(systems(draw))]
struct Drawing;

#[derive(Mangle)]
struct Knight {
    position: Position,
    sprite: Sprite,
    sword: Option<Sprite>,
}

#[derive(Schema)]
#[mangle(types(Knight), plugins(Drawing))]
struct Second;

#[derive(Mangle)]
struct Hat {
    sprite: Sprite,
}

#[derive(Mangle)]
struct Ghost(Position, Vec<Hat>);

#[derive(Schema)]
#[mangle(types(Ghost), plugins(Drawing))]
struct Unplaced;

#[derive(Mangle)]
struct Doll {
    position: Position,
    layers: Vec<Option<Sprite>>,
}

#[derive(Schema)]
#[mangle(types(Doll), plugins(Drawing))]
struct Contained;

fn main() {}
