use mangle_core::prelude::*;

#[derive(Mangle)]
struct Settings {
    volume: f32,
}

#[derive(Schema)]
#[mangle(extra(Settings))]
struct Audio;

#[derive(Schema)]
#[mangle(plugins(Audio))]
struct Game;

fn main() {}
