use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Frozen;

#[derive(Mangle)]
struct Statue {
    health: Health,
    frozen: Frozen,
}

#[system]
fn heal(_: &mut Health, _: Without<Frozen>) {}

#[derive(Schema)]
#[mangle(types(Statue), systems(heal))]
struct Game;

fn main() {}
