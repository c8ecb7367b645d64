use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[system]
fn drain(mut it: Match<&mut Health, Game>) {
    let own = it.fields().unwrap();
    it.each::<&mut Health>(|other| *own += *other);
}

#[system]
fn nest(mut world: World<Game>) {
    for _ in world.iter::<&Health>() {
        world.emit(()).unwrap();
    }
}

#[derive(Schema)]
struct Game;

fn main() {}
