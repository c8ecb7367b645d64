use mangle_core::prelude::*;

#[derive(Mangle)]
struct Ship;

#[derive(Mangle)]
struct Rock;

#[system]
fn spawn(mut cx: Context<Game>) {
    cx.append_deferred(Rock);
}

#[derive(Schema)]
#[mangle(types(Ship), systems(spawn))]
struct Game;

fn main() {
    let mut registry = Registry::<Game>::default();
    registry.add(Rock);
    registry.extend([Rock]);
}
