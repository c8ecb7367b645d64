//! The desktop platform: a window, keyboard, mouse and gamepads, through GLFW.
#![expect(unsafe_code, reason = "loads OpenGL from GLFW, and asserts that the context is current")]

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
use self::settings::AppliedSettings;
use super::Platform;
use crate::base::error::Error;
use crate::gpu::{self, Gl, GpuResult};
use crate::window::{Modifiers, RenderExtras};

/// The order of the fields matters: the window, with its context, must drop before the library.
pub(super) struct Desktop {
    gl: gpu::Context,
    window: glfw::PWindow,
    events: events::Queue,
    modifiers: Modifiers,
    settings: AppliedSettings,
    joysticks: Joysticks,
    library: Library,
}

impl Desktop {
    pub(super) fn open(title: &str, size: UVec2) -> Result<Self, Error> {
        let mut library = Library::init()?;
        let (mut window, events) = library.create_window(&settings::without_nul(title), size)?;
        events::subscribe(&mut window);
        library.make_current(&mut window)?;
        // SAFETY: the new context is current and is OpenGL 3.3 or ES 3. GLFW finds its functions.
        let gl = unsafe { gpu::Context::new(proc_address) };
        let joysticks = Joysticks::new(&library.glfw);
        let (modifiers, settings) = Default::default();
        Ok(Self { gl, window, events, modifiers, settings, joysticks, library })
    }
}

fn proc_address(name: &str) -> *const c_void {
    let Ok(name) = CString::new(name) else { return ptr::null() };
    // SAFETY: only `Desktop::gl` calls this, so GLFW is initialised. The name ends with a zero.
    unsafe { glfw::ffi::glfwGetProcAddress(name.as_ptr()) }.map_or(ptr::null(), |it| it as _)
}

impl Platform for Desktop {
    fn with_gl(&mut self, draw: &mut dyn FnMut(Gl<'_>) -> GpuResult) -> Result<(), Error> {
        // A system may have made another context current since the last call.
        self.library.make_current(&mut self.window)?;
        // SAFETY: the context was just made current, and `draw` can't keep the `Gl`.
        Ok(draw(unsafe { self.gl.assume_current() })?)
    }

    fn has_window(&self) -> bool {
        true
    }

    fn poll(&mut self, game: &mut dyn RenderExtras, is_new_game: bool) -> Result<(), Error> {
        let changed = self.settings.update(&mut self.library, &mut self.window, game.window())?;
        if is_new_game || changed {
            events::resized(&self.window).apply(game);
        }
        settings::sync_clipboard(&mut self.window, &mut game.window().clipboard);
        self.library.glfw.poll_events();
        for (_, event) in glfw::flush_messages(&self.events) {
            events::forward_modifiers(&event, &mut self.modifiers, game);
            events::forward(&event, &self.window, game);
        }
        let focused = game.window().is_focused();
        self.joysticks.poll(&self.library.glfw, focused, &mut game.devices().gamepads);
        self.library.log_error();
        Ok(())
    }

    fn present(&mut self) {
        self.window.swap_buffers();
    }

    fn idle(&mut self) {
        // With no buffer swap to wait for, the loop would spin.
        self.library.glfw.wait_events_timeout(1.0 / 60.0);
    }
}
