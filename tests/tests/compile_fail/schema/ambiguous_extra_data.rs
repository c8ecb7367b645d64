use mangle_core::prelude::*;

#[derive(Mangle)]
struct Session {
    kills: u32,
    deaths: u32,
}

#[system]
fn reward(#[extra] count: &mut u32) {
    *count += 1;
}

#[derive(Schema)]
#[mangle(systems(reward), extra(Session))]
struct Game;

fn main() {}
