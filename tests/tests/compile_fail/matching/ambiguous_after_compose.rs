use mangle_core::prelude::*;

#[derive(Alias)]
struct Position(Vec2);

#[derive(Mangle)]
struct Body {
    position: Position,
}

#[derive(Mangle)]
struct Tether {
    #[mangle(compose)]
    head: Body,
    #[mangle(compose)]
    tail: Body,
}

#[system]
fn shift(position: &mut Position) {
    position.x += 1.0;
}

#[derive(Schema)]
#[mangle(types(Tether), systems(shift))]
struct Game;

fn main() {}
