use mangle_core::prelude::*;

type Counter<'a> = &'a mut u32;

#[system]
fn count(counter: Counter, world: World<Game>) {
    _ = (counter, world);
}

#[derive(Schema)]
struct Game;

fn main() {}
