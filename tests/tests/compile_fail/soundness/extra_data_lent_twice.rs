use mangle_core::prelude::*;

#[derive(Mangle)]
struct Session {
    lives: u8,
}

#[system]
fn whole_and_part(#[extra] session: &Session, #[extra] lives: &mut u8) {
    *lives = session.lives;
}

#[system]
fn same_field(#[extra] a: &mut u8, #[extra] b: &mut u8) {
    *a = *b;
}

#[system]
fn same_whole(#[extra] a: &mut Session, #[extra] b: &Session) {
    a.lives = b.lives;
}

#[derive(Schema)]
#[mangle(systems(whole_and_part, same_field, same_whole), extra(Session))]
struct Game;

fn main() {}
