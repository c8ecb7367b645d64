use std::fmt::Debug;

use mangle_core::Provided;
use mangle_core::prelude::*;

type Counter<'a> = &'a mut u32;

#[system]
fn write_by_alias(_: Counter, _: Provided<dyn Debug>) {}

#[system]
fn write_optional(_: Option<&mut u32>, _: Provided<dyn Debug>) {}

#[system]
fn lend(_: Match<&u32, Game>, _: Provided<dyn Debug>) {}

#[derive(Mangle)]
struct Row(u32);

#[derive(Schema)]
#[mangle(types(Row), systems(write_by_alias, write_optional, lend))]
struct Game;

fn main() {}
