use mangle_core::prelude::*;

#[derive(Mangle)]
struct Ship;

type Boat = Ship;

#[derive(Schema)]
#[mangle(types(Ship, Boat))]
struct Game;

fn main() {}
