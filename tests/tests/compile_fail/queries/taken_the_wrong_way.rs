#![allow(unused_variables)]

use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[system]
fn by_reference(all: &mut Query<&mut Health>) {}

#[system]
fn one(player: Single<&Health>) {}

#[system]
fn writes_through_iter(all: Query<&mut Health>) {
    all.iter();
}

fn main() {}
