use mangle_core::prelude::*;

#[derive(Alias)]
struct Position(Vec2);

#[derive(Mangle)]
struct Beam {
    from: Position,
    to: Position,
}

#[system]
fn shift(at: &mut Position) {
    at.x += 1.0;
}

#[derive(Schema)]
#[mangle(types(Beam), systems(shift))]
struct Game;

fn main() {}
