//! Applies the game's window settings and clipboard requests to the GLFW window.

use glfw::{Cursor, CursorMode, PixelImage, Platform, StandardCursor, SwapInterval, WindowMode};
use mangle_core::prelude::*;

use super::Desktop;
use crate::base::{Error, Image};
use crate::window::{Clipboard, CursorShape, Window};

impl Desktop {
    /// Applies the settings that changed, and returns whether any did. The first call applies all.
    pub(super) fn apply_settings(&mut self, window: &mut Window) -> Result<bool, Error> {
        let Self { library, window: native, .. } = self;
        if let Some(icon) = window.wanted_icon.take() {
            set_icon(&library.glfw, native, &icon);
        }
        let size = window.wanted_size.take().map(|points| window.measure(points).0);
        let (old, new) = (self.settings.as_ref(), &window.settings);
        if size.is_none() && old == Some(new) {
            return Ok(false);
        }
        if old.is_none_or(|old| old.title != new.title) {
            native.set_title(&without_nul(&new.title));
        }
        native.set_cursor_mode(match (new.cursor_captured, new.cursor_visible) {
            (true, _) => CursorMode::Disabled,
            (false, true) => CursorMode::Normal,
            (false, false) => CursorMode::Hidden,
        });
        if new.cursor_captured != self.captured_at.is_some() {
            if library.glfw.supports_raw_motion() {
                native.set_raw_mouse_motion(new.cursor_captured);
            }
            self.captured_at = new.cursor_captured.then(|| native.get_cursor_pos().into());
        }
        if old.map_or(CursorShape::Arrow, |old| old.cursor_shape) != new.cursor_shape {
            native.set_cursor(standard_cursor(new.cursor_shape).map(Cursor::standard));
        }
        match (size, &mut self.windowed) {
            (Some(size), Some((_, restored))) => *restored = size,
            (Some(size), None) => native.set_size(size.x as i32, size.y as i32),
            (None, _) => {}
        }
        let changes_mode = old.is_some_and(|old| old.fullscreen) != new.fullscreen;
        if changes_mode && new.fullscreen {
            self.windowed = enter_fullscreen(&mut library.glfw, native);
        } else if changes_mode && let Some((position, size)) = self.windowed.take() {
            native.set_monitor(WindowMode::Windowed, position.x, position.y, size.x, size.y, None);
        }
        // Some drivers reset the swap interval when the window enters or leaves fullscreen.
        if changes_mode || old.is_none_or(|old| old.vsync != new.vsync) {
            library.make_current(native)?;
            library.glfw.set_swap_interval(SwapInterval::Sync(new.vsync.into()));
        }
        self.settings = Some(new.clone());
        Ok(true)
    }
}

/// macOS and Wayland take an icon only from the program's package.
fn set_icon(glfw: &glfw::Glfw, native: &mut glfw::Window, icon: &Image) {
    if matches!(glfw.get_platform(), Platform::Win32 | Platform::X11) {
        let pixels = icon.pixels().iter().map(|&pixel| u32::from_ne_bytes(pixel)).collect();
        let UVec2 { x: width, y: height } = icon.size();
        native.set_icon_from_pixels(vec![PixelImage { width, height, pixels }]);
    }
}

fn standard_cursor(shape: CursorShape) -> Option<StandardCursor> {
    match shape {
        CursorShape::Arrow => None,
        CursorShape::Text => Some(StandardCursor::IBeam),
        CursorShape::Crosshair => Some(StandardCursor::Crosshair),
        CursorShape::Hand => Some(StandardCursor::Hand),
        CursorShape::ResizeHorizontal => Some(StandardCursor::HResize),
        CursorShape::ResizeVertical => Some(StandardCursor::VResize),
    }
}

pub(super) fn sync_clipboard(native: &mut glfw::Window, clipboard: &mut Clipboard) {
    if std::mem::take(&mut clipboard.must_write) {
        native.set_clipboard_string(&without_nul(&clipboard.text));
    }
    if std::mem::take(&mut clipboard.must_read) {
        clipboard.text = native.get_clipboard_string().unwrap_or_default();
    }
}

/// A NUL would panic inside the glfw crate.
pub(super) fn without_nul(text: &str) -> String {
    text.replace('\0', "")
}

/// Fills the monitor nearest to the window's centre. Returns the window's previous position and size,
/// or `None` if there is no monitor.
fn enter_fullscreen(glfw: &mut glfw::Glfw, native: &mut glfw::Window) -> Option<(IVec2, UVec2)> {
    // Wayland tells no window where it is.
    let is_wayland = glfw.get_platform() == Platform::Wayland;
    let position = if is_wayland { IVec2::ZERO } else { native.get_pos().into() };
    let size = IVec2::from(native.get_size()).max(IVec2::ONE);
    glfw.with_connected_monitors(|_, monitors| {
        let modes = monitors.iter().filter_map(|it| Some((&**it, it.get_video_mode()?)));
        let (monitor, mode) = modes.min_by_key(|(monitor, mode)| {
            let (corner, middle) = (IVec2::from(monitor.get_pos()), position + size / 2);
            let nearest = middle.clamp(corner, corner + uvec2(mode.width, mode.height).as_ivec2());
            nearest.manhattan_distance(middle)
        })?;
        let rate = Some(mode.refresh_rate);
        native.set_monitor(WindowMode::FullScreen(monitor), 0, 0, mode.width, mode.height, rate);
        Some((position, size.as_uvec2()))
    })
}
