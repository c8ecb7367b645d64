//! Collect coins, with the arrow keys, a gamepad, the mouse or a finger.
//!
//! Under `cargo mangle watch` the game carries on while you edit. That is what serde's traits are for.

use std::path::PathBuf;

use mangle_core::prelude::*;
use mangle_core::{file, log};
use mangle_render::prelude::*;
use serde::{Deserialize, Serialize};

const TITLE: &str = "New Game";
const PICTURE: Asset<Image> = Asset::new("player.png");

/// In screen units a second.
#[derive(Alias, Serialize, Deserialize)]
struct Speed(f32);

/// Marks what the player can collect, and gives its value.
#[derive(Alias, Serialize, Deserialize)]
struct Worth(u32);

#[derive(Mangle, Serialize, Deserialize)]
struct Player {
    transform: Transform2d,
    sprite: Sprite,
    speed: Speed,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Coin {
    transform: Transform2d,
    look: Circle,
    worth: Worth,
}

/// Data that belongs to the whole game.
#[derive(Mangle, Serialize, Deserialize)]
#[mangle(leaf)]
struct Score {
    points: u32,
    best: u32,
    best_file: PathBuf,
    /// The state of the random numbers.
    seed: u64,
}

/// An event: the player is here.
struct Reach(Vec2);

/// Runs for everything that has a transform and a speed.
#[system]
fn steer(
    transform: &mut Transform2d,
    speed: &Speed,
    #[extra] keys: &Keys,
    #[extra] mouse: &Mouse,
    #[extra] gamepads: &Gamepads,
    delta: Delta,
    mut cx: Context<Game>,
) {
    let mut direction = vec2(keys.axis(Key::Left, Key::Right), keys.axis(Key::Down, Key::Up));
    direction += gamepads.first().map_or(Vec2::ZERO, Gamepad::left_stick);
    if mouse.is_held(MouseButton::Left) {
        direction += (mouse.world_position() - transform.position) / 50.0;
    }
    let step = direction.clamp_length_max(1.0) * *speed * delta.seconds();
    transform.position = (transform.position + step).clamp(-FIELD, FIELD);
    cx.post(Reach(transform.position));
}

/// Half the size of the area that the player and the coins stay in.
const FIELD: Vec2 = vec2(570.0, 290.0);

#[system]
fn collect(
    #[event] reach: &Reach,
    transform: &mut Transform2d,
    worth: &Worth,
    #[extra] score: &mut Score,
) {
    if transform.position.distance(reach.0) > 80.0 {
        return;
    }
    let mut dice = fastrand::Rng::with_seed(score.seed);
    transform.position = (vec2(dice.f32(), dice.f32()) * 2.0 - 1.0) * FIELD;
    score.seed = dice.get_seed();
    score.points += *worth;
    if score.points > score.best {
        score.best = score.points;
        if let Err(error) = file::replace(&score.best_file, score.best.to_string().as_bytes()) {
            log::warn!("can't keep the best score: {error}");
        }
    }
}

#[system(stage = Render)]
fn show_score(#[extra] score: &Score, #[extra] canvas: &mut Canvas) {
    let text = Text::new(format!("Coins {}    Best {}", score.points, score.best)).with_size(36.0);
    canvas.draw(&text, vec2(0.0, 325.0));
}

#[derive(Schema)]
#[mangle(types(Player, Coin), extra(Score), plugins(RenderPlugin))]
#[mangle(systems(steer, collect, show_score))]
struct Game;

fn new_game(seed: u64, best_file: PathBuf) -> Registry<Game> {
    let stored = file::read(&best_file).unwrap_or_default();
    let best = String::from_utf8_lossy(&stored).trim().parse().unwrap_or(0);
    let mut game = Registry::<Game>::new(Score { points: 0, best, best_file, seed });
    let (sprite, look) = (Sprite::new(PICTURE), Circle::new(20.0, Color::hex(0xffc933)));
    game.add(Player { transform: Transform2d::IDENTITY, sprite, speed: Speed(500.0) });
    game.add(Coin { transform: Transform2d::at(vec2(300.0, 0.0)), look, worth: Worth(1) });
    game
}

fn main() -> Result<(), mangle_render::Error> {
    let options = CommandLine::new(TITLE).parse();
    let mut game = new_game(options.seed, file::user_folder("new-game").join("best.txt"));
    App::new(TITLE).icon(PICTURE).options(options).run(&mut game)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A test needs no window: it presses keys and processes frames by hand.
    #[test]
    fn walking_right_collects_a_coin_and_keeps_the_best_score() {
        let best_file = std::env::temp_dir().join(format!("new-game-{}.txt", std::process::id()));
        let mut game = new_game(0, best_file.clone());
        game.extra_of_mut::<Keys>().unwrap().press(Key::Right);
        for _ in 0..30 {
            game.process(1.0 / 60.0).unwrap();
        }
        assert_eq!(game.extra().points, 1);
        assert_eq!(new_game(0, best_file.clone()).extra().best, 1);
        file::remove(best_file).unwrap();
    }
}
