//! A hero, coins and a lift, in a level from Tiled.

use mangle_core::prelude::*;
use mangle_physics::prelude::*;
use mangle_render::prelude::*;

#[data]
struct Level(Transform2d, Tilemap, Body2d);

#[data]
struct Hero {
    transform: Transform2d,
    sprite: Sprite,
    animation: Animation,
    collider: Collider2d,
    character: Character2d,
    followed: Followed,
}

#[data]
struct Coin {
    transform: Transform2d,
    sprite: Sprite,
    animation: Animation,
    collider: Collider2d,
    worth: Worth,
}

#[data(alias)]
struct Worth(u32);

#[data]
struct Lift {
    transform: Transform2d,
    sprite: Sprite,
    body: Body2d,
    collider: Collider2d,
    tween: Tween<Position2d>,
}

#[derive(Action)]
enum Act {
    #[bind(ARROWS, WASD, LeftStick, TouchStick)]
    Move,
    #[bind(Key::Space, GamepadButton::South, TouchButton)]
    Jump,
}

#[system(stage = FixedUpdate)]
fn steer(character: &mut Character2d, #[extra] actions: &Actions) {
    let push = actions.vector(Act::Move);
    character.velocity.x = 110.0 * push.x;
    if actions.just_pressed(Act::Jump) {
        character.jump(330.0);
    }
    if !actions.is_held(Act::Jump) {
        character.cut_jump();
    }
    if push.y < -0.5 {
        character.drop_through();
    }
}

#[system]
fn pose(character: &Character2d, sprite: &mut Sprite, animation: &mut Animation) {
    let speed = character.velocity.x;
    let on_foot = if speed == 0.0 { "idle" } else { "run" };
    animation.play(if character.is_grounded() { on_foot } else { "jump" }, LoopMode::Loop);
    if speed != 0.0 {
        sprite.flip_x = speed < 0.0;
    }
}

#[data]
#[derive(Default)]
struct Purse(u32);

#[system]
fn collect(
    #[event] _: &Collision2d,
    worth: &Worth,
    #[extra] coins: &mut u32,
    mut cx: Context<Game>,
) {
    *coins += *worth;
    cx.detach();
}

#[system(stage = Render)]
fn show_coins(#[extra] coins: &u32, #[extra] canvas: &mut Canvas) {
    let text = Text::new(format!("Coins: {coins}")).with_font("platformer/font.grid");
    canvas.draw_on_screen(text.with_size(10.0), vec2(0.0, 78.0));
}

#[data]
struct Eye(Transform2d, Camera2d, Follow2d);

#[system]
fn frame(#[event] loaded: &MapLoaded, mut eyes: Query<&mut Follow2d>) {
    eyes.each(|follow| follow.bounds = loaded.map.area());
}

#[derive(Schema)]
#[mangle(plugins(ActionsPlugin<Act>, Physics2dPlugin), extra(Purse))]
#[mangle(types(Level, Hero, Coin, Lift, Eye), systems(steer, pose, collect, show_coins, frame))]
struct Game;

fn new_game() -> Registry<Game> {
    let mut game = Registry::default();
    let map = Tilemap::from_asset("platformer/first.tmx").with_spawning();
    game.add(Level(Transform2d::IDENTITY, map, Body2d::fixed()));
    game.add(Eye(Transform2d::IDENTITY, Camera2d::default(), Follow2d::default()));
    game
}

fn main() -> Result<(), mangle_render::Error> {
    let options = CommandLine::new("Arrows run, and Space jumps.").parse();
    let app = App::new("Hopper").size(320, 180).scaling(Scaling::PixelArt);
    app.options(options).run(&mut new_game())
}

#[cfg(test)]
mod tests;
