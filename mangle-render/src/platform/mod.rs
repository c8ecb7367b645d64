//! What differs between platforms: the OpenGL context, the window, input, and presenting a frame.

#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(any(feature = "window", target_family = "wasm"))]
mod pad;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(windows)]
pub(crate) use self::native::has_console;
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::native::{arguments, exit, open, report_failure};
#[cfg(target_family = "wasm")]
pub(crate) use self::web::{Tick, arguments, exit, hand_over, open, report_failure, stop};
use crate::base::Error;
use crate::gpu::{Gl, GpuResult};
use crate::window::{RenderExtras, WindowSignal};

/// A platform owns one OpenGL context, and draws nothing itself.
pub(crate) trait Platform {
    /// Makes the context current, and calls `draw` once.
    fn with_gl(&mut self, draw: &mut dyn FnMut(Gl<'_>) -> GpuResult) -> Result<(), Error>;

    /// Applies the game's window settings, and passes input and window events to the game. If
    /// `is_new_game`, the game has not yet been told the window's size.
    ///
    /// The default is for a headless platform, which has no input and takes any size.
    fn poll(&mut self, game: &mut dyn RenderExtras, _is_new_game: bool) -> Result<(), Error> {
        let window = game.window();
        if let Some(points) = window.wanted_size.take() {
            let (size, pixels) = window.measure(points);
            WindowSignal::Resized { units: size, pixels, scale: window.scale() }.apply(game);
        }
        Ok(())
    }

    /// Whether the context has been replaced since the last call, so that all its objects are gone.
    fn has_new_context(&mut self) -> bool {
        false
    }

    /// Shows the frame that was drawn on the default framebuffer.
    fn present(&mut self) {}

    /// Called in place of drawing and presenting, for a frame that nobody would see.
    fn idle(&mut self) {}
}
