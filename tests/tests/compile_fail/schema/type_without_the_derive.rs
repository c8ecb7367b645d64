use mangle_core::prelude::*;

struct Ship;

#[derive(Schema)]
#[mangle(types(Ship))]
struct Game;

fn main() {}
