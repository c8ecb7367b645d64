//! A top-down shooter. Start reading at `game.rs`, which lists every type and system.

#![expect(unreachable_pub, reason = "in a program, `pub` says as much as `pub(crate)`")]

mod autopilot;
mod boss;
mod checks;
mod combat;
mod director;
#[cfg(all(feature = "editor", not(test)))]
mod editing;
mod enemies;
mod files;
mod game;
mod guns;
mod level;
mod menu;
mod missiles;
mod motion;
mod outposts;
mod pickups;
mod player;
mod prelude;
mod saves;
mod score;
mod session;
mod settings;
#[cfg(test)]
#[path = "../../soak.rs"]
mod soak;
#[cfg(feature = "sound")]
mod sound;
#[cfg(test)]
mod tests;
mod view;
mod waves;

use std::process::ExitCode;

use anyhow::Context as _;
use mangle_core::Scene;

use crate::level::{LEVEL, Level};
use crate::prelude::*;
use crate::saves::SaveFile;

const ABOUT: &str = "\
Arena: outlast every wave. Your gun aims and fires by itself.

  WASD or arrows  fly             Escape or P  pause
  Space           missiles        R            restart
  Shift or X      dash            F3           figures
  F5              save            F9           load

With --headless it plays itself.";

fn main() -> ExitCode {
    let Err(error) = play() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn play() -> anyhow::Result<()> {
    let [mut waves, mut scene, mut save_file, mut load] = [const { None }; 4];
    let mut edits = false;
    let options = CommandLine::new(ABOUT)
        .flag("edit", "Open the level in the editor", &mut edits)
        .path("waves", "FILE", "Read the waves from this RON file", &mut waves)
        .path("scene", "FILE", "Read the level from this scene, and follow edits", &mut scene)
        .path("save-file", "FILE", "Where F5 saves and F9 loads", &mut save_file)
        .path("load", "FILE", "Start from this save", &mut load)
        .parse();
    let waves = match waves {
        Some(path) => Waves::load(&path)?,
        None => Waves::built_in()?,
    };
    let plays_itself = options.headless && !edits;
    let mut registry = Registry::<Arena>::new(Session::new(waves, plays_itself));
    mangle_examples::set_editing(&mut registry, edits);

    // Files in the `assets` folder reload when they are saved. Without it, the program has its own.
    let assets = registry.extra_of::<Assets>().context("the game has no assets")?.clone();
    assets.set_source(Source::default().or(files::built_in()));
    assets.set_blocking(options.headless);
    files::preload(&assets);

    let scene = scene.map_or(Ok(LEVEL), Asset::from_file).context("--scene")?;
    // The app reports a damaged pack, also to a player who has no terminal.
    if assets.check_source().is_ok() {
        check(&scene, &assets, &registry)?;
    }
    registry.add(Level::new(scene));
    if let Some(path) = save_file {
        *registry.extra_of_mut().context("the game has no saves")? = SaveFile(path);
    }
    if let Some(path) = load {
        registry.load(&saves::read(&path)?)?;
    }
    Ok(App::new("Mangle Arena")
        .icon("images/player.png")
        .settings("mangle-arena")
        .options(options)
        .skip_unseen_frames()
        .run(&mut registry)?)
}

/// A bad edit only shows on the screen, but at the start there is no good level to go on with.
fn check(scene: &Asset<Scene>, assets: &Assets, registry: &AnyRegistry) -> anyhow::Result<()> {
    // The store logs the cause.
    let scene = assets.wait(scene).context("the level didn't load")?;
    Ok(registry.check_scene(&scene)?)
}
