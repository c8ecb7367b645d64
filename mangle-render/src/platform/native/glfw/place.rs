//! Reads and restores the window's place on the desktop, for `cargo mangle watch`.

use glfw::{Platform, WindowHint};
use mangle_core::prelude::*;

use super::Desktop;
use crate::platform::Place;

/// The window stays hidden until it is in place, and leaves the focus with the text editor.
pub(super) fn hints(place: Place) -> [WindowHint; 3] {
    use WindowHint::{FocusOnShow, Focused, Visible};
    [Visible(false), Focused(place.is_focused), FocusOnShow(place.is_focused)]
}

pub(super) fn size(place: Place) -> UVec2 {
    place.size.clamp(UVec2::ONE, UVec2::splat(crate::base::Image::MAX_SIDE))
}

impl Desktop {
    pub(super) fn read_place(&self) -> Option<Place> {
        let window = &self.window;
        // Windows moves a minimised window far off the screen.
        if window.is_iconified() && cfg!(windows) {
            return None;
        }
        let (position, size) = self.windowed.unwrap_or_else(|| {
            let position = if self.has_positions() { window.get_pos().into() } else { IVec2::ZERO };
            (position, IVec2::from(window.get_size()).max(IVec2::ONE).as_uvec2())
        });
        let (is_maximized, is_focused) = (window.is_maximized(), window.is_focused());
        Some(Place { position, size, is_maximized, is_focused })
    }

    pub(super) fn show_at(&mut self, place: Place) {
        let size = size(place);
        if self.has_positions() {
            self.window.set_pos(place.position.x, place.position.y);
        }
        if place.is_maximized {
            self.window.maximize();
        } else {
            self.window.set_size(size.x as i32, size.y as i32);
        }
        self.window.show();
    }

    fn has_positions(&self) -> bool {
        self.library.glfw.get_platform() != Platform::Wayland
    }
}
