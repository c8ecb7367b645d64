use mangle_core::prelude::*;

#[derive(Signature)]
struct Unnamed(u8);

#[derive(Signature)]
#[mangle(leaf)]
struct Flagged {
    #[mangle(write)]
    count: u8,
    #[mangle(mut)]
    row: AnyHandle,
}

fn main() {}
