use mangle_core::prelude::*;

#[derive(Alias)]
struct Position(Vec2);

#[derive(Mangle)]
enum Path {
    Line(u8, u8),
}

#[derive(Mangle)]
struct Beam {
    from: Position,
    to: Position,
    path: Path,
}

#[system]
fn in_variant(_: &u8) {}

#[system]
fn in_owner(_: &u8, _: &u8, #[owner] _anchor: &Position) {}

#[derive(Schema)]
#[mangle(types(Beam), systems(in_variant, in_owner))]
struct Game;

fn main() {}
