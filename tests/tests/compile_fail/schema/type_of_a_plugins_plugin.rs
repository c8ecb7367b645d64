use mangle_core::prelude::*;

#[derive(Mangle)]
struct Spark;

#[derive(Schema)]
#[mangle(types(Spark))]
struct Sparks;

#[derive(Schema)]
#[mangle(plugins(Sparks))]
struct Effects;

#[derive(Schema)]
#[mangle(plugins(Effects))]
struct Game;

fn main() {
    Registry::<Game>::default().add(Spark);
}
