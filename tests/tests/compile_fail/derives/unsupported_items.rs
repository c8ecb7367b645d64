use mangle_core::prelude::*;

#[derive(Mangle)]
struct Borrowed<'a>(&'a str);

#[derive(Mangle)]
union Bits {
    whole: u32,
}

fn main() {}
