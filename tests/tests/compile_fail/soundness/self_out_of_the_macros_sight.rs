#![forbid(unsafe_code)]
use mangle_core::prelude::*;
macro_rules! kids { () => { Vec<Self> } }
#[derive(Mangle)]
struct Node<T> {
    value: T,
    kids: kids!(),
}
#[derive(Schema)]
#[mangle(types(Node<usize>))]
struct Game;
fn main() {
    let mut r = Registry::<Game>::default();
    let h = r.add(Node { value: 1usize, kids: vec![Node { value: 16, kids: vec![] }] });
    let view = r.get(h).unwrap();
    println!("{}", std::any::type_name_of_val(view.kids));
    println!("{}", view.kids[0].value);
}
