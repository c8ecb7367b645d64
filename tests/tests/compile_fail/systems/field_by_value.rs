use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[system]
fn report(_: Health) {}

fn main() {}
