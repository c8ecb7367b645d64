//! The flags that every graphical program takes, and room for its own.

use std::ffi::OsString;
use std::fmt::{Display, Write as _};
use std::hash::{BuildHasher, RandomState};
use std::io::Write as _;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process;
use std::str::FromStr;

use lexopt::{Arg, ValueExt};
use mangle_core::prelude::UVec2;

use super::options::Options;
use crate::base::image::Image;

/// Reads [`Options`] from `--fullscreen`, `--size WxH`, `--headless`, `--frames N`,
/// `--screenshot FILE.png`, `--overlay` and `--seed N`, and answers `--help`.
///
/// Without `--seed`, a headless run gets seed 0 and a window gets a new one each time.
///
/// ```
/// use mangle_render::CommandLine;
///
/// let (mut map, mut lives) = (None, None::<u8>);
/// let options = CommandLine::new("A maze game.")
///     .path("map", "FILE", "Load this maze", &mut map)
///     .value("lives", "N", "Start with N lives", &mut lives)
///     .parse();
/// // This program was given no arguments.
/// assert_eq!((options.headless, map, lives), (false, None, None));
/// ```
#[must_use]
pub struct CommandLine<'a> {
    about: &'a str,
    own_flags: Vec<OwnFlag<'a>>,
    has_console: bool,
}

struct OwnFlag<'a> {
    name: &'a str,
    value_name: &'a str,
    help: &'a str,
    store: Box<Store<'a>>,
}

type Store<'a> = dyn FnMut(&mut lexopt::Parser) -> Result<(), lexopt::Error> + 'a;

enum Request {
    Run(Options),
    Help,
}

impl<'a> CommandLine<'a> {
    /// Starts with the standard flags. `about` is the first paragraph of the help.
    pub fn new(about: &'a str) -> Self {
        Self { about, own_flags: Vec::new(), has_console: false }
    }

    /// Adds `--name`, which takes no value and sets `target`.
    pub fn flag(mut self, name: &'a str, help: &'a str, target: &'a mut bool) -> Self {
        let store = Box::new(move |_: &mut lexopt::Parser| {
            *target = true;
            Ok(())
        });
        self.own_flags.push(OwnFlag { name, value_name: "", help, store });
        self
    }

    /// Adds `--name VALUE`, parsed into `target`.
    pub fn value<T>(
        mut self,
        name: &'a str,
        value_name: &'a str,
        help: &'a str,
        target: &'a mut Option<T>,
    ) -> Self
    where
        T: FromStr<Err: Display>,
    {
        let store = Box::new(move |parser: &mut lexopt::Parser| {
            parse_value(name, parser.value()?).map(|it| *target = Some(it))
        });
        self.own_flags.push(OwnFlag { name, value_name, help, store });
        self
    }

    /// Adds `--name PATH`. Unlike a [`value`](Self::value), a path need not be Unicode.
    pub fn path(
        mut self,
        name: &'a str,
        value_name: &'a str,
        help: &'a str,
        target: &'a mut Option<PathBuf>,
    ) -> Self {
        let store = Box::new(move |parser: &mut lexopt::Parser| {
            parser.value().map(|it| *target = Some(it.into()))
        });
        self.own_flags.push(OwnFlag { name, value_name, help, store });
        self
    }

    /// Adds `--console`, for a game whose schema lists the `ConsolePlugin` of `mangle-script`. It
    /// sets [`Options::console`].
    pub fn console(self) -> Self {
        Self { has_console: true, ..self }
    }

    /// Reads the program's arguments.
    ///
    /// This ends the process after `--help` (status 0), and after printing what is wrong with a
    /// bad argument (status 2).
    pub fn parse(mut self) -> Options {
        let mut parser = lexopt::Parser::from_env();
        match self.read(&mut parser) {
            Ok(Request::Run(options)) => options,
            Ok(Request::Help) => {
                let program = parser.bin_name().and_then(|path| Path::new(path).file_name());
                let help = self.help(&program.unwrap_or_default().to_string_lossy());
                // A reader that closed the pipe has seen all it wants.
                let _ = std::io::stdout().write_all(help.as_bytes());
                process::exit(0);
            }
            Err(error) => {
                eprintln!("error: {error}\nRun with --help to list the flags.");
                process::exit(2);
            }
        }
    }

    fn read(&mut self, parser: &mut lexopt::Parser) -> Result<Request, lexopt::Error> {
        let mut options = Options::default();
        let mut seed = None;
        while let Some(arg) = parser.next()? {
            // First, so that a flag which a later release adds takes nothing from a game.
            if let Some(own) = self.own_flags.iter_mut().find(|it| arg == Arg::Long(it.name)) {
                (own.store)(parser)?;
                continue;
            }
            match arg {
                Arg::Long("help") | Arg::Short('h') => return Ok(Request::Help),
                Arg::Long("headless") => options.headless = true,
                Arg::Long("fullscreen") => options.fullscreen = true,
                Arg::Long("size") => options.size = Some(size(parser.value()?)?),
                Arg::Long("frames") => {
                    let frames = parse_value::<NonZeroU64>("frames", parser.value()?)?;
                    options.frames = Some(frames.get());
                }
                Arg::Long("screenshot") => options.screenshot = Some(png_path(parser.value()?)?),
                Arg::Long("overlay") => options.overlay = true,
                Arg::Long("console") if self.has_console => options.console = true,
                Arg::Long("seed") => seed = Some(parse_value("seed", parser.value()?)?),
                _ => return Err(arg.unexpected()),
            }
        }
        let fresh_seed = || RandomState::new().hash_one(());
        options.seed = seed.unwrap_or_else(|| if options.headless { 0 } else { fresh_seed() });
        Ok(Request::Run(options))
    }

    fn help(&self, program: &str) -> String {
        let frames =
            format!("Stop after N frames (headless default: {})", Options::HEADLESS_FRAMES);
        let standard = [
            ("fullscreen", "", "Fill the monitor"),
            ("size", "WxH", "Open the window, or draw headless, at this size"),
            ("headless", "", "Run with no window, in steps of 1/60 s"),
            ("frames", "N", &frames),
            ("screenshot", "FILE.png", "Save the last frame"),
            ("overlay", "", "Show the timings that F3 shows"),
            ("seed", "N", "Seed the random numbers (headless default: 0)"),
            ("help", "", "Print this help"),
        ];
        let own = self.own_flags.iter().map(|flag| (flag.name, flag.value_name, flag.help));
        let console =
            self.has_console.then_some(("console", "", "Take commands on standard input"));
        let mut text = format!("{}\n\nUsage: {program} [FLAGS]\n\n", self.about);
        let standard = console.into_iter().chain(standard);
        let left = standard.filter(|flag| self.own_flags.iter().all(|own| own.name != flag.0));
        for (name, value_name, help) in own.chain(left) {
            let _ = writeln!(text, "  {:<23} {help}", format!("--{name} {value_name}"));
        }
        text
    }
}

fn parse_value<T: FromStr<Err: Display>>(flag: &str, text: OsString) -> Result<T, lexopt::Error> {
    let text = text.string()?;
    text.parse().map_err(|cause| format!("--{flag} can't be {text:?}: {cause}").into())
}

fn size(text: OsString) -> Result<UVec2, lexopt::Error> {
    let text = text.string()?;
    let side =
        |side: &str| side.trim().parse().ok().filter(|it| (1..=Image::MAX_SIDE).contains(it));
    let sides = text.split_once(['x', 'X', '×']);
    sides.and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?))).ok_or_else(
        || {
            let limit = Image::MAX_SIDE;
            format!("--size can't be {text:?}: write it like 800x600, each side from 1 to {limit}")
                .into()
        },
    )
}

/// Insisting on the extension also stops `--screenshot --seed` from swallowing a flag.
fn png_path(text: OsString) -> Result<PathBuf, lexopt::Error> {
    let path = PathBuf::from(text);
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        Ok(path)
    } else {
        Err(format!("--screenshot can't be {path:?}: the name must end in .png").into())
    }
}

#[cfg(test)]
mod tests;
