//! The loop that runs a game.

use std::io;
use std::path::Path;

use mangle_core::prelude::*;

use crate::backend::{self, Backend};
use crate::{Canvas, Error, Options, RenderData, picture};

/// The longest side that [`App::size`] takes. Some drivers stop short of it.
const MAX_SIDE: u32 = 16_384;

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
        let UVec2 { x: width, y: height } = self.size;
        if self.size.min_element() == 0 || self.size.max_element() > MAX_SIDE {
            return Err(Error::BadSize { width, height, limit: MAX_SIDE });
        }
        if let Some(path) = &self.options.screenshot {
            // Better to hear of a mistyped folder before playing than after.
            picture::folder_of(path).map_err(|cause| screenshot_error(path, cause))?;
        }
        render_data(registry)?.canvas.resize(self.size);
        let mut backend = if self.options.headless {
            backend::headless(self.size)?
        } else {
            backend::window(&self.title, self.size)?
        };

        let played = self.play(registry, backend.as_mut());
        let shut_down = registry.shutdown();
        played.and(shut_down.map_err(Error::from))
    }

    fn play<R: Schema>(
        &self,
        registry: &mut Registry<R>,
        backend: &mut dyn Backend,
    ) -> Result<(), Error> {
        for _ in 0..self.options.frame_limit().unwrap_or(u64::MAX) {
            if !registry.is_running() {
                break;
            }
            let Some(delta) = backend.next_frame(&mut render_data(registry)?.keys) else { break };
            registry.process(delta)?;
            backend.show(&render_data(registry)?.canvas)?;
        }
        if let Some(path) = &self.options.screenshot {
            let picture = backend.capture(&render_data(registry)?.canvas)?;
            picture.save(path).map_err(|cause| screenshot_error(path, cause))?;
        }
        Ok(())
    }
}

fn render_data<R: Schema>(registry: &mut Registry<R>) -> Result<&mut RenderData, Error> {
    registry.extra_of_mut::<RenderData>().ok_or(Error::MissingPlugin)
}

fn screenshot_error(path: &Path, cause: io::Error) -> Error {
    Error::Screenshot { path: path.to_owned(), cause }
}
