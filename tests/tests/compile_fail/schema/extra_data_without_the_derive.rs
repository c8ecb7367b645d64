use mangle_core::prelude::*;

struct Session;

#[derive(Schema)]
#[mangle(extra(Session))]
struct Game;

fn main() {}
