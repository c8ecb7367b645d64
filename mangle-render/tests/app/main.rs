//! The application loop and input.

mod keys;
mod run;

use std::path::Path;

use mangle_render::{App, Options};

const SIDE: u32 = 64;

/// A small headless app.
fn app(frames: Option<u64>, screenshot: Option<&Path>) -> App {
    let mut options = Options::default();
    options.headless = true;
    options.frames = frames;
    options.screenshot = screenshot.map(Path::to_owned);
    App::new("Test").size(SIDE, SIDE).options(options)
}
