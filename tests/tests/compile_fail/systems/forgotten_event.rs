use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Knight(Health);

struct Hit(i32);

#[system]
fn suffer(health: &mut Health, hit: &Hit) {
    *health -= hit.0;
}

#[derive(Schema)]
#[mangle(types(Knight), systems(suffer))]
struct Game;

fn main() {}
