//! `cargo mangle`: creates a game, runs and watches it, and packages it for the browser and the desktop.
//! `docs/shipping.md` is its manual.

mod arguments;
mod assets;
mod compile;
mod desktop;
mod dist;
mod icon;
mod licences;
mod new;
mod platform;
mod project;
mod serve;
mod site;
mod watch;

use std::fmt::Display;
use std::process::ExitCode;

use anyhow::Result;

use crate::arguments::{Run, Task, USAGE};
use crate::project::Project;

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode> {
    match Task::from_env()? {
        Task::Help => print!("{USAGE}"),
        Task::Version => println!("cargo-mangle {}", env!("CARGO_PKG_VERSION")),
        Task::New { folder, engine } => new::create(&folder, engine.as_deref())?,
        Task::Run(game, run @ Run { web: true, .. }) => serve::run(&Project::find(game)?, &run)?,
        Task::Run(game, run) => return compile::run_natively(&Project::find(game)?, &run),
        Task::Watch(game, run) => watch::run(&game, &run)?,
        Task::Dist(game, dist) => dist::write(&Project::find(game)?, &dist)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Reports a step, in line with cargo's own reports.
fn progress(verb: &str, what: impl Display) {
    eprintln!("{verb:>12} {what}");
}
