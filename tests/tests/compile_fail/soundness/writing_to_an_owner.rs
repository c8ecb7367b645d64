use mangle_core::prelude::*;

#[system]
fn mutiny(#[owner] _: &mut u8) {}

fn main() {}
