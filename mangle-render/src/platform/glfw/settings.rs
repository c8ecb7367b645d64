//! Makes the real window as the game wants it.

use glfw::{Cursor, CursorMode, StandardCursor, SwapInterval, WindowMode};
use mangle_core::prelude::*;

use super::library::Library;
use crate::base::error::Error;
use crate::window::{Clipboard, CursorShape, Settings, Window};

/// What the real window has been told.
#[derive(Default)]
pub(super) struct Applied {
    settings: Option<Settings>,
    /// While it is fullscreen, the position and size to come back to.
    windowed: Option<(IVec2, UVec2)>,
}

impl Applied {
    /// Says whether there was anything to do, as there always is the first time.
    pub(super) fn update(
        &mut self,
        library: &mut Library,
        real: &mut glfw::PWindow,
        window: &mut Window,
    ) -> Result<bool, Error> {
        let size = window.wanted_size.take().map(|points| window.measure(points).0);
        let (old, new) = (self.settings.as_ref(), &window.settings);
        if size.is_none() && old == Some(new) {
            return Ok(false);
        }
        if old.is_none_or(|old| old.title != new.title) {
            real.set_title(&printable(&new.title));
        }
        real.set_cursor_mode(if new.cursor_visible {
            CursorMode::Normal
        } else {
            CursorMode::Hidden
        });
        if old.map_or(CursorShape::Arrow, |old| old.cursor_shape) != new.cursor_shape {
            real.set_cursor(standard_cursor(new.cursor_shape).map(Cursor::standard));
        }
        match (size, &mut self.windowed) {
            (Some(size), Some((_, later))) => *later = size,
            (Some(size), None) => real.set_size(size.x as i32, size.y as i32),
            (None, _) => {}
        }
        let switches = old.is_some_and(|old| old.fullscreen) != new.fullscreen;
        if switches && new.fullscreen {
            self.windowed = fill_monitor(&mut library.glfw, real);
        } else if switches && let Some((at, size)) = self.windowed.take() {
            real.set_monitor(WindowMode::Windowed, at.x, at.y, size.x, size.y, None);
        }
        // Some drivers forget it when the window changes its mode.
        if switches || old.is_none_or(|old| old.vsync != new.vsync) {
            library.make_current(real)?;
            library.glfw.set_swap_interval(SwapInterval::Sync(new.vsync.into()));
        }
        self.settings = Some(new.clone());
        Ok(true)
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

pub(super) fn share_clipboard(real: &mut glfw::Window, clipboard: &mut Clipboard) {
    if std::mem::take(&mut clipboard.must_write) {
        real.set_clipboard_string(&printable(&clipboard.text));
    }
    if std::mem::take(&mut clipboard.must_read) {
        clipboard.text = real.get_clipboard_string().unwrap_or_default();
    }
}

/// A NUL would panic inside the glfw crate.
pub(super) fn printable(text: &str) -> String {
    text.replace('\0', "")
}

/// Gives the position and size that the window had, unless there is no monitor.
fn fill_monitor(glfw: &mut glfw::Glfw, real: &mut glfw::Window) -> Option<(IVec2, UVec2)> {
    let (at, size) = (IVec2::from(real.get_pos()), IVec2::from(real.get_size()).max(IVec2::ONE));
    glfw.with_connected_monitors(|_, monitors| {
        let modes = monitors.iter().filter_map(|it| Some((&**it, it.get_video_mode()?)));
        let (monitor, mode) = modes.min_by_key(|(monitor, mode)| {
            let (corner, middle) = (IVec2::from(monitor.get_pos()), at + size / 2);
            let nearest = middle.clamp(corner, corner + uvec2(mode.width, mode.height).as_ivec2());
            nearest.manhattan_distance(middle)
        })?;
        let rate = Some(mode.refresh_rate);
        real.set_monitor(WindowMode::FullScreen(monitor), 0, 0, mode.width, mode.height, rate);
        Some((at, size.as_uvec2()))
    })
}
