use mangle_core::prelude::*;

#[system(parallel)]
fn age(_: &mut f32) {}

fn main() {}
