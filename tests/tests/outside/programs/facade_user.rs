//! A game that reaches the core only through another crate.

use facade::engine::prelude::*;

#[derive(Alias)]
#[mangle(crate = facade::engine)]
struct Health(i32);

#[derive(Mangle)]
#[mangle(crate = facade::engine)]
struct Knight(Health);

#[derive(Signature)]
#[mangle(crate = facade::engine)]
struct Vitals {
    health: Health,
}

#[system(crate = facade::engine)]
fn heal(health: &mut Health) {
    *health += 1;
}

#[derive(Schema)]
#[mangle(crate = facade::engine, types(Knight), systems(heal))]
struct Game;

fn main() {
    let mut registry = Registry::<Game>::default();
    let knight = registry.add(Knight(Health(1)));
    registry.process(0.1).unwrap();
    assert_eq!(*registry.peek::<Vitals>(knight).unwrap().health, 2);
}
