//! The events of the window.

use mangle_core::prelude::*;

use super::Window;

/// The event for the window's size or scale changing. The size is never zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindowResized {
    /// The new size in points.
    pub size: Vec2,
    /// The new size in pixels.
    pub pixels: UVec2,
}

/// The event for the window gaining or losing the focus. Losing the focus releases all buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WindowFocused {
    /// Whether the window has the focus.
    pub focused: bool,
}

/// The event for the window being minimised or restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WindowMinimized {
    /// Whether the window is minimised.
    pub minimized: bool,
}

/// The event for the player closing the window. The game ends after this frame, unless a receiver
/// calls [`Window::keep_open`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub struct CloseRequested;

#[derive(Schema)]
#[mangle(extra(Window), systems(report_window, close_window))]
pub(crate) struct WindowPlugin;

#[system(stage = First)]
fn report_window(#[extra] window: &mut Window, mut cx: Context<WindowPlugin>) {
    let resized = WindowResized { size: window.size(), pixels: window.pixels() };
    let (focused, minimized) = (window.is_focused(), window.is_minimized());
    let before = window.reported.replace((resized, focused, minimized));
    if let Some((old_size, was_focused, was_minimized)) = before {
        if resized != old_size {
            cx.post(resized);
        }
        if focused != was_focused {
            cx.post(WindowFocused { focused });
        }
        if minimized != was_minimized {
            cx.post(WindowMinimized { minimized });
        }
    }
    if window.close_requested {
        cx.post(CloseRequested);
    }
}

#[system(stage = Last)]
fn close_window(#[extra] window: &Window, mut cx: Context<WindowPlugin>) {
    if window.close_requested {
        cx.exit();
    }
}
