use mangle_core::prelude::*;

#[mangle(leaf)]
struct Ship;

#[system]
fn launch(mut cx: Context<Game>) {
    cx.append_deferred(Ship);
}

#[mangle(types(Ship))]
#[mangle(systems(launch))]
struct Game;

fn main() {
    Registry::<Game>::default().add(Ship);
}
