use mangle_core::prelude::*;

#[derive(Mangle)]
struct Rock {
    mass: f32,
}

#[derive(Mangle, Default)]
struct Keys {
    held: u8,
}

#[system]
fn steer(_mass: &f32, _keys: &Keys) {}

#[derive(Schema)]
#[mangle(types(Rock), systems(steer), extra(Keys))]
struct Game;

fn main() {}
