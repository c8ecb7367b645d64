//! The four field flags: what one system sees of a field under each of them.

use mangle_core::prelude::*;

#[derive(Alias)]
struct Name(&'static str);

#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Part {
    name: Name,
    health: Health,
}

#[derive(Mangle)]
struct Ship {
    // The part's fields count as the ship's own: the ship has a `Name` and a `Health`.
    #[mangle(compose)]
    hull: Part,
    // Own is the default: each turret is matched by itself.
    turrets: Vec<Part>,
    // A leaf matches as a `Part`, but no system sees the fields inside it.
    #[mangle(leaf)]
    spare: Part,
}

#[derive(Mangle)]
struct Barrel {
    name: Name,
    // An alias makes this `i32` a `Health`...
    #[mangle(alias = Health)]
    staves: i32,
    // ...and this one stays an `i32`.
    litres: i32,
}

#[system]
fn corrode(name: &Name, health: &mut Health) {
    *health -= 1;
    println!("corrode: {name} is down to {health}");
}

#[system]
fn inspect(spare: &Part) {
    println!("inspect: {} is still at {}", *spare.name, *spare.health);
}

#[system]
fn gauge(name: &Name, litres: &i32) {
    println!("gauge: {name} holds {litres} litres");
}

#[derive(Schema)]
#[mangle(types(Ship, Barrel), systems(corrode, inspect, gauge))]
struct Harbour;

fn main() -> Result<(), mangle_core::Error> {
    let part = |name, health| Part { name: Name(name), health: Health(health) };
    let mut registry = Registry::<Harbour>::default();
    registry.add(Ship {
        hull: part("the hull", 100),
        turrets: vec![part("the fore turret", 20), part("the aft turret", 30)],
        spare: part("the spare turret", 20),
    });
    registry.add(Barrel { name: Name("the barrel"), staves: 12, litres: 200 });

    registry.process(1.0 / 60.0)?;
    println!("\n{}", Registry::<Harbour>::explain());
    Ok(())
}
