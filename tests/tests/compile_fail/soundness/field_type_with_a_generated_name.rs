#![forbid(unsafe_code)]
use mangle_core::prelude::*;
type __D = [u64; 4];
#[derive(Mangle)]
struct Row<T> {
    a: __D,
    t: T,
}
#[derive(Schema)]
#[mangle(types(Row<u8>))]
struct Game;
fn main() {
    Registry::<Game>::default().add(Row { a: [1; 4], t: 0u8 });
}
