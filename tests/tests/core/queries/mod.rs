//! The `Query` parameter.

mod methods;
mod neighbours;
mod parts;
mod random;

use crate::support::*;

#[derive(Mangle, Clone)]
struct Friendly;

#[derive(Mangle, Clone)]
struct Hostile;

#[derive(Mangle, Clone)]
struct Knight {
    id: Id,
    health: Health,
    friendly: Friendly,
}

#[derive(Mangle, Clone)]
struct Orc {
    id: Id,
    health: Health,
    hostile: Hostile,
}

fn knight(id: u32, health: i32) -> Knight {
    Knight { id: Id(id), health: Health(health), friendly: Friendly }
}

fn orc(id: u32, health: i32) -> Orc {
    Orc { id: Id(id), health: Health(health), hostile: Hostile }
}
