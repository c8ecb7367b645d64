use mangle_core::prelude::*;

#[derive(Alias)]
struct Position(Vec2);

#[derive(Mangle)]
struct Beam {
    from: Position,
    to: Position,
}

#[derive(Schema)]
#[mangle(types(Beam))]
struct Game;

fn main() {
    Registry::<Game>::default().iter::<&Position>().count();
}
