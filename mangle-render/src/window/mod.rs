//! The window, as data that systems read and set.

mod events;
mod game_area;
mod signal;
mod ui_support;

use std::sync::Arc;

use mangle_core::prelude::*;

pub(crate) use self::events::WindowPlugin;
pub use self::events::{CloseRequested, WindowFocused, WindowMinimized, WindowResized};
pub use self::signal::{Modifiers, WindowSignal};
pub(crate) use self::signal::{RenderExtras, update_viewport};
pub(crate) use self::ui_support::Clipboard;
use self::ui_support::Filters;
pub use self::ui_support::{CursorShape, SignalFilter};
use crate::base::{Image, Rect, Viewport};
use crate::input::{FingerId, Key};

/// How the [screen](crate::Canvas::screen) responds when the window is resized.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Scaling {
    /// The screen keeps the size given to [`App::size`](crate::App::size), and is scaled to fit the
    /// window between black bars.
    #[default]
    Fit,
    /// The screen has the window's size in points, so a larger window shows more.
    Follow,
    /// Like `Fit`, but each unit of the screen is one pixel of the art, which covers a whole number of
    /// the window's pixels. The world is drawn on that grid, with sharp images and shapes, and its
    /// camera still moves smoothly.
    PixelArt,
}

/// The settings that the game has requested, which the platform applies.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub(crate) title: String,
    pub(crate) scaling: Scaling,
    pub(crate) vsync: bool,
    pub(crate) fullscreen: bool,
    pub(crate) cursor_visible: bool,
    pub(crate) cursor_captured: bool,
    pub(crate) cursor_shape: CursorShape,
}

impl Default for Settings {
    fn default() -> Self {
        let (title, scaling, fullscreen, cursor_captured, cursor_shape) = Default::default();
        Self {
            title,
            scaling,
            vsync: true,
            fullscreen,
            cursor_visible: true,
            cursor_captured,
            cursor_shape,
        }
    }
}

/// The window, read and set through `#[extra] window: &mut Window`. Changes take effect before the
/// next frame. A headless app has a simulated window, which accepts every change.
///
/// Sizes are in *points*: on a display with a [scale](Self::scale) of 2, a point is two pixels wide.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[system]
/// fn switch_fullscreen(#[extra] keys: &Keys, #[extra] window: &mut Window) {
///     if keys.just_pressed(Key::F11) {
///         window.set_fullscreen(!window.is_fullscreen());
///     }
/// }
/// # #[derive(Schema)] #[mangle(systems(switch_fullscreen), plugins(RenderPlugin))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// # registry.extra_of_mut::<Keys>().unwrap().press(Key::F11);
/// # registry.process(0.0).unwrap();
/// # assert!(registry.extra_of::<Window>().unwrap().is_fullscreen());
/// ```
#[derive(Mangle, Debug, Default)]
#[mangle(leaf, transient)]
pub struct Window {
    pub(crate) settings: Settings,
    /// A requested size in points, until the platform applies it.
    pub(crate) wanted_size: Option<UVec2>,
    /// An icon, until the platform applies it.
    pub(crate) wanted_icon: Option<Arc<Image>>,
    /// Whether the input comes from a real window, rather than from a headless run.
    pub(crate) is_real: bool,
    /// Keeps images sharp when the scaling leaves `PixelArt`, as it does in the editor.
    was_pixel_art: bool,
    game_area: Option<Rect>,
    filters: Filters,
    pub(crate) clipboard: Clipboard,
    sizes: Sizes,
    has_zero_size: bool,
    iconified: bool,
    has_lost_focus: bool,
    /// The cursor's position, in `Sizes::units`.
    cursor: Option<Vec2>,
    /// The fingers that are down, and which of them acts as the mouse.
    fingers: Vec<FingerId>,
    mouse_finger: Option<FingerId>,
    key_labels: Vec<(Key, char)>,
    pub(crate) close_requested: bool,
    /// The `(size, is_focused, is_minimized)` of the last frame. `None` until the first frame,
    /// which therefore posts no change events.
    reported: Option<(WindowResized, bool, bool)>,
}

/// `units`, `pixels` and `scale` keep their last values while the window's size is zero.
#[derive(Debug)]
struct Sizes {
    fitted_screen: UVec2,
    units: UVec2,
    pixels: UVec2,
    scale: f32,
}

impl Default for Sizes {
    fn default() -> Self {
        let size = Viewport::DEFAULT_SIZE;
        Self { fitted_screen: size, units: size, pixels: size, scale: 1.0 }
    }
}

impl Window {
    /// The size in points, which is never zero: a minimised window keeps its last size.
    pub fn size(&self) -> Vec2 {
        self.sizes.pixels.as_vec2() / self.sizes.scale
    }

    /// Requests a size in points, with each side clamped to between 1 and [`Image::MAX_SIDE`]. The
    /// system may choose another size. In fullscreen, this sets the size to return to.
    pub fn set_size(&mut self, width: u32, height: u32) {
        let size = uvec2(width, height);
        self.wanted_size = Some(size.clamp(UVec2::ONE, UVec2::splat(Image::MAX_SIDE)));
    }

    /// The size in pixels, which is never zero.
    pub fn pixels(&self) -> UVec2 {
        self.sizes.pixels
    }

    /// How many pixels make a point.
    pub fn scale(&self) -> f32 {
        self.sizes.scale
    }

    /// Whether the window has the keyboard focus. `true` until the system reports otherwise.
    pub fn is_focused(&self) -> bool {
        !self.has_lost_focus
    }

    /// Whether the window is minimised or has a size of zero. Frames are then processed, but not
    /// drawn.
    pub fn is_minimized(&self) -> bool {
        self.iconified || self.has_zero_size
    }

    /// The title.
    pub fn title(&self) -> &str {
        &self.settings.title
    }

    /// Sets the title.
    pub fn set_title(&mut self, title: impl AsRef<str>) {
        title.as_ref().clone_into(&mut self.settings.title);
    }

    /// How the screen responds when the window is resized.
    pub fn scaling(&self) -> Scaling {
        self.settings.scaling
    }

    /// Sets how the screen responds when the window is resized.
    pub fn set_scaling(&mut self, scaling: Scaling) {
        self.was_pixel_art |= self.scaling() == Scaling::PixelArt;
        self.settings.scaling = scaling;
    }

    /// Whether vsync is requested.
    pub fn has_vsync(&self) -> bool {
        self.settings.vsync
    }

    /// Requests vsync on or off. The driver may override the request.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.settings.vsync = vsync;
    }

    /// Whether fullscreen is requested.
    pub fn is_fullscreen(&self) -> bool {
        self.settings.fullscreen
    }

    /// Enters fullscreen on the window's monitor, at the monitor's resolution, or returns to the
    /// previous position and size.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.settings.fullscreen = fullscreen;
    }

    /// Whether the cursor is visible over the window.
    pub fn is_cursor_visible(&self) -> bool {
        self.settings.cursor_visible
    }

    /// Shows or hides the cursor. A hidden cursor still moves, and can leave the window.
    pub fn set_cursor_visible(&mut self, visible: bool) {
        self.settings.cursor_visible = visible;
    }

    /// Whether capturing the cursor is requested.
    pub fn is_cursor_captured(&self) -> bool {
        self.settings.cursor_captured
    }

    /// Captures the cursor, as for a first-person camera, or lets it go. A captured cursor is hidden
    /// and stays in place, and [`Mouse::motion`](crate::Mouse::motion) is raw and has no bounds.
    ///
    /// The cursor is free while the window lacks the focus. A browser captures it only just after a
    /// key press or a click, and otherwise at the next click. It frees the cursor at Escape, until
    /// the next click. The game gets that click too.
    pub fn set_cursor_captured(&mut self, captured: bool) {
        self.settings.cursor_captured = captured;
    }

    /// Cancels this frame's [`CloseRequested`](crate::CloseRequested), for example to ask about
    /// saving.
    pub fn keep_open(&mut self) {
        self.close_requested = false;
    }

    /// Resets the state for a newly opened window. The cursor settings, the game area, the filters
    /// and the clipboard are kept, because `App` has no settings for them.
    pub(crate) fn open(&mut self, settings: Settings, screen: UVec2, size: UVec2) {
        let Self { settings: old, game_area, filters, clipboard, .. } = std::mem::take(self);
        let Settings { cursor_visible, cursor_captured, cursor_shape, .. } = old;
        self.settings = Settings { cursor_visible, cursor_captured, cursor_shape, ..settings };
        (self.sizes.fitted_screen, self.game_area) = (screen, game_area);
        (self.filters, self.clipboard) = (filters, clipboard);
        self.resize(size, size, 1.0);
    }

    fn resize(&mut self, units: UVec2, pixels: UVec2, scale: f32) {
        self.has_zero_size = units.min(pixels).min_element() == 0;
        if !self.has_zero_size {
            let is_usable =
                scale > 0.0 && (pixels.as_vec2() / scale).is_finite() && scale.is_finite();
            (self.sizes.units, self.sizes.pixels) = (units, pixels);
            self.sizes.scale = if is_usable { scale } else { 1.0 };
        }
    }

    /// The size in the units of [`WindowSignal::CursorMoved`](crate::WindowSignal::CursorMoved).
    pub fn size_in_units(&self) -> UVec2 {
        self.sizes.units
    }

    fn units_to_pixels(&self, point: Vec2) -> Vec2 {
        point * self.sizes.pixels.as_vec2() / self.sizes.units.as_vec2()
    }

    /// Converts a size in points to `(units, pixels)`.
    pub(crate) fn measure(&self, points: UVec2) -> (UVec2, UVec2) {
        let pixels = points.as_vec2() * self.sizes.scale;
        let units = pixels * self.sizes.units.as_vec2() / self.sizes.pixels.as_vec2();
        let whole = |size: Vec2| size.round().as_uvec2().max(UVec2::ONE);
        (whole(units), whole(pixels))
    }
}
