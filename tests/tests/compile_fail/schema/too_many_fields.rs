use mangle_core::prelude::*;

#[derive(Mangle)]
struct Four<T>(
    #[mangle(compose)] T,
    #[mangle(compose)] T,
    #[mangle(compose)] T,
    #[mangle(compose)] T,
);

#[derive(Mangle)]
struct Pixel(u8, u8, u8, u8);

#[derive(Mangle)]
struct Tile(#[mangle(compose)] Four<Four<Four<Pixel>>>);

#[derive(Schema)]
#[mangle(types(Tile))]
struct Game;

fn main() {}
