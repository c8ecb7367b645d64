//! A top-down shooter. Start reading at `game.rs`, which lists every type and system.

mod autopilot;
mod boss;
mod combat;
mod dice;
mod director;
mod enemies;
mod game;
mod guns;
mod missiles;
mod motion;
mod pickups;
mod player;
mod score;
mod session;
#[cfg(test)]
mod tests;
mod view;
mod waves;

use std::process::ExitCode;

use mangle_core::prelude::*;
use mangle_render::{App, CommandLine};

use crate::game::Arena;
use crate::session::Session;
use crate::waves::Waves;

const ABOUT: &str = "\
Arena: outlast every wave. Your gun aims and fires by itself.

  WASD or arrows  fly             P       pause
  Space           missiles        R       restart
  Shift or X      dash            Escape  quit

With --headless it plays itself.";

fn main() -> ExitCode {
    let Err(error) = play() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn play() -> anyhow::Result<()> {
    let mut waves = None;
    let options = CommandLine::new(ABOUT)
        .path("waves", "FILE", "Read the waves from this RON file", &mut waves)
        .parse();
    let waves = match waves {
        Some(path) => Waves::load(&path)?,
        None => Waves::built_in()?,
    };

    let mut registry = Registry::<Arena>::new(Session::new(waves, options.seed, options.headless));
    App::new("Mangle Arena").options(options).run(&mut registry)?;
    Ok(())
}
