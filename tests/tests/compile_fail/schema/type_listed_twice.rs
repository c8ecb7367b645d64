use mangle_core::prelude::*;

#[derive(Mangle)]
struct Ship;

#[derive(Schema)]
#[mangle(types(Ship, Ship))]
struct Game;

fn main() {}
