#![forbid(unsafe_code)]
use mangle_core::prelude::*;
#[derive(Alias)]
struct Items(Vec<u64>);
#[derive(Mangle)]
struct Bag {
    items: Items,
}
#[derive(Schema)]
#[mangle(types(Bag))]
struct Game;
type Root = &'static mut Items;
#[derive(Signature)]
struct Sig {
    items: Root,
}
fn main() {
    let mut r = Registry::<Game>::default();
    let h = r.add(Bag { items: Items(vec![7; 4]) });
    let first = &r.peek::<&Items>(h).unwrap()[0];
    *r.peek::<Sig>(h).unwrap().items = Vec::new();
    println!("after free: {first}");
}
