use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Cloud {
    size: f32,
}

struct Healer;

impl System<Game> for Healer {
    type Signature = &'static mut Health;
    type Event = ();
}

#[derive(Schema)]
#[mangle(types(Cloud), systems(Healer))]
struct Game;

fn main() {}
