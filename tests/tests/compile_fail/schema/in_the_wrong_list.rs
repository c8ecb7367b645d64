use mangle_core::prelude::*;

#[derive(Mangle)]
struct Ship;

impl Ship {
    fn fly(&self) {}
}

#[system]
fn tick() {}

#[derive(Schema)]
struct Audio;

#[derive(Schema)]
#[mangle(types(tick), plugins(tick), systems(Ship::fly, Audio))]
struct Game;

fn main() {}
