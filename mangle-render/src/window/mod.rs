//! The window, as data that systems read and set.

mod events;
mod game_area;
mod signal;
mod ui_support;

use mangle_core::prelude::*;

use self::events::Told;
pub(crate) use self::events::WindowPlugin;
pub use self::events::{CloseRequested, WindowFocused, WindowMinimized, WindowResized};
pub(crate) use self::signal::{Extras, refit};
pub use self::signal::{Modifiers, WindowSignal};
pub(crate) use self::ui_support::Clipboard;
use self::ui_support::Filters;
pub use self::ui_support::{CursorShape, SignalFilter};
use crate::base::geometry::Rect;
use crate::base::image::Image;
use crate::base::viewport::Viewport;

/// What becomes of the [screen](crate::Canvas::screen) when the window has another size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Scaling {
    /// It keeps the size given to [`App::size`](crate::App::size), and is shown as large as fits,
    /// between black bars.
    #[default]
    Fit,
    /// It has the window's size in points, so a larger window shows more.
    Follow,
}

/// What the game wants of the window.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub(crate) title: String,
    pub(crate) scaling: Scaling,
    pub(crate) vsync: bool,
    pub(crate) fullscreen: bool,
    pub(crate) cursor_visible: bool,
    pub(crate) cursor_shape: CursorShape,
}

impl Default for Settings {
    fn default() -> Self {
        let (title, scaling, cursor_shape) = Default::default();
        Self { title, scaling, vsync: true, fullscreen: false, cursor_visible: true, cursor_shape }
    }
}

/// The window, read and set through `#[extra] window: &mut Window`. What is set takes effect before
/// the next frame. A headless app has one too, which does as it is told.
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
#[derive(Mangle, Debug)]
#[mangle(leaf, transient)]
pub struct Window {
    pub(crate) settings: Settings,
    /// In points, until the backend takes it.
    pub(crate) wanted_size: Option<UVec2>,
    /// Whether the devices were fed by the system.
    pub(crate) is_real: bool,
    fitted_screen: UVec2,
    game_area: Option<Rect>,
    filters: Filters,
    pub(crate) clipboard: Clipboard,
    /// These three are from the last time that the window wasn't empty.
    units: UVec2,
    pixels: UVec2,
    scale: f32,
    empty: bool,
    iconified: bool,
    focused: bool,
    /// In `units`.
    cursor: Option<Vec2>,
    close_requested: bool,
    /// The first frame is told of no change.
    told: Option<Told>,
}

impl Default for Window {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            wanted_size: None,
            is_real: false,
            fitted_screen: Viewport::DEFAULT_SIZE,
            game_area: None,
            filters: Filters::default(),
            clipboard: Clipboard::default(),
            units: Viewport::DEFAULT_SIZE,
            pixels: Viewport::DEFAULT_SIZE,
            scale: 1.0,
            empty: false,
            iconified: false,
            focused: true,
            cursor: None,
            close_requested: false,
            told: None,
        }
    }
}

impl Window {
    /// Its size in points, which is never zero: a minimised window keeps the size it had.
    pub fn size(&self) -> Vec2 {
        self.pixels.as_vec2() / self.scale
    }

    /// Asks for a size in points. The system may give another, and in fullscreen it is the size to
    /// come back to. Each side is kept from 1 to [`Image::MAX_SIDE`].
    pub fn set_size(&mut self, width: u32, height: u32) {
        let size = uvec2(width, height);
        self.wanted_size = Some(size.clamp(UVec2::ONE, UVec2::splat(Image::MAX_SIDE)));
    }

    /// Its size in pixels, which is never zero.
    pub fn pixels(&self) -> UVec2 {
        self.pixels
    }

    /// How many pixels make a point.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Whether it gets the keys. It is taken to, until the system says otherwise.
    pub fn is_focused(&self) -> bool {
        self.focused
    }

    /// Whether it is minimised or squashed flat. Frames go on, and aren't drawn.
    pub fn is_minimized(&self) -> bool {
        self.iconified || self.empty
    }

    /// Its title.
    pub fn title(&self) -> &str {
        &self.settings.title
    }

    /// Sets its title.
    pub fn set_title(&mut self, title: impl AsRef<str>) {
        title.as_ref().clone_into(&mut self.settings.title);
    }

    /// What becomes of the screen when the window has another size.
    pub fn scaling(&self) -> Scaling {
        self.settings.scaling
    }

    /// Sets what becomes of the screen when the window has another size.
    pub fn set_scaling(&mut self, scaling: Scaling) {
        self.settings.scaling = scaling;
    }

    /// Whether frames are asked to wait for the display.
    pub fn has_vsync(&self) -> bool {
        self.settings.vsync
    }

    /// Sets whether frames wait for the display. The driver has the last word.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.settings.vsync = vsync;
    }

    /// Whether it is asked to fill its monitor.
    pub fn is_fullscreen(&self) -> bool {
        self.settings.fullscreen
    }

    /// Fills the monitor that it is on, at that monitor's own resolution, or goes back to where it
    /// was.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.settings.fullscreen = fullscreen;
    }

    /// Whether the cursor shows over it.
    pub fn is_cursor_visible(&self) -> bool {
        self.settings.cursor_visible
    }

    /// Shows or hides the cursor. Hidden, it still moves, and can leave the window.
    pub fn set_cursor_visible(&mut self, visible: bool) {
        self.settings.cursor_visible = visible;
    }

    /// Turns down this frame's [`CloseRequested`](crate::CloseRequested), say to ask about saving.
    pub fn keep_open(&mut self) {
        self.close_requested = false;
    }

    /// Starts afresh. An app has no say on the cursor, the game area, the filter or the clipboard,
    /// so those stay.
    pub(crate) fn open(&mut self, settings: Settings, screen: UVec2, size: UVec2) {
        let Self { settings: old, game_area, filters, clipboard, .. } = std::mem::take(self);
        let Settings { cursor_visible, cursor_shape, .. } = old;
        self.settings = Settings { cursor_visible, cursor_shape, ..settings };
        (self.fitted_screen, self.game_area) = (screen, game_area);
        (self.filters, self.clipboard) = (filters, clipboard);
        self.resize(size, size, 1.0);
    }

    fn resize(&mut self, units: UVec2, pixels: UVec2, scale: f32) {
        self.empty = units.min(pixels).min_element() == 0;
        if !self.empty {
            let is_usable =
                scale > 0.0 && (pixels.as_vec2() / scale).is_finite() && scale.is_finite();
            (self.units, self.pixels) = (units, pixels);
            self.scale = if is_usable { scale } else { 1.0 };
        }
    }

    /// Its size in the units of [`WindowSignal::CursorMoved`](crate::WindowSignal::CursorMoved).
    pub fn size_in_units(&self) -> UVec2 {
        self.units
    }

    /// The size in `units` and in pixels that it would have at a size in points.
    pub(crate) fn measure(&self, points: UVec2) -> (UVec2, UVec2) {
        let pixels = points.as_vec2() * self.scale;
        let units = pixels * self.units.as_vec2() / self.pixels.as_vec2();
        let whole = |size: Vec2| size.round().as_uvec2().max(UVec2::ONE);
        (whole(units), whole(pixels))
    }
}
