use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Turret {
    health: Health,
}

#[derive(Mangle)]
struct Ship {
    turret: Turret,
}

#[system]
fn needs_two(_: &Health, _: &Health) {}

#[system]
fn needs_a_row(_: &Health, _: Root) {}

#[system]
fn needs_an_owner(_: &Turret, #[owner] _: &Health) {}

#[derive(Schema)]
#[mangle(types(Ship), systems(needs_two, needs_a_row, needs_an_owner))]
struct Game;

fn main() {}
