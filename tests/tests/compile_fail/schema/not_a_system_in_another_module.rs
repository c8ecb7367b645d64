use mangle_core::prelude::*;

mod player {
    use mangle_core::prelude::*;

    pub fn walk() {}

    /// Has its module's name, and is no mistake.
    #[system]
    pub fn player() {}
}

mod enemy {
    pub fn chase() {}
}

#[derive(Schema)]
#[mangle(systems(player::walk, player::player, crate::enemy::chase))]
struct Game;

fn main() {}
