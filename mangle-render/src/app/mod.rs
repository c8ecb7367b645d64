//! The loop that runs a game.

use std::io;
use std::path::Path;

use mangle_core::prelude::*;

use crate::backend::{self, Backend};
use crate::image::folder_of;
use crate::{Assets, Canvas, Error, Image, Options};

/// Runs a registry in a window or headless, and shows what it draws.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{App, Options, RenderPlugin};
///
/// #[derive(Schema)]
/// #[mangle(plugins(RenderPlugin))]
/// struct Game;
///
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("black.png");
/// let mut options = Options::default();
/// options.headless = true;
/// options.frames = Some(1);
/// options.screenshot = Some(path.clone());
/// App::new("Nothing").size(320, 200).options(options).run(&mut Registry::<Game>::default())?;
/// assert!(path.exists());
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use = "an app does nothing until it is `run`"]
pub struct App {
    title: String,
    size: UVec2,
    options: Options,
}

impl App {
    /// An app with this window title, 1280 by 720, that runs until it is closed.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), size: Canvas::DEFAULT_SIZE, options: Options::default() }
    }

    /// Sets the size of the [`Canvas`], of screenshots, and of the window when it opens.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), ..self }
    }

    /// Sets how to run: headless or not, for how long, and where the screenshot goes.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Draws off screen, as [`Options::headless`] does.
    pub fn headless(mut self) -> Self {
        self.options.headless = true;
        self
    }

    /// Processes and draws frames until the window closes, a system calls `exit`, or
    /// [`Options::frames`] have run. Then it saves the screenshot and runs the shutdown stages,
    /// which also run if a frame fails.
    ///
    /// In a window a frame's `Delta` is the real time since the last frame, but at most 0.1 s, so
    /// that a game doesn't leap ahead after a stall.
    ///
    /// # Errors
    ///
    /// See [`Error`]. A window opens only on the main thread, and only one at a time. Headless
    /// runs work on any thread, side by side.
    pub fn run<R: Schema>(self, registry: &mut Registry<R>) -> Result<(), Error> {
        if let Some(path) = &self.options.screenshot {
            // Better to hear of a mistyped folder before playing than after.
            folder_of(path).map_err(|cause| screenshot_error(path, cause))?;
        }
        let mut runner = self.start(registry)?;
        let played = self.play(&mut runner);
        let shut_down = runner.registry.shutdown();
        played.and(shut_down.map_err(Error::from))
    }

    /// Opens the window or the headless context, and leaves the loop to the caller.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn start<'a, R: Schema>(
        &self,
        registry: &'a mut Registry<R>,
    ) -> Result<Runner<'a, R>, Error> {
        let UVec2 { x: width, y: height } = self.size;
        if self.size.min_element() == 0 || self.size.max_element() > Image::MAX_SIDE {
            return Err(Error::BadSize { width, height, limit: Image::MAX_SIDE });
        }
        extra::<Assets, R>(registry)?.set_blocking(self.options.headless);
        let canvas = extra::<Canvas, R>(registry)?;
        canvas.set_fit(self.size.as_vec2(), self.size);
        let mut backend = match self.options.headless {
            true => backend::headless()?,
            false => backend::window(&self.title, self.size)?,
        };
        backend.adopt(canvas)?;
        Ok(Runner { registry, backend })
    }

    fn play<R: Schema>(&self, runner: &mut Runner<'_, R>) -> Result<(), Error> {
        for _ in 0..self.options.frame_limit().unwrap_or(u64::MAX) {
            if !runner.registry.is_running() {
                break;
            }
            let Some(delta) = runner.backend.next_frame(extra(runner.registry)?) else { break };
            runner.step(delta)?;
        }
        if let Some(path) = &self.options.screenshot {
            extra::<Canvas, R>(runner.registry)?.set_fit(self.size.as_vec2(), self.size);
            runner.screenshot()?.save(path).map_err(|cause| screenshot_error(path, cause))?;
        }
        Ok(())
    }
}

/// A started [`App`], for a loop of one's own or a test.
pub struct Runner<'a, R: Schema> {
    registry: &'a mut Registry<R>,
    backend: Box<dyn Backend>,
}

impl<R: Schema> Runner<'_, R> {
    /// The game.
    pub fn registry(&mut self) -> &mut Registry<R> {
        self.registry
    }

    /// Processes and draws one frame of this many seconds.
    ///
    /// # Errors
    ///
    /// A system or the driver failed.
    pub fn step(&mut self, seconds: f32) -> Result<(), Error> {
        self.registry.process(seconds)?;
        self.backend.show(extra(self.registry)?)
    }

    /// The last frame.
    ///
    /// # Errors
    ///
    /// The driver failed.
    pub fn screenshot(&mut self) -> Result<Image, Error> {
        self.backend.capture(extra(self.registry)?)
    }
}

fn extra<T: 'static, R: Schema>(registry: &mut Registry<R>) -> Result<&mut T, Error> {
    registry.extra_of_mut().ok_or(Error::MissingPlugin)
}

fn screenshot_error(path: &Path, cause: io::Error) -> Error {
    Error::Screenshot { path: path.to_owned(), cause }
}
