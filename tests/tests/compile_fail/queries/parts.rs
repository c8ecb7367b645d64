#![allow(unused_variables)]

use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Wheel {
    health: Health,
}

#[derive(Mangle)]
struct Lamp {
    lit: bool,
    watts: u16,
}

#[derive(Mangle)]
enum Cargo {
    Wool { bales: u8, dye: char },
}

#[derive(Mangle)]
struct Cart {
    speed: f32,
    wheels: Vec<Wheel>,
    lamp: Option<Lamp>,
    cargo: Cargo,
}

#[system]
fn owner_writes(wheels: &mut Vec<Wheel>, healths: Query<&Health>) {}

#[system]
fn owner_reads(wheels: &Vec<Wheel>, healths: Query<&mut Health>) {}

#[system]
fn part_reads(health: &Health, carts: Query<&mut Vec<Wheel>>) {}

#[system]
fn part_binds_nothing(_: Part, carts: Query<&mut Vec<Wheel>>) {}

#[system]
fn owners_field(_: &Health, #[owner] speed: &f32, speeds: Query<&mut f32>) {}

#[system]
fn inside_a_filter(lit: &mut bool, dark: Query<(&f32, Without<Lamp>)>) {}

#[system]
fn tag_of_an_option(lit: &mut bool, watts: Query<&u16>) {}

#[system]
fn tag_of_an_enum(dye: &mut char, bales: Query<&u8>) {}

#[derive(Schema)]
#[mangle(types(Cart))]
#[mangle(systems(owner_writes, owner_reads, part_reads, part_binds_nothing, owners_field))]
#[mangle(systems(inside_a_filter, tag_of_an_option, tag_of_an_enum))]
struct Game;

fn main() {}
