//! The loop that runs a game.

#[cfg(target_family = "wasm")]
mod browser;
mod clock;
pub(crate) mod command_line;
mod display;
pub(crate) mod options;
mod runner;
#[cfg(feature = "scene")]
pub(crate) mod settings;
pub(crate) mod tool_events;
#[cfg(debug_assertions)]
mod watch;

use std::io;
use std::path::Path;

use mangle_assets::{Asset, Assets, Source};
use mangle_core::host::Instant;
use mangle_core::log;
use mangle_core::prelude::*;

use self::options::Options;
pub use self::runner::Runner;
use crate::base::{Error, Image, Viewport, check_parent_exists};
use crate::overlay::Overlay;
use crate::platform;
use crate::window::{RenderExtras, Scaling, Settings, Window};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/app.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/shipping.md")]
struct Shipping;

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
    settings: Settings,
    size: UVec2,
    assets: Option<Source>,
    icon: Option<Asset<Image>>,
    /// Separate from `options.headless`, so that a later call to `options` keeps it.
    headless: bool,
    skips_unseen_frames: bool,
    options: Options,
    #[cfg(feature = "scene")]
    settings_file: Option<settings::Opener>,
}

impl App {
    /// An app with this window title, 1280 by 720, that runs until it is closed.
    pub fn new(title: impl Into<String>) -> Self {
        let settings = Settings { title: title.into(), ..Settings::default() };
        let (assets, icon, options) = Default::default();
        Self {
            settings,
            size: Viewport::DEFAULT_SIZE,
            assets,
            icon,
            headless: false,
            skips_unseen_frames: false,
            options,
            #[cfg(feature = "scene")]
            settings_file: None,
        }
    }

    /// Sets the size of the [screen](crate::Canvas::screen), and of the window when it opens, in points.
    /// For [`Scaling::PixelArt`], the window is the greatest multiple that fits in 1280 by 720.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), ..self }
    }

    /// Sets how the screen is scaled when the window's size differs from the screen's.
    pub fn scaling(mut self, scaling: Scaling) -> Self {
        self.settings.scaling = scaling;
        self
    }

    /// Sets whether frames wait for the display's refresh. The default is `true`.
    pub fn vsync(mut self, vsync: bool) -> Self {
        self.settings.vsync = vsync;
        self
    }

    /// Sets whether the window starts out filling its monitor.
    pub fn fullscreen(mut self, fullscreen: bool) -> Self {
        self.settings.fullscreen = fullscreen;
        self
    }

    /// Sets the window's icon on Windows and X11, to an image among the game's assets. Elsewhere
    /// the icon is the one that `cargo mangle dist` puts in the package or the page.
    pub fn icon(self, image: impl Into<Asset<Image>>) -> Self {
        Self { icon: Some(image.into()), ..self }
    }

    /// Sets where the game's [`Assets`] are loaded from. By default their source is left unchanged.
    pub fn assets(self, source: Source) -> Self {
        Self { assets: Some(source), ..self }
    }

    /// Sets how to run: headless or not, for how long, and where the screenshot goes.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Always runs without a window, as a test does, whatever [`Options::headless`] says.
    pub fn headless(mut self) -> Self {
        self.headless = true;
        self
    }

    /// Lets a headless [`run`](Self::run) process every frame and draw only the one that it saves,
    /// which is much faster on a software driver. [`Canvas::stats`](crate::Canvas::stats) then stays
    /// empty. With the overlay on from the start, all frames are still drawn.
    pub fn skip_unseen_frames(self) -> Self {
        Self { skips_unseen_frames: true, ..self }
    }

    /// Processes and draws frames until the window closes, a system calls `exit`, or
    /// [`Options::frames`] have run. Then it saves the screenshot. However the run ends, the
    /// shutdown stages run once.
    ///
    /// In a browser, the page takes over a game that is not headless: it runs the frames and shows
    /// any error, and the rest of `main` never runs.
    ///
    /// # Errors
    ///
    /// See [`Error`]. A window opens only on the main thread, and only one at a time. Headless
    /// runs work on any thread, side by side.
    pub fn run<R: Schema>(self, registry: &mut Registry<R>) -> Result<(), Error> {
        let mut run = || {
            if let Some(path) = &self.options.screenshot {
                // Reports a mistyped folder before the game is played, not after.
                check_parent_exists(path).map_err(|cause| screenshot_error(path, cause))?;
            }
            #[cfg(target_family = "wasm")]
            if !self.is_headless() {
                self.check(registry)?;
                browser::run(self.clone(), registry);
            }
            let mut runner = self.start(registry)?;
            let result = self.run_frames(&mut runner);
            result.and(runner.shutdown())
        };
        // No player watches a headless run on the desktop, and a dialog would block it.
        if self.is_headless() && !cfg!(target_family = "wasm") {
            return run();
        }
        platform::report_failure(&self.settings.title, run)
    }

    /// Opens the window or the headless context, and leaves the loop to the caller.
    ///
    /// Unless the program has a logger, this installs one that prints warnings and errors, or what
    /// `RUST_LOG` asks for. A headless app makes its assets [blocking](Assets::set_blocking), and
    /// plays no sound aloud.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run). A browser can start only a headless app, because a loop of the
    /// game's own would freeze the page.
    pub fn start<'a, R: Schema>(
        &self,
        registry: &'a mut Registry<R>,
    ) -> Result<Runner<'a, R>, Error> {
        self.check(registry)?;
        #[cfg(target_family = "wasm")]
        if !self.is_headless() {
            let cause = "a loop of the game's own would freeze the page; use `App::run`";
            platform::report_failure("", || Err(Error::no_window(cause)))?;
        }
        Runner::new(self.clone(), registry)
    }

    /// Does what comes before opening a window.
    fn check<R: Schema>(&self, registry: &Registry<R>) -> Result<(), Error> {
        log::install_default_logger();
        check_size(self.size)?;
        check_size(self.window_size())?;
        registry.extra_of::<Window>().map(drop).ok_or(Error::MissingPlugin)
    }

    fn is_headless(&self) -> bool {
        self.headless || self.options.headless
    }

    fn window_size(&self) -> UVec2 {
        let zoom = match self.settings.scaling {
            Scaling::PixelArt => (Viewport::DEFAULT_SIZE / self.size.max(UVec2::ONE)).min_element(),
            _ => 1,
        };
        self.options.size.unwrap_or(self.size * zoom.max(1))
    }

    /// Copies the app's settings into the render plugin's extra data.
    fn configure<R: Schema>(&self, registry: &mut Registry<R>) -> Result<(), Error> {
        let assets = registry.extra_of::<Assets>().ok_or(Error::MissingPlugin)?;
        if self.is_headless() {
            assets.set_blocking(true);
        }
        if let Some(source) = &self.assets {
            assets.set_source(source.clone());
        }
        assets.check_source()?;
        let icon = self.icon.as_ref().and_then(|icon| assets.wait(icon));
        #[cfg(feature = "sound")]
        if self.is_headless() {
            registry
                .extra_of_mut::<crate::sound::Audio>()
                .ok_or(Error::MissingPlugin)?
                .avoid_device();
        }
        crate::plugin::seed(registry, self.options.seed);
        let mut settings = self.settings.clone();
        settings.fullscreen |= self.options.fullscreen;
        registry.extra_of_mut::<Overlay>().ok_or(Error::MissingPlugin)?.visible |=
            self.options.overlay;
        if registry.window().is_real {
            registry.devices().unplug();
        }
        registry.window().open(settings, self.size, self.window_size());
        registry.window().wanted_icon = icon;
        registry.window().is_real = !self.is_headless();
        Ok(())
    }

    fn run_frames<R: Schema>(&self, runner: &mut Runner<'_, R>) -> Result<(), Error> {
        let is_console_driven = self.is_headless() && self.options.console;
        let skips_frames = is_console_driven || (self.skips_unseen_frames && self.is_headless());
        runner.draws = !skips_frames || self.options.overlay;
        if is_console_driven {
            runner.registry_mut().set_frozen(true);
        }
        let never_closes = self.is_headless() && !self.options.console;
        let default_frames = if never_closes { Options::HEADLESS_FRAMES } else { u64::MAX };
        let mut frames_left = self.options.frames.unwrap_or(default_frames);
        // Explorer extracts only the program when a player opens it inside a zip.
        #[cfg(windows)]
        let no_files = (runner.registry().extra_of::<Assets>().cloned())
            .filter(|assets| !platform::has_console() && assets.list().is_empty());
        while frames_left > 0 && runner.is_running() {
            let (start, game) = (Instant::now(), runner.registry_mut());
            let is_paused = game.is_frozen() && game.frames_to_step() == 0;
            frames_left -= u64::from(!(is_paused && self.options.console));
            runner.next_frame()?;
            #[cfg(windows)]
            no_files.as_ref().map_or(Ok(()), check_none_is_missed)?;
            if is_console_driven && runner.registry_mut().frames_to_step() == 0 {
                clock::sleep_until_frame_ends(start);
            }
        }
        save_screenshot(runner)?;
        #[cfg(feature = "scene")]
        if self.is_headless() {
            check_scenes(runner.registry())?;
        }
        Ok(())
    }
}

fn save_screenshot<R: Schema>(runner: &mut Runner<'_, R>) -> Result<(), Error> {
    let Some(path) = runner.app.options.screenshot.clone() else { return Ok(()) };
    runner.screenshot()?.save(&path).map_err(|cause| screenshot_error(&path, cause))
}

/// Fails if a scene never loaded, since nobody watches a headless run to notice.
#[cfg(feature = "scene")]
fn check_scenes<R: Schema>(registry: &Registry<R>) -> Result<(), Error> {
    let unloaded = registry.iter::<&mangle_assets::SceneInstance>().filter(|it| !it.is_loaded());
    let cause = unloaded.filter_map(|instance| instance.error()).next();
    cause.map_or(Ok(()), |cause| Err(Error::NoScene { cause: cause.to_owned() }))
}

/// Fails if the game has asked for a file in vain. With no console, nothing else would say so.
#[cfg(windows)]
fn check_none_is_missed(assets: &Assets) -> Result<(), Error> {
    let mut errors = assets.known().into_iter().filter_map(|asset| asset.error);
    let missing = errors.find(|error| error.kind() == mangle_assets::AssetErrorKind::NotFound);
    missing.map_or(Ok(()), |cause| Err(Error::NoFiles { cause }))
}

fn check_size(size: UVec2) -> Result<(), Error> {
    if size.min_element() == 0 || size.max_element() > Image::MAX_SIDE {
        return Err(Error::BadSize { width: size.x, height: size.y, limit: Image::MAX_SIDE });
    }
    Ok(())
}

fn screenshot_error(path: &Path, cause: io::Error) -> Error {
    Error::Screenshot { path: path.to_owned(), cause }
}
