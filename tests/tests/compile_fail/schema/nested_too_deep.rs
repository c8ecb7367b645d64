use mangle_core::prelude::*;

#[derive(Mangle)]
struct Shell<T>(T);

type Four<T> = Shell<Shell<Shell<Shell<T>>>>;

#[derive(Mangle)]
struct Oyster(Four<Four<Four<u8>>>);

#[derive(Schema)]
#[mangle(types(Oyster))]
struct Game;

fn main() {}
