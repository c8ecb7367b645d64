use mangle_core::prelude::*;

#[system]
fn optional(#[changed] _: Option<&u8>) {}

#[system]
fn no_field(#[changed] _: Delta) {}

fn main() {}
