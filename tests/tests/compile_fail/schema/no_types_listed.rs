use mangle_core::prelude::*;

#[derive(Mangle)]
struct Ship;

#[derive(Schema)]
struct Game;

fn main() {
    Registry::<Game>::default().add(Ship);
}
