use mangle_core::prelude::*;

#[derive(Alias)]
struct Position(Vec2);

#[derive(Alias)]
struct Velocity(Vec2);

#[derive(Mangle)]
struct Cloud {
    size: f32,
}

#[derive(Mangle)]
struct Wall {
    position: Position,
}

#[system]
fn integrate(position: &mut Position, velocity: &Velocity) {
    *position += *velocity;
}

#[derive(Schema)]
#[mangle(types(Cloud, Wall), systems(integrate))]
struct Game;

fn main() {}
