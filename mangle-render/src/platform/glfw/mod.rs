//! A real window, through GLFW.
#![expect(unsafe_code, reason = "drawing in the window's OpenGL context")]

mod events;
mod gamepads;
mod library;
mod settings;

use std::ffi::{CString, c_void};
use std::ptr;

use glfw::Context as _;
use mangle_core::prelude::UVec2;

use self::gamepads::Joysticks;
use self::library::Library;
use self::settings::Applied;
use super::Backend;
use crate::base::error::Error;
use crate::base::image::Image;
use crate::canvas::Canvas;
use crate::renderer::{Renderer, Target};
use crate::window::{Extras, Modifiers};

/// The fields drop in order: the renderer, then the window with its context and all that the
/// renderer made in it, then the library.
pub(super) struct Windowed {
    renderer: Renderer,
    window: glfw::PWindow,
    events: events::Queue,
    modifiers: Modifiers,
    applied: Applied,
    /// Whether the game has been told the window's size.
    is_measured: bool,
    joysticks: Joysticks,
    library: Library,
}

impl Windowed {
    pub(super) fn open(title: &str, size: UVec2) -> Result<Self, Error> {
        let mut library = Library::start()?;
        let (mut window, events) = library.create_window(&settings::printable(title), size)?;
        events::listen(&mut window);
        library.make_current(&mut window)?;
        // SAFETY: the window's new context is of a fit version and was just made current, and GLFW
        // finds its functions.
        let renderer = unsafe { Renderer::new(current_function) }?;
        let (applied, joysticks) = (Applied::default(), Joysticks::new(&library.glfw));
        let (modifiers, is_measured) = Default::default();
        Ok(Self { renderer, window, events, modifiers, applied, is_measured, joysticks, library })
    }
}

/// Only a renderer calls this, while its window is open.
fn current_function(name: &str) -> *const c_void {
    let Ok(name) = CString::new(name) else { return ptr::null() };
    // SAFETY: GLFW has started, and the name ends with a zero.
    unsafe { glfw::ffi::glfwGetProcAddress(name.as_ptr()) }.map_or(ptr::null(), |it| it as _)
}

impl Drop for Windowed {
    fn drop(&mut self) {
        if self.library.make_current(&mut self.window).is_ok() {
            // SAFETY: the renderer's context was just made current.
            unsafe { self.renderer.free_painters() };
        }
    }
}

// The context is made current for each call, since a system may have used another in between.
impl Backend for Windowed {
    fn adopt(&mut self, canvas: &mut Canvas) -> Result<(), Error> {
        self.library.make_current(&mut self.window)?;
        // SAFETY: the renderer's context was just made current.
        unsafe { self.renderer.adopt(canvas) };
        self.is_measured = false;
        Ok(())
    }

    fn poll(&mut self, game: &mut dyn Extras) -> Result<(), Error> {
        let changed = self.applied.update(&mut self.library, &mut self.window, game.window())?;
        if !std::mem::replace(&mut self.is_measured, true) || changed {
            events::measure(&self.window).apply(game);
        }
        settings::share_clipboard(&mut self.window, &mut game.window().clipboard);
        self.library.glfw.poll_events();
        for (_, event) in glfw::flush_messages(&self.events) {
            events::report_modifiers(&event, &mut self.modifiers, game);
            events::report(&event, &self.window, game);
        }
        let focused = game.window().is_focused();
        self.joysticks.poll(&self.library.glfw, focused, &mut game.devices().gamepads);
        self.library.log_error();
        Ok(())
    }

    fn show(&mut self, canvas: &mut Canvas) -> Result<(), Error> {
        self.library.make_current(&mut self.window)?;
        // SAFETY: the renderer's context was just made current.
        unsafe { self.renderer.draw(canvas, Target::Window) }?;
        self.window.swap_buffers();
        Ok(())
    }

    fn idle(&mut self) {
        // With no swap to wait for, the loop would spin.
        self.library.glfw.wait_events_timeout(1.0 / 60.0);
    }

    fn capture(&mut self, canvas: &mut Canvas) -> Result<Image, Error> {
        self.library.make_current(&mut self.window)?;
        // SAFETY: the renderer's context was just made current.
        unsafe { self.renderer.capture(canvas) }
    }
}
