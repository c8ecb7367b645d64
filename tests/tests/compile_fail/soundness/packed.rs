use mangle_core::prelude::*;

#[derive(Mangle)]
#[repr(C, packed)]
struct Header(u8, u32);

#[derive(Alias)]
#[repr(packed)]
struct Packed(u32);

#[derive(Alias)]
#[repr(align(64))]
struct Padded(u32);

fn main() {}
