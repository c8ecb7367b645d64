#![allow(unused_variables)]

use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[system]
fn with_world(all: Query<&Health>, world: World<Game>) {}

#[system]
fn with_match(it: Match<&Health, Game>, all: Query<&Health>) {}

#[derive(Schema)]
struct Game;

fn main() {}
