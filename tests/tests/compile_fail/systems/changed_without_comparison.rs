use mangle_core::prelude::*;

#[derive(Mangle, Clone)]
struct Route(u8);

#[derive(Mangle)]
struct Ship {
    route: Route,
}

#[system]
fn plot(#[changed] _route: &Route) {}

#[derive(Schema)]
#[mangle(types(Ship), systems(plot))]
struct Game;

fn main() {}
