use mangle_core::prelude::*;

#[derive(Mangle, Default)]
#[mangle(leaf)]
struct Color(u32);

#[derive(Mangle, Default)]
struct Board {
    turns: u32,
    background: Color,
    is_dirty: bool,
}

#[derive(Schema)]
#[mangle(extra(Board))]
struct Turns;

#[system]
fn earn(#[extra] gold: &mut u32) {
    *gold += 1;
}

#[system]
fn flash(#[extra] tint: &mut Color) {
    tint.0 += 1;
}

fn playing(paused: &bool) -> bool {
    !paused
}

#[system]
fn idle() {}

#[derive(Schema)]
#[mangle(systems(earn, flash, when(playing => idle)), plugins(Turns))]
struct Game;

#[derive(Schema)]
#[mangle(plugin, systems(earn))]
struct Mining;

#[derive(Schema)]
#[mangle(plugins(Turns, Mining))]
struct BetweenPlugins;

fn main() {}
