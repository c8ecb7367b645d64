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

/// The window's state as of the last events, to detect changes.
#[derive(Clone, Copy, Debug)]
pub(super) struct ReportedState(WindowResized, WindowFocused, WindowMinimized);

impl ReportedState {
    pub(super) fn of(window: &Window) -> Self {
        Self(
            WindowResized { size: window.size(), pixels: window.pixels() },
            WindowFocused { focused: window.is_focused() },
            WindowMinimized { minimized: window.is_minimized() },
        )
    }
}

#[derive(Schema)]
#[mangle(extra(Window), systems(report_window, close_window))]
pub(crate) struct WindowPlugin;

#[system(stage = First)]
fn report_window(#[extra] window: &mut Window, mut cx: Context<WindowPlugin>) {
    let now = ReportedState::of(window);
    let before = window.reported.replace(now).unwrap_or(now);
    if now.0 != before.0 {
        cx.post(now.0);
    }
    if now.1 != before.1 {
        cx.post(now.1);
    }
    if now.2 != before.2 {
        cx.post(now.2);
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
