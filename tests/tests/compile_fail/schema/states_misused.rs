use mangle_core::prelude::*;

#[state]
enum Screen {
    Title,
    #[state(pause)]
    Paused,
}

#[system(on_enter = Title)]
fn unqualified() {}

#[system(on_exit = Screen::Title, stage = Render)]
fn staged() {}

#[system(while_paused, stage = FixedUpdate)]
fn stepped() {}

#[system(on_enter = Screen::Title)]
fn greet() {}

#[derive(Schema)]
#[mangle(systems(greet))]
struct Unlisted;

#[derive(Schema)]
#[mangle(extra(States<Screen>))]
struct AsExtraData;

fn main() {}
