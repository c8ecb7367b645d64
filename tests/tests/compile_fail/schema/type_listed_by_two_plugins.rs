use mangle_core::prelude::*;

#[derive(Mangle)]
struct Ship;

#[derive(Schema)]
#[mangle(types(Ship))]
struct Fleet;

#[derive(Schema)]
#[mangle(types(Ship))]
struct Harbour;

#[derive(Schema)]
#[mangle(plugins(Fleet, Harbour))]
struct Game;

fn main() {}
