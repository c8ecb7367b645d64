//! The platforms of Linux, Windows and macOS.

mod context_guard;
#[cfg(windows)]
mod dialog;
#[cfg(feature = "window")]
mod gamepads;
#[cfg(feature = "window")]
mod glfw;
mod headless;
#[cfg(debug_assertions)]
pub(super) mod link;
#[cfg_attr(windows, path = "offscreen/wgl.rs")]
#[cfg_attr(target_os = "macos", path = "offscreen/cgl.rs")]
#[cfg_attr(all(unix, not(target_os = "macos")), path = "offscreen/egl.rs")]
mod offscreen;

use std::ffi::OsString;
use std::io::{self, Write};

use mangle_core::prelude::UVec2;

#[cfg(windows)]
pub(crate) use self::dialog::{has_console, report_failure};
use super::{Place, Platform};
use crate::base::Error;

/// Opens a window with a title and a size, or else a headless context.
#[cfg_attr(not(feature = "window"), expect(unused_variables, reason = "there is no window"))]
pub(crate) fn open(
    window: Option<(&str, UVec2)>,
    place: Option<Place>,
) -> Result<Box<dyn Platform>, Error> {
    match window {
        None => Ok(Box::new(headless::Headless::new(offscreen::OffscreenContext::new()?)?)),
        #[cfg(feature = "window")]
        Some((title, size)) => Ok(Box::new(glfw::Desktop::open(title, size, place)?)),
        #[cfg(not(feature = "window"))]
        Some(_) => Err(Error::no_window("mangle-render was built without its `window` feature")),
    }
}

/// The program's name and its arguments.
pub(crate) fn arguments() -> impl Iterator<Item = OsString> {
    std::env::args_os()
}

/// Ends the program with a text, which goes to standard error unless `status` is 0.
pub(crate) fn exit(status: i32, text: &str) -> ! {
    let out: &mut dyn Write = if status == 0 { &mut io::stdout() } else { &mut io::stderr() };
    // A closed pipe, as with `| head`, is not an error.
    let _ = out.write_all(text.as_bytes());
    std::process::exit(status)
}

/// Runs a game, and shows its failure where nobody would see what `main` prints. Here `main` has
/// standard error.
#[cfg(not(windows))]
pub(crate) fn report_failure(
    _title: &str,
    run: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    run()
}
