//! What differs between platforms: the OpenGL context, the window, input, and presenting a frame.

#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(any(feature = "window", target_family = "wasm"))]
mod pad;
#[cfg(target_family = "wasm")]
mod web;

use mangle_core::prelude::{IVec2, UVec2};

#[cfg(windows)]
pub(crate) use self::native::has_console;
#[cfg(all(debug_assertions, not(target_family = "wasm")))]
pub(crate) use self::native::link::Link;
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::native::{arguments, exit, open, report_failure};
#[cfg(all(debug_assertions, target_family = "wasm"))]
pub(crate) use self::web::link::Link;
#[cfg(target_family = "wasm")]
pub(crate) use self::web::{Tick, arguments, exit, hand_over, open, report_failure, stop};
use crate::base::Error;
use crate::gpu::{Gl, GpuResult};
use crate::window::{RenderExtras, WindowSignal};

/// Where a window is, in the desktop's own units.
#[derive(Clone, Copy)]
#[cfg_attr(not(debug_assertions), expect(dead_code, reason = "only `watch` places a window"))]
pub(crate) struct Place {
    pub(crate) position: IVec2,
    pub(crate) size: UVec2,
    pub(crate) is_maximized: bool,
    pub(crate) is_focused: bool,
}

/// What `cargo mangle watch` asks of a game.
#[cfg(debug_assertions)]
pub(crate) enum Request {
    Restart,
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page outlives the tool"))]
    Quit,
}

#[cfg(any(debug_assertions, windows))]
pub(crate) fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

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

    /// Where the window is, if the platform has one that moves.
    #[cfg(debug_assertions)]
    fn place(&self) -> Option<Place> {
        None
    }

    /// Shows the frame that was drawn on the default framebuffer.
    fn present(&mut self) {}

    /// Called in place of drawing and presenting, for a frame that nobody would see.
    fn idle(&mut self) {}
}
