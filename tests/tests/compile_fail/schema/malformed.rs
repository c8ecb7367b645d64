use mangle_core::prelude::*;

#[derive(Mangle)]
struct Score;

#[derive(Schema)]
struct Generic<T>(T);

#[derive(Schema)]
#[mangle(system(tick))]
struct Misspelt;

#[derive(Schema)]
#[mangle(extra(Score, Score))]
struct SameExtraTwice;

#[derive(Schema)]
#[mangle(systems(when(playing, tick)))]
struct NoArrow;

fn main() {}
