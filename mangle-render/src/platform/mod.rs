//! Where frames go, and where input comes from: a window, or nothing but EGL.

mod context_guard;
mod egl;
#[cfg(feature = "window")]
mod glfw;
mod headless;

use mangle_core::prelude::UVec2;

use crate::base::error::Error;
use crate::base::image::Image;
use crate::canvas::Canvas;
use crate::window::Extras;

pub(crate) trait Backend {
    /// Readies a canvas, before anything is drawn on it.
    fn adopt(&mut self, canvas: &mut Canvas) -> Result<(), Error>;

    /// Does what the game has asked of the window, and tells it what has happened.
    fn poll(&mut self, game: &mut dyn Extras) -> Result<(), Error>;

    /// Draws the canvas for the user to see.
    fn show(&mut self, canvas: &mut Canvas) -> Result<(), Error>;

    /// Takes the place of `show` while there is nothing to see.
    fn idle(&mut self) {}

    /// Draws the canvas off screen and reads it back, whatever the window's state.
    fn capture(&mut self, canvas: &mut Canvas) -> Result<Image, Error>;
}

pub(crate) fn headless() -> Result<Box<dyn Backend>, Error> {
    Ok(Box::new(headless::Headless::new()?))
}

#[cfg(feature = "window")]
pub(crate) fn window(title: &str, size: UVec2) -> Result<Box<dyn Backend>, Error> {
    Ok(Box::new(glfw::Windowed::open(title, size)?))
}

#[cfg(not(feature = "window"))]
pub(crate) fn window(_title: &str, _size: UVec2) -> Result<Box<dyn Backend>, Error> {
    Err(Error::no_window("mangle-render was built without its `window` feature"))
}
