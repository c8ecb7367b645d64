use mangle_core::prelude::*;

#[derive(Mangle)]
struct Session {
    lives: u8,
}

fn lives(session: &Session) -> u8 {
    session.lives
}

#[system]
fn tick() {}

#[derive(Schema)]
#[mangle(systems(when(lives => tick)), extra(Session))]
struct Game;

fn main() {}
