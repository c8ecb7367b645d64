use mangle_core::prelude::*;

struct Audio;

#[derive(Schema)]
#[mangle(plugins(Audio))]
struct Game;

fn main() {}
