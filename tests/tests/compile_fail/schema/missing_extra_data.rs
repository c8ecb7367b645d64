use mangle_core::prelude::*;

#[derive(Alias)]
struct Score(u32);

#[derive(Alias)]
struct Paused(bool);

#[system]
fn reward(#[extra] _: &mut Score) {}

#[system]
fn tick() {}

fn playing(paused: &Paused) -> bool {
    !paused.0
}

#[derive(Schema)]
#[mangle(systems(reward, when(playing => tick)))]
struct Game;

fn main() {}
