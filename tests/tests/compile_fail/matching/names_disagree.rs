use mangle_core::prelude::*;

#[derive(Mangle)]
struct Ball {
    pos: Vec2,
    vel: Vec2,
}

#[derive(Mangle)]
struct Wall {
    position: Vec2,
    size: Vec2,
}

#[derive(Mangle)]
struct Missile {
    position: Vec2,
    target: Option<Vec2>,
}

#[system]
fn advance(velocity: &Vec2, position: &mut Vec2) {
    *position += *velocity;
}

#[system]
fn drift(position: &mut Vec2, velocity: Option<&Vec2>) {
    *position += velocity.copied().unwrap_or_default();
}

#[system]
fn push(#[event] by: &Vec2, _: &Vec2, velocity: &mut Vec2) {
    *velocity += *by;
}

#[derive(Schema)]
#[mangle(types(Ball), systems(advance, push))]
struct ByOrder;

#[derive(Schema)]
#[mangle(types(Wall), systems(advance, drift))]
struct ByElimination;

#[derive(Schema)]
#[mangle(types(Missile), systems(advance))]
struct WithAStandIn;

fn main() {}
