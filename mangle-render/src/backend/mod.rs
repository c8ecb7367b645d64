//! Where frames go, and where time and keys come from: a window, or nothing but EGL.

mod gl;
mod headless;
#[cfg(feature = "window")]
mod window;

use mangle_core::prelude::UVec2;

use crate::{Canvas, Error, Image, Keys};

pub(crate) trait Backend {
    /// Gathers input, and returns the frame's length in seconds, or `None` if the user has quit.
    fn next_frame(&mut self, keys: &mut Keys) -> Option<f32>;

    /// Readies a canvas, before anything is drawn on it.
    fn adopt(&mut self, canvas: &mut Canvas) -> Result<(), Error>;

    /// Draws the canvas for the user to see.
    fn show(&mut self, canvas: &mut Canvas) -> Result<(), Error>;

    /// Draws the canvas off screen and reads it back, whatever the window's state.
    fn capture(&mut self, canvas: &mut Canvas) -> Result<Image, Error>;
}

pub(crate) fn headless() -> Result<Box<dyn Backend>, Error> {
    Ok(Box::new(headless::Headless::new()?))
}

#[cfg(feature = "window")]
pub(crate) fn window(title: &str, size: UVec2) -> Result<Box<dyn Backend>, Error> {
    Ok(Box::new(window::Window::open(title, size)?))
}

#[cfg(not(feature = "window"))]
pub(crate) fn window(_title: &str, _size: UVec2) -> Result<Box<dyn Backend>, Error> {
    Err(Error::no_window("mangle-render was built without its `window` feature"))
}
