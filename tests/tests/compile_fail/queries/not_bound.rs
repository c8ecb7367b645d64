#![allow(unused_variables)]

use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Beam {
    from: Vec2,
    to: Vec2,
}

#[system]
fn no_match(beams: Query<(&Vec2, &Vec2, &Health)>) {}

#[system]
fn ambiguous(ends: Query<&Vec2>) {}

#[system]
fn no_entry(nothing: Query<()>) {}

#[derive(Schema)]
#[mangle(types(Beam), systems(no_match, ambiguous, no_entry))]
struct Game;

fn main() {}
