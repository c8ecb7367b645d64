#![allow(unused_variables)]

use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[system]
fn share(own: &mut Health, others: Query<&Health>) {}

#[derive(Schema)]
#[mangle(systems(share))]
struct Sharing;

#[derive(Mangle)]
struct Orc {
    health: Health,
}

#[derive(Schema)]
#[mangle(types(Orc), plugins(Sharing))]
struct Game;

fn main() {}
