//! The desktop platform: a window, keyboard and mouse through GLFW, and gamepads.
#![expect(unsafe_code, reason = "asserts that the window's context is current")]

mod events;
mod library;
#[cfg(debug_assertions)]
mod place;
mod settings;

use std::ptr;

use glfw::Context as _;
use mangle_core::glam::DVec2;
use mangle_core::prelude::{IVec2, UVec2};

use self::library::Library;
use super::gamepads::Pads;
use crate::base::Error;
use crate::gpu::{self, Gl, GpuResult};
use crate::platform::{Place, Platform};
use crate::window::{Modifiers, RenderExtras, Settings, WindowSignal};

/// The order of the fields matters: `gl` and the window must drop before the library.
pub(super) struct Desktop {
    gl: gpu::Context,
    window: glfw::PWindow,
    events: events::Queue,
    modifiers: Modifiers,
    /// The settings that the window was last given.
    settings: Option<Settings>,
    /// While the window is fullscreen, the position and size to restore afterwards.
    windowed: Option<(IVec2, UVec2)>,
    /// While the cursor is captured, the last of the unbounded positions that GLFW reports.
    captured_at: Option<DVec2>,
    pads: Pads,
    library: Library,
}

impl Desktop {
    #[cfg_attr(not(debug_assertions), expect(unused, reason = "only `watch` places a window"))]
    pub(super) fn open(title: &str, size: UVec2, place: Option<Place>) -> Result<Self, Error> {
        let mut library = Library::init()?;
        let hints = cfg_select! {
            debug_assertions => Vec::from_iter(place.into_iter().flat_map(place::hints)),
            _ => [],
        };
        // After a resize, the driver may still draw the first frame at the old size.
        #[cfg(debug_assertions)]
        let size = place.filter(|place| !place.is_maximized).map_or(size, place::size);
        let (mut window, events) =
            library.create_window(&settings::without_nul(title), size, &hints)?;
        window.set_all_polling(true);
        // The glfw crate panics on a dropped file whose name is not UTF-8.
        window.set_drag_and_drop_polling(false);
        library.make_current(&mut window)?;
        let glfw = library.glfw.clone();
        let loader =
            move |name: &str| glfw.get_proc_address_raw(name).map_or(ptr::null(), |it| it as _);
        // SAFETY: the new context is current and is OpenGL 3.3 or ES 3. GLFW finds its functions.
        let gl = unsafe { gpu::Context::new(loader) };
        let (modifiers, settings, windowed, captured_at) = Default::default();
        let pads = Pads::new();
        let mut desktop =
            Self { gl, window, events, modifiers, settings, windowed, captured_at, pads, library };
        #[cfg(debug_assertions)]
        if let Some(place) = place {
            desktop.show_at(place);
        }
        Ok(desktop)
    }
}

impl Platform for Desktop {
    fn with_gl(&mut self, draw: &mut dyn FnMut(Gl<'_>) -> GpuResult) -> Result<(), Error> {
        // A system may have made another context current since the last call.
        self.library.make_current(&mut self.window)?;
        // SAFETY: the context was just made current, and `draw` can't keep the `Gl`.
        Ok(draw(unsafe { self.gl.assume_current() })?)
    }

    fn poll(&mut self, game: &mut dyn RenderExtras, is_new_game: bool) -> Result<(), Error> {
        if self.apply_settings(game.window())? || is_new_game {
            events::resized(&self.window).apply(game);
        }
        if is_new_game {
            events::label_keys(game);
        }
        settings::sync_clipboard(&mut self.window, &mut game.window().clipboard);
        self.library.glfw.poll_events();
        for (_, event) in glfw::flush_messages(&self.events) {
            if let Some(held) = events::modifiers_after(&event).filter(|&it| it != self.modifiers) {
                self.modifiers = held;
                WindowSignal::ModifiersChanged(held).apply(game);
            }
            events::forward(&event, &self.window, &mut self.captured_at, game);
        }
        let focused = game.window().is_focused();
        self.pads.poll(focused, &mut game.devices().gamepads);
        self.library.log_error();
        Ok(())
    }

    #[cfg(debug_assertions)]
    fn place(&self) -> Option<Place> {
        self.read_place()
    }

    fn present(&mut self) {
        self.window.swap_buffers();
    }

    fn idle(&mut self) {
        // With no buffer swap to wait for, the loop would spin.
        self.library.glfw.wait_events_timeout(1.0 / 60.0);
    }
}
