//! One frame at a time.

use std::fmt;
use std::time::Instant;

use mangle_core::prelude::*;

use super::{App, Clock};
use crate::base::error::Error;
use crate::base::image::Image;
use crate::input::Key;
use crate::platform::Backend;
use crate::plugin::canvas_of;
use crate::window::{Extras, WindowSignal, refit};

/// A started [`App`](crate::App), for a loop of one's own or a test. Dropping it closes the window
/// and runs no system.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let mut registry = Registry::<RenderPlugin>::default();
/// let mut runner = App::new("Mine").size(320, 200).headless().start(&mut registry)?;
/// while runner.is_running() {
///     runner.next_frame()?;
///     runner.simulate(WindowSignal::CloseRequested);
/// }
/// assert_eq!(runner.screenshot()?.size(), uvec2(320, 200));
/// runner.shutdown()?;
/// # Ok::<(), mangle_render::Error>(())
/// ```
pub struct Runner<'a, R: Schema> {
    app: App,
    registry: &'a mut Registry<R>,
    backend: Box<dyn Backend>,
    clock: Clock,
    pub(super) draws: bool,
}

impl<'a, R: Schema> Runner<'a, R> {
    pub(super) fn new(
        app: App,
        registry: &'a mut Registry<R>,
        backend: Box<dyn Backend>,
        clock: Clock,
    ) -> Result<Self, Error> {
        canvas_of(registry).renderer.is_adopted = false;
        let mut runner = Self { app, registry, backend, clock, draws: true };
        runner.poll()?;
        Ok(runner)
    }

    /// The game.
    pub fn registry(&self) -> &Registry<R> {
        self.registry
    }

    /// The game, to be changed between frames.
    pub fn registry_mut(&mut self) -> &mut Registry<R> {
        self.registry
    }

    /// Whether the game goes on: no system has called `exit`, and the window wasn't closed.
    pub fn is_running(&self) -> bool {
        self.registry.is_running()
    }

    /// Like [`step`](Self::step), by the app's own clock. In a window that is the real time since
    /// the last call, but at most 0.1 s. Headless it is always 1/60 s.
    ///
    /// # Errors
    ///
    /// As for `step`.
    pub fn next_frame(&mut self) -> Result<(), Error> {
        let seconds = self.clock.tick(Instant::now());
        self.step(seconds)
    }

    /// Gathers input, then processes and draws one frame of this many seconds. While the window is
    /// minimised, the frame is processed and not drawn.
    ///
    /// # Errors
    ///
    /// A system or the driver failed.
    pub fn step(&mut self, seconds: f32) -> Result<(), Error> {
        self.poll()?;
        self.registry.process(seconds)?;
        if !self.draws || self.registry.window().is_minimized() {
            self.backend.idle();
            return Ok(());
        }
        self.backend.show(canvas_of(self.registry))
    }

    /// Acts as if the system had said this of the window. A real window's news takes the same path,
    /// so a headless test can be resized, scaled, pointed at, typed into or closed.
    pub fn simulate(&mut self, signal: WindowSignal) {
        signal.apply(self.registry);
    }

    /// Presses a key, releases it, and runs the [next frame](Self::next_frame), which sees both.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_render::prelude::*;
    /// # let mut registry = Registry::<RenderPlugin>::default();
    /// # let mut runner = App::new("Mine").size(8, 8).headless().start(&mut registry)?;
    /// runner.tap(Key::Space)?;
    /// let keys = runner.registry().extra_of::<Keys>().unwrap();
    /// assert!(keys.just_pressed(Key::Space) && !keys.is_held(Key::Space));
    /// # Ok::<(), mangle_render::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`step`](Self::step).
    pub fn tap(&mut self, key: Key) -> Result<(), Error> {
        self.simulate(WindowSignal::KeyPressed(key));
        self.simulate(WindowSignal::KeyReleased(key));
        self.next_frame()
    }

    /// The last frame, with as many pixels as the window has, or had before it was minimised.
    ///
    /// # Errors
    ///
    /// The driver failed.
    pub fn screenshot(&mut self) -> Result<Image, Error> {
        self.backend.capture(canvas_of(self.registry))
    }

    /// Runs the shutdown stages, unless they have run, and closes the window.
    ///
    /// # Errors
    ///
    /// A system failed.
    pub fn shutdown(self) -> Result<(), Error> {
        Ok(self.registry.shutdown()?)
    }

    fn poll(&mut self) -> Result<(), Error> {
        // Also when the game has been replaced by a new one.
        if !canvas_of(self.registry).renderer.is_adopted {
            self.app.prepare(self.registry)?;
            self.backend.adopt(canvas_of(self.registry))?;
            canvas_of(self.registry).renderer.is_adopted = true;
        }
        self.backend.poll(self.registry)?;
        // The game may have changed the scaling or its area.
        refit(self.registry);
        Ok(())
    }
}

impl<R: Schema> fmt::Debug for Runner<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Runner").field("registry", &self.registry).finish_non_exhaustive()
    }
}
