//! A bee, flowers and wasps.

use mangle_core::prelude::*;
use mangle_render::prelude::*;
use serde::Deserialize;

/// Units a second, under the player's keys.
#[derive(Alias, Deserialize)]
struct Speed(f32);

/// Radians a second.
#[derive(Alias, Deserialize)]
struct Spin(f32);

/// What touching it adds to the score.
#[derive(Alias, Deserialize)]
struct Worth(i32);

#[derive(Mangle, Deserialize)]
struct Bee {
    transform: Transform2d,
    circle: Circle,
    speed: Speed,
}

#[derive(Mangle, Deserialize)]
struct Prize {
    transform: Transform2d,
    circle: Circle,
    worth: Worth,
}

/// Its wasps are *parts*: they go round with it, and systems reach them as they do a row.
#[derive(Mangle, Deserialize)]
struct Nest {
    transform: Transform2d,
    spin: Spin,
    wasps: Vec<Prize>,
}

#[system]
fn steer(transform: &mut Transform2d, speed: &Speed, #[extra] keys: &Keys, delta: Delta) {
    let heading = vec2(keys.axis(Key::Left, Key::Right), keys.axis(Key::Down, Key::Up));
    transform.position += heading.normalize_or_zero() * *speed * delta.seconds();
}

#[system]
fn turn(transform: &mut Transform2d, spin: &Spin, delta: Delta) {
    transform.rotation += *spin * delta.seconds();
}

struct Touch {
    at: Vec2,
    reach: f32,
}

#[derive(Mangle, Default)]
struct Session {
    score: i32,
}

#[system]
fn reach_out(transform: &Transform2d, circle: &Circle, _: &Speed, mut cx: Context<Game>) {
    cx.post(Touch { at: transform.world_position(), reach: circle.radius });
}

#[system]
fn be_touched(
    #[event] touch: &Touch,
    transform: &Transform2d,
    circle: &Circle,
    worth: &Worth,
    #[extra] score: &mut i32,
    mut cx: Context<Game>,
) {
    if transform.world_position().distance(touch.at) < touch.reach + circle.radius {
        *score += *worth;
        cx.detach();
    }
}

#[system(stage = Render)]
fn show_score(#[extra] score: &i32, #[extra] canvas: &mut Canvas) {
    let corner = canvas.screen().point(Anchor::TOP) - vec2(0.0, 40.0);
    canvas.draw_on_screen(Text::formatted(format_args!("Score {score}")).with_size(32.0), corner);
}

#[system(stage = Render)]
fn cheer(prizes: Query<&Worth>, #[extra] score: &i32, #[extra] canvas: &mut Canvas) {
    if *score > 0 && prizes.iter().all(|worth| *worth < 0) {
        canvas.draw_on_screen(Text::new("No flowers left!").with_size(64.0), Vec2::ZERO);
    }
}

#[derive(Mangle)]
struct Level(SceneInstance);

#[system]
fn restart(level: &mut SceneInstance, #[extra] keys: &Keys, #[extra] score: &mut i32) {
    if keys.just_pressed(Key::R) {
        level.restart();
        *score = 0;
    }
}

#[derive(Schema)]
#[mangle(plugins(RenderPlugin), extra(Session), types(Bee, Prize, Nest, Level))]
#[mangle(systems(steer, turn, reach_out, be_touched, restart, show_score, cheer))]
struct Game;

fn main() -> Result<(), mangle_render::Error> {
    let options = CommandLine::new("Arrows fly, and R starts again.").parse();
    let mut game = Registry::<Game>::default();
    game.add(Level(SceneInstance::new("tutorial.ron")));
    App::new("Bees").options(options).run(&mut game)
}

#[cfg(test)]
mod tests;
