use mangle_core::prelude::*;

#[derive(Mangle)]
struct Score(u32);

#[derive(Mangle)]
struct Lives(u8);

#[derive(Schema)]
#[mangle(extra(Score, Lives))]
struct Game;

fn main() {}
