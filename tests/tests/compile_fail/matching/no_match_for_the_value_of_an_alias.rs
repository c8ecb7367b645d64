use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Ship {
    #[mangle(alias = Health)]
    hull: i32,
}

#[system]
fn repair(_hull: &mut i32) {}

#[derive(Schema)]
#[mangle(types(Ship), systems(repair))]
struct Game;

fn main() {}
