use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Cloud {
    size: f32,
}

#[system]
fn heal(_: &mut Health) {}

#[derive(Schema)]
#[mangle(systems(heal))]
struct Healing;

#[derive(Schema)]
#[mangle(types(Cloud), plugins(Healing))]
struct Game;

fn main() {}
