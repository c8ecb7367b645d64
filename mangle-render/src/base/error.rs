//! The errors of an [`App`](crate::App).

use std::path::PathBuf;
use std::{fmt, io};

const HEADLESS_HINT: &str =
    if cfg!(target_family = "wasm") { "" } else { "; run with --headless to play without one" };

/// Why an [`App`](crate::App) could not start or go on.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No window could be opened: there is no display, the `window` feature is off, the
    /// caller is not the main thread, or a browser was asked to [`start`](crate::App::start).
    #[error("can't open a window: {cause}{HEADLESS_HINT}")]
    #[non_exhaustive]
    NoWindow {
        /// The reason, in words.
        cause: String,
    },

    /// The driver is missing, is too old, or refused to draw.
    #[error("can't draw with OpenGL 3.3 or OpenGL ES 3: {cause}")]
    #[non_exhaustive]
    OpenGl {
        /// The reason, in words.
        cause: String,
    },

    /// A side of [`App::size`](crate::App::size) or [`Options::size`](crate::Options::size) is
    /// zero or too long.
    #[error("can't draw at {width}x{height}: each side must be from 1 to {limit} pixels")]
    #[non_exhaustive]
    BadSize {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The longest side allowed.
        limit: u32,
    },

    /// The schema doesn't list [`RenderPlugin`](crate::RenderPlugin).
    #[error("the schema has nothing to draw on: add `plugins(RenderPlugin)` to it")]
    MissingPlugin,

    /// The screenshot was not saved. An existing file at the path is unchanged.
    #[error("can't write the screenshot {}: {cause}", path.display())]
    #[non_exhaustive]
    Screenshot {
        /// The screenshot's path.
        path: PathBuf,
        /// The error from the file system.
        cause: io::Error,
    },

    /// A scene or a save could not be read, loaded or written. An app never returns this variant;
    /// it lets `main` use `?` on file errors too.
    #[error(transparent)]
    File(#[from] mangle_core::FileError),

    /// The game's pack of assets is damaged or can't be read. `?` converts any `AssetError` to this
    /// variant.
    #[error(transparent)]
    Assets(#[from] mangle_assets::AssetError),

    /// A game with no console has none of its files, and has asked for one.
    #[error("files are missing; if the game is in a zip, extract all of the zip first ({cause})")]
    #[non_exhaustive]
    NoFiles {
        /// The error for the first file.
        cause: mangle_assets::AssetError,
    },

    /// A headless run ended with a `SceneInstance` whose file had failed and never loaded.
    #[error("a scene never loaded: {cause}")]
    #[non_exhaustive]
    NoScene {
        /// The file, the place and the reason.
        cause: String,
    },

    /// An error from the registry, such as a system that failed. `?` converts any
    /// `mangle_core::Error` to this variant.
    #[error(transparent)]
    Game(#[from] mangle_core::Error),
}

/// Prints as `Display` does, because a `main` that returns an error prints its `Debug` form.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Error {
    pub(crate) fn no_window(cause: impl Into<String>) -> Self {
        Self::NoWindow { cause: cause.into() }
    }

    pub(crate) fn open_gl(cause: impl Into<String>) -> Self {
        Self::OpenGl { cause: cause.into() }
    }
}
