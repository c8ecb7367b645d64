use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[system]
fn heal(_: &mut Health) {}

#[derive(Schema)]
#[mangle(systems(heal))]
struct Healing;

fn main() {
    Registry::<Healing>::default();
}
