use mangle_core::prelude::*;

struct Mood;

#[derive(Mangle)]
struct Cat {
    mood: Mood,
}

#[system]
fn soothe(_: &mut Mood) {}

#[derive(Schema)]
#[mangle(types(Cat), systems(soothe))]
struct Game;

fn main() {}
