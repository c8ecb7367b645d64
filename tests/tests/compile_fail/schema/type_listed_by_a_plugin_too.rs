use mangle_core::prelude::*;

#[derive(Mangle)]
struct Ship;

#[derive(Schema)]
#[mangle(types(Ship))]
struct Fleet;

#[derive(Schema)]
#[mangle(types(Ship), plugins(Fleet))]
struct Game;

fn main() {}
