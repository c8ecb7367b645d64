//! What differs between platforms: the OpenGL context, the window, input, and presenting a frame.

mod context_guard;
mod egl;
#[cfg(feature = "window")]
mod glfw;
mod headless;

use mangle_core::prelude::UVec2;

use crate::base::Error;
use crate::gpu::{Gl, GpuResult};
use crate::window::RenderExtras;

/// A platform owns one OpenGL context, and draws nothing itself.
pub(crate) trait Platform {
    /// Makes the context current, and calls `draw` once.
    fn with_gl(&mut self, draw: &mut dyn FnMut(Gl<'_>) -> GpuResult) -> Result<(), Error>;

    /// Applies the game's window settings, and passes input and window events to the game. If
    /// `is_new_game`, the game has not yet been told the window's size.
    fn poll(&mut self, game: &mut dyn RenderExtras, is_new_game: bool) -> Result<(), Error>;

    /// Shows the frame that was drawn on the default framebuffer.
    fn present(&mut self) {}

    /// Called in place of drawing and presenting, for a frame that nobody would see.
    fn idle(&mut self) {}
}

/// Opens a window with a title and a size, or else a headless context.
pub(crate) fn open(window: Option<(&str, UVec2)>) -> Result<Box<dyn Platform>, Error> {
    match window {
        None => Ok(Box::new(headless::Headless::new(egl::EglContext::new()?)?)),
        #[cfg(feature = "window")]
        Some((title, size)) => Ok(Box::new(glfw::Desktop::open(title, size)?)),
        #[cfg(not(feature = "window"))]
        Some(_) => Err(Error::no_window("mangle-render was built without its `window` feature")),
    }
}
