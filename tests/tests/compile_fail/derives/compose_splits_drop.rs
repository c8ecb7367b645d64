use mangle_core::prelude::*;

#[derive(Mangle)]
struct Sound {
    channel: u8,
}

impl Drop for Sound {
    fn drop(&mut self) {}
}

#[derive(Mangle)]
struct Siren {
    #[mangle(compose)]
    sound: Sound,
}

fn main() {}
