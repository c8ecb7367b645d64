use mangle_core::prelude::*;

#[system]
fn twice(_: World<Game>, _: Match<&u8, Game>) {}

#[derive(Schema)]
struct Game;

fn main() {}
