//! Parses the standard flags of a graphical program, and the flags that the program adds.

use std::ffi::OsString;
use std::fmt::{Display, Write as _};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use lexopt::{Arg, ValueExt};
use mangle_core::host::random_seed;
use mangle_core::prelude::UVec2;

use super::options::Options;
use crate::base::Image;
use crate::platform;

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
    custom_flags: Vec<CustomFlag<'a>>,
    has_console: bool,
}

struct CustomFlag<'a> {
    name: &'a str,
    value_name: &'a str,
    help: &'a str,
    store: Box<StoreFn<'a>>,
}

type StoreFn<'a> = dyn FnMut(&mut lexopt::Parser) -> Result<(), ArgError> + 'a;

#[derive(Debug, thiserror::Error)]
enum ArgError {
    #[error(transparent)]
    Syntax(#[from] lexopt::Error),
    /// `cause` is the message of the value's `FromStr` error, whose type need only be `Display`.
    #[error("--{flag} can't be {text:?}: {cause}")]
    BadValue { flag: String, text: String, cause: String },
    #[error("--size can't be {0:?}: write it like 800x600, each side from 1 to {max}", max = Image::MAX_SIDE)]
    BadSize(String),
    #[error("--screenshot can't be {0:?}: the name must end in .png")]
    NotPng(PathBuf),
}

impl<'a> CommandLine<'a> {
    /// Starts with the standard flags. `about` is the first paragraph of the help.
    pub fn new(about: &'a str) -> Self {
        Self { about, custom_flags: Vec::new(), has_console: false }
    }

    /// Adds `--name`, which takes no value and sets `target`.
    pub fn flag(mut self, name: &'a str, help: &'a str, target: &'a mut bool) -> Self {
        let store = Box::new(move |_: &mut lexopt::Parser| {
            *target = true;
            Ok(())
        });
        self.custom_flags.push(CustomFlag { name, value_name: "", help, store });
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
        self.custom_flags.push(CustomFlag { name, value_name, help, store });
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
            *target = Some(parser.value()?.into());
            Ok(())
        });
        self.custom_flags.push(CustomFlag { name, value_name, help, store });
        self
    }

    /// Adds `--console`, for a game whose schema lists the `ConsolePlugin` of `mangle-script`. It
    /// sets [`Options::console`]. A browser has no standard input, and so no such flag.
    pub fn console(self) -> Self {
        Self { has_console: !cfg!(target_family = "wasm"), ..self }
    }

    /// Reads the program's arguments. In a browser these are the parts of the page's query that
    /// start with `--`, as in `index.html?--seed=7&--overlay`.
    ///
    /// This ends the process after `--help` (status 0), and after printing what is wrong with a
    /// bad argument (status 2).
    pub fn parse(mut self) -> Options {
        let mut parser = lexopt::Parser::from_iter(platform::arguments());
        match self.read(&mut parser) {
            Ok(Some(options)) => options,
            Ok(None) => {
                let program = parser.bin_name().and_then(|path| Path::new(path).file_name());
                platform::exit(0, &self.help(&program.unwrap_or_default().to_string_lossy()))
            }
            Err(error) => {
                platform::exit(2, &format!("error: {error}\nRun with --help to list the flags.\n"))
            }
        }
    }

    /// Returns `None` if the arguments ask for help.
    fn read(&mut self, parser: &mut lexopt::Parser) -> Result<Option<Options>, ArgError> {
        let mut options = Options::default();
        let mut seed = None;
        while let Some(arg) = parser.next()? {
            // Custom flags come first, so a standard flag added in a later release can't shadow one.
            if let Some(custom) = self.custom_flags.iter_mut().find(|it| arg == Arg::Long(it.name))
            {
                (custom.store)(parser)?;
                continue;
            }
            match arg {
                Arg::Long("help") | Arg::Short('h') => return Ok(None),
                Arg::Long("headless") => options.headless = true,
                Arg::Long("fullscreen") => options.fullscreen = true,
                Arg::Long("size") => options.size = Some(parse_size(parser.value()?)?),
                Arg::Long("frames") => {
                    let frames = parse_value::<NonZeroU64>("frames", parser.value()?)?;
                    options.frames = Some(frames.get());
                }
                Arg::Long("screenshot") => {
                    options.screenshot = Some(parse_png_path(parser.value()?)?)
                }
                Arg::Long("overlay") => options.overlay = true,
                Arg::Long("console") if self.has_console => options.console = true,
                Arg::Long("seed") => seed = Some(parse_value("seed", parser.value()?)?),
                _ => return Err(arg.unexpected().into()),
            }
        }
        options.seed = seed.unwrap_or_else(|| if options.headless { 0 } else { random_seed() });
        Ok(Some(options))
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
        let custom = self.custom_flags.iter().map(|flag| (flag.name, flag.value_name, flag.help));
        let console =
            self.has_console.then_some(("console", "", "Take commands on standard input"));
        let mut text = format!("{}\n\nUsage: {program} [FLAGS]\n\n", self.about);
        let standard = console.into_iter().chain(standard);
        let unshadowed =
            standard.filter(|flag| self.custom_flags.iter().all(|custom| custom.name != flag.0));
        for (name, value_name, help) in custom.chain(unshadowed) {
            let _ = writeln!(text, "  {:<23} {help}", format!("--{name} {value_name}"));
        }
        text
    }
}

fn parse_value<T: FromStr<Err: Display>>(flag: &str, text: OsString) -> Result<T, ArgError> {
    let text = text.string()?;
    let value = text.parse::<T>();
    value.map_err(|cause| ArgError::BadValue { flag: flag.into(), text, cause: cause.to_string() })
}

fn parse_size(text: OsString) -> Result<UVec2, ArgError> {
    let text = text.string()?;
    let side =
        |side: &str| side.trim().parse().ok().filter(|it| (1..=Image::MAX_SIDE).contains(it));
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or(ArgError::BadSize(text))
}

/// Requiring the extension also stops `--screenshot --seed` from taking a flag as the path.
fn parse_png_path(text: OsString) -> Result<PathBuf, ArgError> {
    let path = PathBuf::from(text);
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    if is_png { Ok(path) } else { Err(ArgError::NotPng(path)) }
}

#[cfg(test)]
mod tests;
