//! Initialises GLFW for one thread, creates its window, and collects its errors.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, TryLockError};

use glfw::{ClientApiHint, Context as _, ContextCreationApi, OpenGlProfileHint, WindowHint};
use mangle_core::log;
use mangle_core::prelude::UVec2;

use super::events::Queue;
use crate::base::Error;
use crate::platform::native::context_guard::{ContextGuard, Owner};

/// GLFW's own state is global and unsynchronised: using it twice at once corrupts the heap.
static IN_USE: Mutex<()> = Mutex::new(());

/// The window needs no depth or stencil buffer, since quads are sorted and 3D has its own targets.
/// A software driver is much faster without them.
const ALWAYS: &[WindowHint] = &[
    WindowHint::DepthBits(Some(0)),
    WindowHint::StencilBits(Some(0)),
    WindowHint::ScaleToMonitor(true),
    // Otherwise a click on another monitor minimises a fullscreen window.
    WindowHint::AutoIconify(false),
];
const CORE: &[WindowHint] = &[
    WindowHint::ContextVersion(3, 3),
    WindowHint::OpenGlProfile(OpenGlProfileHint::Core),
    WindowHint::OpenGlForwardCompat(true),
];
const ES: &[WindowHint] =
    &[WindowHint::ClientApi(ClientApiHint::OpenGlEs), WindowHint::ContextVersion(3, 0)];
/// For a display with no GLX.
const THROUGH_EGL: &[WindowHint] = &[WindowHint::ContextCreationApi(ContextCreationApi::Egl)];

/// An initialised GLFW. The lock's guard is not `Send`, so every GLFW call comes from one thread,
/// which is all that Linux and Windows require.
pub(super) struct Library {
    pub(super) glfw: glfw::Glfw,
    /// Set by the error callback, the only place where GLFW reports why a call failed.
    last_error: Rc<Cell<Option<(glfw::Error, String)>>>,
    _guard: ContextGuard,
    _lock: MutexGuard<'static, ()>,
}

impl Library {
    pub(super) fn init() -> Result<Self, Error> {
        // Only macOS requires the main thread, but requiring it everywhere keeps games portable.
        if !is_main_thread() {
            return Err(Error::no_window("only the main thread may open one"));
        }
        let lock = match IN_USE.try_lock() {
            Ok(lock) => lock,
            // The panic that poisoned the lock also closed its window.
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => {
                return Err(Error::no_window("another is already open"));
            }
        };
        let guard = ContextGuard::acquire(Owner::Window)
            .ok_or_else(|| Error::no_window("a headless app is drawing on this thread"))?;
        let last_error = Rc::new(Cell::new(None));
        let sink = Rc::clone(&last_error);
        // Otherwise a game in a macOS bundle would write its relative paths into the bundle.
        glfw::init_hint(glfw::InitHint::CocoaChdirResources(false));
        let glfw =
            glfw::init(move |kind, message| sink.set(Some((kind, message)))).map_err(|_| {
                let (_, message) = last_error.take().unzip();
                Error::no_window(format!("there is no display ({})", message.unwrap_or_default()))
            })?;
        Ok(Self { glfw, last_error, _guard: guard, _lock: lock })
    }

    /// Opens a window with an OpenGL 3.3 core context, or else an OpenGL ES 3 context.
    pub(super) fn create_window(
        &mut self,
        title: &str,
        size: UVec2,
        more_hints: &[WindowHint],
    ) -> Result<(glfw::PWindow, Queue), Error> {
        let mut first_error = None;
        for hints in [[CORE, &[]], [ES, &[]], [CORE, THROUGH_EGL], [ES, THROUGH_EGL]] {
            self.glfw.default_window_hints();
            let all = hints.into_iter().chain([ALWAYS, more_hints]).flatten();
            all.for_each(|hint| self.glfw.window_hint(hint.clone()));
            let opened = self.glfw.create_window(size.x, size.y, title, glfw::WindowMode::Windowed);
            if let Some(opened) = opened {
                if let Some((_, cause)) = first_error {
                    log::info!("there is no native 3.3 core context ({cause}); using {hints:?}");
                }
                return Ok(opened);
            }
            first_error = first_error.or(self.last_error.take());
        }
        use glfw::Error::{ApiUnavailable, FormatUnavailable, VersionUnavailable};
        Err(match first_error {
            Some((ApiUnavailable | FormatUnavailable | VersionUnavailable, message)) => {
                Error::open_gl(format!("the driver has neither ({message})"))
            }
            Some((_, message)) => Error::no_window(message),
            None => Error::no_window("GLFW gave no reason"),
        })
    }

    pub(super) fn make_current(&self, window: &mut glfw::PWindow) -> Result<(), Error> {
        self.log_error();
        window.make_current();
        // GLFW's record of the current context goes stale when the call fails, so ask the callback.
        self.last_error.take().map_or(Ok(()), |(_, message)| Err(Error::open_gl(message)))
    }

    /// Logs an error that the game can survive, such as a refused window size or monitor.
    pub(super) fn log_error(&self) {
        if let Some((_, message)) = self.last_error.take() {
            log::warn!("GLFW: {message}");
        }
    }
}

#[cfg(target_os = "macos")]
fn is_main_thread() -> bool {
    unsafe extern "C" {
        safe fn pthread_main_np() -> std::ffi::c_int;
    }
    pthread_main_np() != 0
}

/// Any thread that is named "main" passes. That is harmless here, since any one thread may use GLFW.
#[cfg(not(target_os = "macos"))]
fn is_main_thread() -> bool {
    std::thread::current().name() == Some("main")
}
