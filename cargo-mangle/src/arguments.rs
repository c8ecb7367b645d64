//! Parses the command line.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;

use crate::platform::Platform;

pub(crate) const USAGE: &str = "\
Creates, runs and packages a Mangle game.

Usage: cargo mangle new DIR [--engine PATH_OR_GIT_URL]
       cargo mangle run [--web] [--release] [--port N] [-- GAME_FLAGS]
       cargo mangle watch [--web] [--release] [--port N] [--resume SAVE] [-- GAME_FLAGS]
       cargo mangle dist web|linux|windows|macos [--target TRIPLE] [--out DIR]

  new    Makes a small game that runs, with a test.
  run    Builds the game and plays it. With --web, serves it to this machine's browsers.
  watch  As `run`, but rebuilds when the source changes, and carries on with the same game.
  dist   Writes dist/PLATFORM/, and a zip of it to upload.

`run`, `watch` and `dist` also take cargo's --manifest-path, --package, --bin, --features and
--no-default-features.
";

pub(crate) enum Task {
    Help,
    Version,
    New { folder: PathBuf, engine: Option<String> },
    Run(Selection, Run),
    Watch(Selection, Run),
    Dist(Selection, Dist),
}

/// Which program to build, and with which features.
#[derive(Clone, Default)]
pub(crate) struct Selection {
    pub(crate) manifest: Option<PathBuf>,
    pub(crate) package: Option<String>,
    pub(crate) bin: Option<String>,
    /// Flags to pass on to cargo.
    pub(crate) features: Vec<OsString>,
}

#[derive(Default)]
pub(crate) struct Run {
    pub(crate) web: bool,
    pub(crate) release: bool,
    pub(crate) port: Option<u16>,
    /// The save that `watch` starts from.
    pub(crate) resume: Option<PathBuf>,
    pub(crate) game_flags: Vec<OsString>,
}

pub(crate) struct Dist {
    pub(crate) platform: Platform,
    pub(crate) target: Option<String>,
    pub(crate) out: Option<PathBuf>,
}

impl Task {
    pub(crate) fn from_env() -> Result<Self> {
        let mut words = std::env::args_os().skip(1).peekable();
        // Cargo passes the subcommand's name.
        words.next_if_eq("mangle");
        let own: Vec<_> = words.by_ref().take_while(|word| word != "--").collect();
        Self::parse(lexopt::Parser::from_args(own), words.collect())
            .map_err(|error| anyhow::anyhow!("{error:#}\nRun `cargo mangle --help` for the usage."))
    }

    fn parse(mut parser: lexopt::Parser, game_flags: Vec<OsString>) -> Result<Self> {
        let command = match parser.next()? {
            None | Some(Short('h') | Long("help")) => return Ok(Self::Help),
            Some(Short('V') | Long("version")) => return Ok(Self::Version),
            Some(Value(command)) => command.string()?,
            Some(other) => bail!(other.unexpected()),
        };
        let command = command.as_str();
        if !matches!(command, "new" | "run" | "watch" | "dist") {
            bail!("there is no command `{command}`; the commands are new, run, watch and dist");
        }
        let (mut game, mut run) = (Selection::default(), Run { game_flags, ..Run::default() });
        let (mut operand, mut engine, mut target, mut out) = (None, None, None, None);
        while let Some(argument) = parser.next()? {
            match (command, argument) {
                (_, Short('h') | Long("help")) => return Ok(Self::Help),
                ("new" | "dist", Value(value)) if operand.is_none() => operand = Some(value),
                ("new", Long("engine")) => engine = Some(parser.value()?.string()?),
                ("new", other) => bail!(other.unexpected()),
                ("run" | "watch", Long("web")) => run.web = true,
                ("run" | "watch", Short('r') | Long("release")) => run.release = true,
                ("run" | "watch", Long("port")) => run.port = Some(parser.value()?.parse()?),
                ("watch", Long("resume")) => run.resume = Some(parser.value()?.into()),
                ("dist", Long("target")) => target = Some(parser.value()?.string()?),
                ("dist", Long("out")) => out = Some(parser.value()?.into()),
                (_, Long("manifest-path")) => game.manifest = Some(parser.value()?.into()),
                (_, Short('p') | Long("package")) => game.package = Some(parser.value()?.string()?),
                (_, Long("bin")) => game.bin = Some(parser.value()?.string()?),
                (_, Short('F') | Long("features")) => {
                    game.features.extend(["--features".into(), parser.value()?]);
                }
                (_, Long("no-default-features")) => {
                    game.features.push("--no-default-features".into())
                }
                (_, other) => bail!(other.unexpected()),
            }
        }
        if !matches!(command, "run" | "watch") && !run.game_flags.is_empty() {
            bail!("only `run` and `watch` take flags for the game");
        }
        ensure!(run.web || run.port.is_none(), "--port needs --web");
        Ok(match command {
            "new" => Self::New { folder: operand.context("`new` needs a folder")?.into(), engine },
            "run" => Self::Run(game, run),
            "watch" => Self::Watch(game, run),
            _ => {
                let name = operand.context("`dist` needs one of web, linux, windows and macos")?;
                Self::Dist(game, Dist { platform: name.string()?.parse()?, target, out })
            }
        })
    }
}
