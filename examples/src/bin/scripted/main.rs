//! Bat and ball. This file only says what things are made of: `assets/scripted` has what they do.

use std::process::ExitCode;

use mangle_core::prelude::*;
use mangle_render::assets::AssetChange;
use mangle_render::prelude::*;
use mangle_script::{
    ConsolePlugin, Script, ScriptCall, ScriptDice, ScriptFailed, ScriptPlugin, Scripts,
};
use serde::{Deserialize, Serialize};

const ABOUT: &str = "\
Scripted: bat and ball, with all its rules in .rhai files. Edit them while it runs.
It plays itself until you move the mouse, or press A, D or an arrow key.";

#[derive(Mangle, Serialize, Deserialize)]
struct Paddle {
    transform: Transform2d,
    rectangle: Rectangle,
    sprite: Sprite,
    script: Script,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Ball {
    transform: Transform2d,
    velocity: Vec2,
    circle: Circle,
    sprite: Sprite,
    script: Script,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Brick {
    transform: Transform2d,
    rectangle: Rectangle,
    script: Script,
}

/// A backdrop, a spark or a gift.
#[derive(Mangle, Serialize, Deserialize)]
struct Picture {
    transform: Transform2d,
    sprite: Sprite,
    script: Option<Script>,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Panel {
    transform: Transform2d,
    rectangle: Rectangle,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Label {
    transform: Transform2d,
    text: Text,
    script: Option<Script>,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Level(SceneInstance);

/// Scripts have it as `extra`.
#[derive(Mangle, Default, Serialize, Deserialize)]
struct Tally {
    score: u32,
    wall: u32,
}

/// Only scripts send and hear this event and the next, so the schema lists them.
#[derive(Serialize, Deserialize)]
struct Struck {
    at: Vec2,
}

#[derive(Serialize, Deserialize)]
struct GiftCaught;

/// The latest mistake in a script, until a file is saved.
#[derive(Mangle)]
#[mangle(transient)]
struct Complaint(Transform2d, Text, OnScreen);

/// It takes no field of its own, so it hears the failures of all rows.
#[system]
fn complain(#[event] failure: &ScriptFailed, mut labels: Query<(&mut Text, &OnScreen)>) {
    labels.each(|(text, _)| text.string = failure.to_string().into());
}

#[system]
fn forgive(#[event] event: &AssetEvent, text: &mut Text, _: &OnScreen) {
    if matches!(event.change(), AssetChange::Reloaded) {
        text.string = "".into();
    }
}

#[system]
fn quit(#[extra] keys: &Keys, mut cx: Context<Game>) {
    if keys.just_pressed(Key::Escape) {
        cx.exit();
    }
}

#[derive(Schema)]
#[mangle(types(Paddle, Ball, Brick, Picture, Panel, Label, Level, Complaint), extra(Tally))]
#[mangle(systems(complain, forgive, quit), events(Struck, GiftCaught))]
#[mangle(plugins(RenderPlugin, ScriptPlugin, ConsolePlugin))]
#[cfg_attr(all(feature = "editor", not(test)), mangle(plugins(mangle_editor::EditorPlugin)))]
struct Game;

/// A colour from round the rainbow, which comes full circle at 1.
fn rainbow(_: &mut ScriptCall, turn: f32) -> Color {
    let wave = |shift: f32| 0.62 + 0.38 * ((turn - shift) * std::f32::consts::TAU).cos();
    Color::rgb(wave(0.0), wave(1.0 / 3.0), wave(2.0 / 3.0))
}

fn game(seed: u64) -> Registry<Game> {
    let mut registry = Registry::<Game>::default();
    let built_in = embed!(
        "assets",
        [
            "arena.ttf",
            "images/glow.png",
            "images/nebula.jpg",
            "images/firepower.png",
            "scripted/ball.rhai",
            "scripted/brick.rhai",
            "scripted/gift.rhai",
            "scripted/level.ron",
            "scripted/paddle.rhai",
            "scripted/referee.rhai",
            "scripted/spark.rhai",
        ]
    );
    let brought = "the plugins bring it";
    registry.extra_of::<Assets>().expect(brought).set_source(Source::default().or(built_in));
    registry.extra_of_mut::<Scripts>().expect(brought).register("rainbow", rainbow);
    *registry.extra_of_mut().expect(brought) = ScriptDice::new(seed);

    registry.add(Level(SceneInstance::new("scripted/level.ron")));
    let text = Text::new("").with_color(Color::hex(0xff8080)).with_anchor(Anchor::BOTTOM_LEFT);
    registry.add(Complaint(Transform2d::at(vec2(8.0, 4.0)), text, OnScreen(Anchor::BOTTOM_LEFT)));
    registry
}

fn main() -> ExitCode {
    let mut edits = false;
    let flags = CommandLine::new(ABOUT).flag("edit", "Open the level in the editor", &mut edits);
    let options = flags.console().parse();
    let mut registry = game(options.seed);
    mangle_examples::set_editing(&mut registry, edits);
    if let Err(error) = App::new("Mangle Scripted").options(options).run(&mut registry) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    let Tally { score, wall } = registry.extra();
    eprintln!("Wall {wall}, score {score}");
    ExitCode::SUCCESS
}

#[cfg(test)]
mod tests;
