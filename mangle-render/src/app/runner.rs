//! Runs a started app one frame at a time.

use std::fmt;

use mangle_core::host::Instant;
use mangle_core::prelude::*;

use super::App;
use super::clock::Clock;
use super::display::Display;
#[cfg(debug_assertions)]
use super::watch::Watch;
use crate::base::{Error, Image};
use crate::gpu::Framebuffer;
use crate::input::Key;
use crate::platform;
use crate::plugin::canvas_of;
use crate::window::{RenderExtras, WindowSignal, update_viewport};

/// A started [`App`](crate::App), for a custom loop or a test. Dropping it closes the window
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
    pub(super) app: App,
    registry: &'a mut Registry<R>,
    display: Display,
    clock: Clock,
    /// If false, frames are processed but not drawn.
    pub(super) draws: bool,
    #[cfg(feature = "scene")]
    settings: super::settings::Kept,
    #[cfg(debug_assertions)]
    watch: Option<Box<Watch>>,
}

impl<'a, R: Schema> Runner<'a, R> {
    pub(super) fn new(app: App, registry: &'a mut Registry<R>) -> Result<Self, Error> {
        let window = (!app.is_headless()).then(|| (&*app.settings.title, app.window_size()));
        #[cfg(debug_assertions)]
        let watch = Watch::connect();
        let place = cfg_select! {
            debug_assertions => watch.as_ref().and_then(|watch| watch.place()),
            _ => None,
        };
        let display = Display::new(platform::open(window, place)?);
        canvas_of(registry).renderer.is_configured = false;
        let clock = if app.is_headless() { Clock::Fixed } else { Clock::Real(None) };
        let mut runner = Self {
            app,
            registry,
            display,
            clock,
            draws: true,
            #[cfg(feature = "scene")]
            settings: None,
            #[cfg(debug_assertions)]
            watch,
        };
        runner.poll()?;
        #[cfg(debug_assertions)]
        if let Some(watch) = &mut runner.watch {
            watch.resume(runner.registry)?;
        }
        Ok(runner)
    }

    /// The game's registry.
    pub fn registry(&self) -> &Registry<R> {
        self.registry
    }

    /// The game's registry, for changing it between frames.
    pub fn registry_mut(&mut self) -> &mut Registry<R> {
        self.registry
    }

    /// Whether the game goes on: no system has called `exit`, and the window wasn't closed.
    pub fn is_running(&self) -> bool {
        self.registry.is_running()
    }

    /// Calls [`step`](Self::step) with the time from the app's clock. In a window that is the real time
    /// since the last call, up to 0.1 s. In a headless app it is always 1/60 s.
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
        self.process(seconds)?;
        #[cfg(feature = "scene")]
        if let Some(settings) = &mut self.settings {
            settings.after_frame(self.registry, seconds);
        }
        if !self.draws || self.registry.window().is_minimized() {
            self.display.platform.idle();
            return Ok(());
        }
        let canvas = canvas_of(self.registry);
        if self.app.is_headless() {
            // With no buffer swap to wait for, frames would pile up in the driver without `finish`.
            self.display.with_renderer(|renderer, gl| {
                renderer.draw_offscreen(gl, canvas).map(|()| gl.finish())
            })?;
            return Ok(());
        }
        let window = Framebuffer::window(canvas.viewport.framebuffer_size);
        self.display.with_renderer(|renderer, gl| renderer.draw(gl, canvas, window))?;
        self.display.platform.present();
        Ok(())
    }

    /// Injects a window or input event. A real window's events take the same path, so a headless test
    /// can simulate resizing, scaling, the mouse, typing and closing.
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

    /// Returns the last frame at the window's size in pixels. A minimised window keeps its last size.
    ///
    /// # Errors
    ///
    /// The driver failed.
    pub fn screenshot(&mut self) -> Result<Image, Error> {
        let canvas = canvas_of(self.registry);
        let image = self.display.with_renderer(|renderer, gl| renderer.capture(gl, canvas))?;
        image.ok_or_else(|| Error::open_gl("the browser has taken the context away"))
    }

    /// Runs the shutdown stages, unless they have run, and closes the window.
    ///
    /// # Errors
    ///
    /// A system failed.
    pub fn shutdown(self) -> Result<(), Error> {
        let result = self.registry.shutdown();
        #[cfg(feature = "scene")]
        if let Some(mut settings) = self.settings {
            settings.finish(self.registry);
        }
        Ok(result?)
    }

    fn process(&mut self, seconds: f32) -> Result<(), Error> {
        #[cfg(debug_assertions)]
        if let Some(watch) = &mut self.watch {
            return watch.process(self.registry, &mut self.display, seconds);
        }
        Ok(self.registry.process(seconds)?)
    }

    fn poll(&mut self) -> Result<(), Error> {
        // This is also true after the caller has replaced the registry with a new one.
        let is_new_game = !canvas_of(self.registry).renderer.is_configured;
        if is_new_game {
            self.app.configure(self.registry)?;
            #[cfg(feature = "scene")]
            match (&mut self.settings, &self.app.settings_file) {
                (Some(settings), _) => settings.restore(&self.app, self.registry),
                (None, Some((file, open))) => self.settings = open(&self.app, file, self.registry),
                (None, None) => {}
            }
            let limit = self.display.with_renderer(|_, gl| Ok(gl.max_texture_side()))?;
            canvas_of(self.registry).images.atlas.max_side = limit;
            canvas_of(self.registry).renderer.is_configured = true;
        }
        self.display.platform.poll(self.registry, is_new_game)?;
        // The game may have changed the scaling or the game area.
        update_viewport(self.registry);
        Ok(())
    }
}

impl<R: Schema> fmt::Debug for Runner<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Runner").field("registry", &self.registry).finish_non_exhaustive()
    }
}
