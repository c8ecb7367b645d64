use mangle_core::prelude::*;

struct Mood;

#[derive(Mangle)]
struct Cat {
    mood: Mood,
}

#[derive(Schema)]
#[mangle(types(Cat))]
struct Game;

fn main() {
    Registry::<Game>::default().each::<&Mood>(|_| ());
}
