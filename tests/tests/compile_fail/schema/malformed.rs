use mangle_core::prelude::*;

#[derive(Mangle)]
struct Score;

#[derive(Mangle)]
struct Lives;

#[derive(Schema)]
struct Generic<T>(T);

#[derive(Schema)]
#[mangle(system(tick))]
struct Misspelt;

#[derive(Schema)]
#[mangle(extra(Score, Lives))]
struct TwoExtras;

#[derive(Schema)]
#[mangle(systems(when(playing, tick)))]
struct NoArrow;

fn main() {}
