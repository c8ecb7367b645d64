use mangle_core::prelude::*;

#[derive(Alias)]
struct Id(u32);

#[derive(Mangle)]
struct Ticket {
    id: Id,
    owner: Id,
}

#[system]
fn hand_over(from: &Id, to: &mut Id) {
    *to = *from;
}

#[derive(Schema)]
#[mangle(systems(hand_over))]
struct Plugin;

#[derive(Signature)]
struct Sale {
    id: Id,
    buyer: Id,
}

#[system]
fn sell(_: Match<Sale, Game>) {}

#[derive(Schema)]
#[mangle(types(Ticket), systems(sell), plugins(Plugin))]
struct Game;

fn main() {}
