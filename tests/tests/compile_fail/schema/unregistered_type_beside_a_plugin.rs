use mangle_core::prelude::*;

#[derive(Mangle)]
struct Spark;

#[derive(Mangle)]
struct Rock;

#[derive(Schema)]
#[mangle(types(Spark))]
struct Sparks;

#[derive(Schema)]
#[mangle(plugins(Sparks))]
struct Game;

fn main() {
    Registry::<Game>::default().add(Rock);
}
