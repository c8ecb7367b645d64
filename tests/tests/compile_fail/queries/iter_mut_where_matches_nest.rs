#![allow(unused_variables)]

use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Node {
    health: Health,
    children: Vec<Node>,
}

#[derive(Mangle)]
enum Tree {
    Branch { sap: u8, twigs: Vec<Tree> },
}

#[system]
fn writes_the_children(mut nodes: Query<&mut Vec<Node>>) {
    nodes.iter_mut().for_each(Vec::clear);
}

#[system]
fn reads_the_children(mut nodes: Query<(&mut Health, &Vec<Node>)>) {
    for _ in &mut nodes {}
}

#[system]
fn passes_it_on(nodes: Query<&mut Vec<Node>>) {
    drop(nodes);
}

#[system]
fn in_a_variant(mut saps: Query<&mut u8>) {
    for _ in &mut saps {}
}

#[derive(Schema)]
#[mangle(types(Node, Tree))]
#[mangle(systems(writes_the_children, reads_the_children, passes_it_on, in_a_variant))]
struct Game;

fn main() {}
