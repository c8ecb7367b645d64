use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[derive(Schema)]
struct Game;

fn main() {
    let mut registry = Registry::<Game>::default();
    registry.each::<Health>(|_| ());
    registry.each::<(&Health, Delta)>(|_| ());
}
