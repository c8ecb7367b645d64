use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[system]
fn field(health: &mut Health, world: World<Game>) {
    _ = (health, world);
}

#[system]
fn extra(#[extra] health: &Health, it: Match<&Health, Game>) {
    _ = (health, it);
}

#[system]
fn owner(#[owner] health: Option<&Health>, world: World<Game>) {
    _ = (health, world);
}

#[derive(Schema)]
struct Game;

fn main() {}
