use mangle_core::prelude::*;

#[derive(Mangle)]
struct Sound {
    channel: u8,
}

impl Drop for Sound {
    fn drop(&mut self) {}
}

#[derive(Schema)]
#[mangle(types(Sound))]
struct Game;

fn main() {}
