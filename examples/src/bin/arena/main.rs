//! A top-down shooter. Start reading at `game.rs`, which lists every type and system.

#![expect(unreachable_pub, reason = "in a program, `pub` says as much as `pub(crate)`")]

mod autopilot;
mod boss;
mod combat;
mod dice;
mod director;
mod enemies;
mod files;
mod game;
mod guns;
mod menu;
mod missiles;
mod motion;
mod pickups;
mod player;
mod prelude;
mod score;
mod session;
#[cfg(feature = "sound")]
mod sound;
#[cfg(test)]
mod tests;
mod view;
mod waves;

use std::process::ExitCode;

use crate::prelude::*;

const ABOUT: &str = "\
Arena: outlast every wave. Your gun aims and fires by itself.

  WASD or arrows  fly             Escape or P  pause
  Space           missiles        R            restart
  Shift or X      dash            F3           figures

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
    // Files in the `assets` folder reload when they are saved. Without it, the program has its own.
    let files = Source::default().or(files::built_in());
    let app = App::new("Mangle Arena").assets(files).options(options).skip_unseen_frames();
    Ok(app.run(&mut registry)?)
}
