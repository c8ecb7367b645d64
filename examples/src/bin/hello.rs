//! The program in the README: a ship that turns.

use mangle_core::prelude::*;
use mangle_render::prelude::*;

#[derive(Mangle)]
struct Ship {
    transform: Transform2d,
    sprite: Sprite,
}

#[system]
fn turn(transform: &mut Transform2d, delta: Delta) {
    transform.rotation += delta.seconds();
}

#[derive(Schema)]
#[mangle(types(Ship), systems(turn), plugins(RenderPlugin))]
struct Game;

fn main() -> Result<(), mangle_render::Error> {
    let mut game = Registry::<Game>::default();
    game.add(Ship { transform: Transform2d::IDENTITY, sprite: Sprite::new("images/player.png") });
    App::new("Hello").options(CommandLine::new("A ship that turns.").parse()).run(&mut game)
}
