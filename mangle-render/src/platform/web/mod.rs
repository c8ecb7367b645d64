//! The browser's platform: a canvas with WebGL2. `page.js` has the side that touches the document.

mod context;
mod events;
mod gamepads;
#[cfg(debug_assertions)]
pub(super) mod link;
mod main_loop;
mod page;

use std::ffi::OsString;

use mangle_core::prelude::*;

use self::context::WebGl;
pub(crate) use self::main_loop::{Tick, hand_over, report_failure};
use self::page::Page;
pub(crate) use self::page::stop;
use super::{Place, Platform};
use crate::base::Error;
use crate::gpu::{Gl, GpuResult};
use crate::input::GamepadId;
use crate::window::{CursorShape, RenderExtras, Settings, Window};

/// Takes the page's canvas, or else makes a headless context. The page decides the canvas's size.
pub(crate) fn open(
    window: Option<(&str, UVec2)>,
    _: Option<Place>,
) -> Result<Box<dyn Platform>, Error> {
    let webgl = WebGl::new(window.is_none())?;
    Ok(match window {
        None => Box::new(webgl),
        Some(_) => Box::new(Browser { webgl, page: Page::new(), settings: None, pads: Vec::new() }),
    })
}

/// A name, and then the parts of the page's query that start with `--`. Hosts and links add other
/// parts of their own.
pub(crate) fn arguments() -> impl Iterator<Item = OsString> {
    std::iter::once("game".into()).chain(page::flags().into_iter().map(Into::into))
}

/// Ends the program with a text on the page.
pub(crate) fn exit(_status: i32, text: &str) -> ! {
    stop(text);
    std::process::abort()
}

struct Browser {
    webgl: WebGl,
    page: Page,
    /// The settings that the page was last given.
    settings: Option<Settings>,
    /// The gamepad at each of the browser's indices.
    pads: Vec<Option<GamepadId>>,
}

impl Browser {
    fn apply_settings(&mut self, window: &mut Window) {
        // The page has the size and the icon.
        (window.wanted_size, window.wanted_icon) = (None, None);
        let Window { settings, clipboard, .. } = window;
        if self.settings.as_ref() != Some(settings) {
            let cursor = if settings.cursor_visible { css(settings.cursor_shape) } else { "none" };
            self.page.apply(&settings.title, cursor, settings.cursor_captured, settings.fullscreen);
            self.settings = Some(settings.clone());
        }
        if std::mem::take(&mut clipboard.must_write) {
            self.page.write_clipboard(&clipboard.text);
        }
        if std::mem::take(&mut clipboard.must_read) {
            clipboard.text = self.page.clipboard();
        }
    }
}

impl Platform for Browser {
    fn with_gl(&mut self, draw: &mut dyn FnMut(Gl<'_>) -> GpuResult) -> Result<(), Error> {
        self.webgl.with_gl(draw)
    }

    fn poll(&mut self, game: &mut dyn RenderExtras, is_new_game: bool) -> Result<(), Error> {
        self.page.measure(is_new_game);
        while let Some(event) = self.page.next_event() {
            events::forward(&event, game);
        }
        self.apply_settings(game.window());
        let focused = game.window().is_focused();
        gamepads::poll(&mut self.pads, focused, &mut game.devices().gamepads);
        Ok(())
    }

    fn has_new_context(&mut self) -> bool {
        self.webgl.has_new_context()
    }
}

fn css(shape: CursorShape) -> &'static str {
    match shape {
        CursorShape::Arrow => "default",
        CursorShape::Text => "text",
        CursorShape::Crosshair => "crosshair",
        CursorShape::Hand => "pointer",
        CursorShape::ResizeHorizontal => "ew-resize",
        CursorShape::ResizeVertical => "ns-resize",
    }
}
