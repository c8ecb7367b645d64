use mangle_core::prelude::*;

#[derive(Alias)]
struct TwoFields(u8, u8);

#[derive(Alias)]
enum NotAStruct {
    Only(u8),
}

#[derive(Alias)]
struct Flagged(#[mangle(leaf)] u8);

#[derive(Alias)]
#[mangle(leaf)]
struct FlaggedType(u8);

#[derive(Alias)]
struct Borrowed<'a>(&'a str);

fn main() {}
