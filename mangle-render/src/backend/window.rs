//! A real window, through GLFW.
#![expect(unsafe_code, reason = "drawing in the window's OpenGL context")]

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Instant;
use std::{ptr, thread};

use glfw::{Action, Context as _, WindowEvent, WindowHint};
use mangle_core::prelude::{IVec2, UVec2};

use super::Backend;
use super::gl::{Renderer, Target};
use crate::{Canvas, Error, Image, Key, Keys};

const LONGEST_FRAME: f32 = 0.1;

/// GLFW's own state is global and unguarded: two users at once corrupt the heap.
static GLFW_IN_USE: Mutex<()> = Mutex::new(());

/// The fields drop in order: the window goes after what draws in it, and before the lock.
pub(super) struct Window {
    renderer: Renderer,
    window: glfw::PWindow,
    events: glfw::GlfwReceiver<(f64, WindowEvent)>,
    glfw: glfw::Glfw,
    last_error: LastError,
    last_frame: Option<Instant>,
    _lock: MutexGuard<'static, ()>,
}

/// GLFW gives its reasons only to a callback.
#[derive(Clone, Default)]
struct LastError(Rc<Cell<Option<(glfw::Error, String)>>>);

impl LastError {
    fn take(&self) -> Error {
        use glfw::Error::{ApiUnavailable, FormatUnavailable, VersionUnavailable};
        match self.0.take() {
            Some((ApiUnavailable | FormatUnavailable | VersionUnavailable, message)) => {
                Error::open_gl(message)
            }
            Some((_, message)) => Error::no_window(message),
            None => Error::no_window("GLFW gave no reason"),
        }
    }
}

impl Window {
    pub(super) fn open(title: &str, size: UVec2) -> Result<Self, Error> {
        let lock = lock_glfw()?;
        let last_error = LastError::default();
        let sink = last_error.clone();
        let mut glfw =
            glfw::init(move |kind, message| sink.0.set(Some((kind, message)))).map_err(|_| {
                let (_, message) = last_error.0.take().unzip();
                Error::no_window(format!("there is no display ({})", message.unwrap_or_default()))
            })?;

        glfw.window_hint(WindowHint::ContextVersion(3, 3));
        glfw.window_hint(WindowHint::OpenGlProfile(glfw::OpenGlProfileHint::Core));
        glfw.window_hint(WindowHint::OpenGlForwardCompat(true));
        glfw.window_hint(WindowHint::ScaleToMonitor(true));
        // Nothing uses them, and software rasterisers are quicker without.
        glfw.window_hint(WindowHint::DepthBits(Some(0)));
        glfw.window_hint(WindowHint::StencilBits(Some(0)));
        // A NUL would panic inside the glfw crate.
        let title = title.replace('\0', "");
        let (mut window, events) = glfw
            .create_window(size.x, size.y, &title, glfw::WindowMode::Windowed)
            .ok_or_else(|| last_error.take())?;
        window.set_key_polling(true);
        make_current(&mut window, &last_error)?;
        glfw.set_swap_interval(glfw::SwapInterval::Sync(1));

        let load = |name: &str| window.get_proc_address(name).map_or(ptr::null(), |f| f as _);
        // SAFETY: the window's new 3.3 context was just made current, and GLFW finds its functions.
        let renderer = unsafe { Renderer::new(load) }?;
        Ok(Self { renderer, window, events, glfw, last_error, last_frame: None, _lock: lock })
    }

    /// The size to draw at, unless the window is minimised or squashed flat.
    fn visible_pixels(&self) -> Option<IVec2> {
        let pixels = IVec2::from(self.window.get_framebuffer_size());
        (pixels.min_element() > 0 && !self.window.is_iconified()).then_some(pixels)
    }
}

// The context is made current for each call, since a system may have run another app in between.
impl Backend for Window {
    fn next_frame(&mut self, keys: &mut Keys) -> Option<f32> {
        self.glfw.poll_events();
        for (_, event) in glfw::flush_messages(&self.events) {
            if let WindowEvent::Key(key, _, action, _) = event
                && let Some(key) = Key::from_glfw(key)
            {
                match action {
                    Action::Press => keys.press(key),
                    Action::Release => keys.release(key),
                    Action::Repeat => {}
                }
            }
        }
        let now = Instant::now();
        let elapsed = now - self.last_frame.replace(now).unwrap_or(now);
        (!self.window.should_close()).then(|| elapsed.as_secs_f32().min(LONGEST_FRAME))
    }

    fn adopt(&mut self, canvas: &mut Canvas) -> Result<(), Error> {
        make_current(&mut self.window, &self.last_error)?;
        // SAFETY: the renderer's context was just made current.
        unsafe { self.renderer.adopt(canvas) };
        Ok(())
    }

    fn show(&mut self, canvas: &mut Canvas) -> Result<(), Error> {
        let Some(pixels) = self.visible_pixels() else {
            // With no swap to wait for, the loop would spin.
            self.glfw.wait_events_timeout(1.0 / 60.0);
            return Ok(());
        };
        canvas.set_fit(canvas.size(), pixels.as_uvec2());
        make_current(&mut self.window, &self.last_error)?;
        // SAFETY: the renderer's context was just made current.
        unsafe { self.renderer.draw(canvas, Target::Window) }?;
        self.window.swap_buffers();
        Ok(())
    }

    fn capture(&mut self, canvas: &mut Canvas) -> Result<Image, Error> {
        make_current(&mut self.window, &self.last_error)?;
        // SAFETY: the renderer's context was just made current.
        unsafe { self.renderer.capture(canvas) }
    }
}

fn make_current(window: &mut glfw::PWindow, last_error: &LastError) -> Result<(), Error> {
    last_error.0.take();
    window.make_current();
    // GLFW's record of the current context goes stale when the call fails, so ask the callback.
    match last_error.0.take() {
        None => Ok(()),
        Some((_, message)) => Err(Error::open_gl(message)),
    }
}

fn lock_glfw() -> Result<MutexGuard<'static, ()>, Error> {
    // Only macOS insists, but refusing everywhere keeps a game portable.
    if thread::current().name() != Some("main") {
        return Err(Error::no_window("only the main thread may open one"));
    }
    match GLFW_IN_USE.try_lock() {
        Ok(lock) => Ok(lock),
        // The panic that poisoned the lock also closed its window.
        Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => Err(Error::no_window("another is already open")),
    }
}
