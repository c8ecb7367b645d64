use mangle_core::prelude::*;

#[derive(Schema)]
struct Other;

#[system]
fn quit(mut cx: Context<Other>) {
    cx.exit();
}

#[derive(Schema)]
#[mangle(systems(quit))]
struct Game;

fn main() {}
