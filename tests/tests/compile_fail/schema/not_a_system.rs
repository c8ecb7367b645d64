use mangle_core::prelude::*;

fn tick() {}

struct Ticker;

#[derive(Schema)]
#[mangle(systems(tick, Ticker))]
struct Game;

fn main() {}
