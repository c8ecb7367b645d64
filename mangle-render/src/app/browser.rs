//! Runs an app in a page, where the browser calls for each frame.

use mangle_core::prelude::*;

use super::{App, Runner, save_screenshot};
use crate::base::Error;
use crate::platform::{self, Tick};

pub(super) fn run<R: Schema>(app: App, registry: &mut Registry<R>) -> ! {
    platform::hand_over(registry, move |registry| {
        let mut frames_left = app.options.frames.unwrap_or(u64::MAX);
        let mut runner = Runner::new(app, registry).map_err(|error| end(Err(error))).ok();
        move |tick| {
            let Some(running) = &mut runner else { return false };
            let mut result = Ok(());
            if tick == Tick::Frame && frames_left > 0 {
                (result, frames_left) = (running.next_frame(), frames_left - 1);
                if result.is_ok() && frames_left > 0 && running.is_running() {
                    return true;
                }
            }
            let result = result.and_then(|()| save_screenshot(running));
            end(result.and(runner.take().map_or(Ok(()), Runner::shutdown)));
            false
        }
    })
}

fn end(result: Result<(), Error>) {
    if platform::report_failure("", || result).is_ok() {
        platform::stop("The game has ended.");
    }
}
