use mangle_core::prelude::*;

#[derive(Mangle)]
struct Turret {
    heat: f32,
}

#[derive(Mangle)]
struct Ship {
    heat: f32,
    turrets: Vec<Turret>,
}

#[system]
fn glow(#[changed] _heat: &f32) {}

#[derive(Schema)]
#[mangle(types(Ship), systems(glow))]
struct Game;

fn main() {}
