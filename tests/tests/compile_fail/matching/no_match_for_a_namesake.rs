use mangle_core::prelude::*;

mod ships {
    #[derive(mangle_core::Alias)]
    pub struct Health(i32);
}

mod crew {
    #[derive(mangle_core::Alias)]
    pub struct Health(i32);
}

#[derive(Mangle)]
struct Ship {
    health: ships::Health,
}

#[system]
fn heal(_: &mut crew::Health) {}

#[derive(Schema)]
#[mangle(types(Ship), systems(heal))]
struct Game;

fn main() {}
