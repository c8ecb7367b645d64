use mangle_core::prelude::*;

#[derive(Mangle)]
enum Mode {
    Fast(u8),
}

#[derive(Mangle)]
#[mangle(leaf)]
struct Sealed(u8);

#[derive(Mangle)]
struct OfEnum(#[mangle(compose)] Mode);

#[derive(Mangle)]
struct OfLeaf(#[mangle(compose)] Sealed);

fn main() {}
