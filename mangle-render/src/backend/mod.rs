//! Where frames go, and where time and keys come from: a window, or nothing but EGL.

mod batch;
mod headless;
mod renderer;
#[cfg(feature = "window")]
mod window;

use mangle_core::prelude::UVec2;

use crate::picture::Picture;
use crate::{Canvas, Error, Keys};

pub(crate) trait Backend {
    /// Gathers input, and returns the frame's length in seconds, or `None` if the user has quit.
    fn next_frame(&mut self, keys: &mut Keys) -> Option<f32>;

    /// Draws the canvas for the user to see.
    fn show(&mut self, canvas: &Canvas) -> Result<(), Error>;

    /// Draws the canvas off screen and reads it back, whatever the window's size or state.
    fn capture(&mut self, canvas: &Canvas) -> Result<Picture, Error>;
}

pub(crate) fn headless(size: UVec2) -> Result<Box<dyn Backend>, Error> {
    Ok(Box::new(headless::Headless::new(size)?))
}

#[cfg(feature = "window")]
pub(crate) fn window(title: &str, size: UVec2) -> Result<Box<dyn Backend>, Error> {
    Ok(Box::new(window::Window::open(title, size)?))
}

#[cfg(not(feature = "window"))]
pub(crate) fn window(_title: &str, _size: UVec2) -> Result<Box<dyn Backend>, Error> {
    Err(Error::no_window("mangle-render was built without its `window` feature"))
}
