use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Marker;

#[derive(Mangle)]
struct Ship {
    #[mangle(alias = Health)]
    hull: u8,
}

#[derive(Mangle)]
struct Boat {
    #[mangle(alias = Marker)]
    hull: u8,
}

fn main() {}
