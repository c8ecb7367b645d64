//! The application loop and input.

mod actions;
#[cfg(target_os = "linux")]
mod drivers;
mod fingers;
mod gamepads;
mod heard;
mod interface;
mod keys;
mod mouse;
mod rebinding;
mod run;
mod steps;
#[path = "../support/mod.rs"]
mod support;
mod taking;
mod touch_controls;
mod window;

use std::path::Path;

use crate::support::*;

/// A small headless app.
fn app(frames: Option<u64>, screenshot: Option<&Path>) -> App {
    let mut options = Options::default();
    options.headless = true;
    options.frames = frames;
    options.screenshot = screenshot.map(Path::to_owned);
    App::new("Test").size(SIDE, SIDE).options(options)
}

/// Feeds a device, runs a frame, and returns the device as that frame saw it.
fn fed<T: 'static, R: Schema>(registry: &mut Registry<R>, feed: impl FnOnce(&mut T)) -> &T {
    feed(registry.extra_of_mut().unwrap());
    registry.process(STEP).unwrap();
    registry.extra_of().unwrap()
}
