use mangle_core::prelude::*;

#[derive(Mangle)]
struct Rock;

#[derive(Schema)]
struct Game;

fn main() {
    Registry::<Game>::default().len::<Rock>();
}
