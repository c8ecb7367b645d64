//! The choices that differ from one run of a game to the next.

use std::path::PathBuf;

use mangle_core::prelude::UVec2;

/// How to run a game this time. [`CommandLine`](crate::CommandLine) reads it from the program's
/// arguments, and a test can fill it in.
///
/// ```
/// let mut options = mangle_render::Options::default();
/// options.headless = true;
/// options.frames = Some(60);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Draw off screen, with no window. Each frame is then exactly 1/60 s long.
    pub headless: bool,
    /// Start in fullscreen, whatever the [`App`](crate::App) says.
    pub fullscreen: bool,
    /// The window's size in points, or the picture's in a headless run. The screen is
    /// [scaled](crate::Scaling) to it.
    pub size: Option<UVec2>,
    /// Stop after this many frames. Without it a window stays open until it is closed, and a
    /// headless run stops after 600.
    pub frames: Option<u64>,
    /// Save the last frame here, as a PNG with as many pixels as the window.
    pub screenshot: Option<PathBuf>,
    /// Start with the [`Overlay`](crate::Overlay) shown.
    pub overlay: bool,
    /// A console drives the game, and frozen frames don't count towards [`frames`](Self::frames). A
    /// headless run then starts frozen, keeps to real time unless stepping, and has no default limit.
    pub console: bool,
    /// The seed that the game's [`Random`](mangle_core::Random) gets when the app starts.
    pub seed: u64,
}

impl Options {
    /// Ten seconds, so that a run with no window to close always ends.
    pub(crate) const HEADLESS_FRAMES: u64 = 600;
}
