use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

type Everything<'a> = World<'a, Game>;

#[system]
fn heal(health: &mut Health, all: Everything) {
    _ = (health, all);
}

#[derive(Schema)]
struct Game;

fn main() {}
