//! What a UI library needs from the window: raw input, the clipboard and the cursor's shape.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{Window, WindowSignal};
use crate::input::Key;

/// How the cursor looks over the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CursorShape {
    /// The usual arrow.
    #[default]
    Arrow,
    /// The beam that is shown over text.
    Text,
    /// A cross, for aiming.
    Crosshair,
    /// A pointing hand.
    Hand,
    /// An arrow to the left and right.
    ResizeHorizontal,
    /// An arrow up and down.
    ResizeVertical,
}

#[derive(Debug, Default)]
pub(crate) struct Clipboard {
    pub(crate) text: String,
    /// Requests that the platform has yet to carry out.
    pub(crate) must_write: bool,
    pub(crate) must_read: bool,
}

type FilterFn = Mutex<dyn FnMut(WindowSignal) -> bool + Send>;

/// A guard that keeps a [filter](Window::add_signal_filter) installed until the guard is dropped.
#[must_use = "the filter is removed when this is dropped"]
pub struct SignalFilter(Arc<FilterFn>);

impl fmt::Debug for SignalFilter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SignalFilter").finish_non_exhaustive()
    }
}

#[derive(Debug, Default)]
pub(super) struct Filters(Vec<Weak<FilterFn>>);

impl Filters {
    pub(super) fn accept(&mut self, signal: WindowSignal) -> bool {
        self.0.retain(|filter| filter.strong_count() > 0);
        let rejects =
            |filter: &Arc<FilterFn>| !filter.lock().unwrap_or_else(PoisonError::into_inner)(signal);
        self.0.iter().filter_map(Weak::upgrade).filter(rejects).count() == 0
    }
}

impl Window {
    /// Calls `filter` with each signal, in order and before the game sees it, whatever other
    /// filters return. If any filter returns `false`, the game never sees the key, click or request
    /// to close. Changes of size, focus and minimising always take effect.
    ///
    /// Let every release through, or a key may stay held. A release whose press was filtered out is
    /// ignored. Gamepad input is not filtered.
    ///
    /// ```
    /// use mangle_core::prelude::*;
    /// use mangle_render::prelude::*;
    ///
    /// let mut registry = Registry::<RenderPlugin>::default();
    /// let window = registry.extra_of_mut::<Window>().unwrap();
    /// let _stubborn = window.add_signal_filter(|signal| signal != WindowSignal::CloseRequested);
    ///
    /// let mut runner = App::new("Stubborn").size(64, 64).headless().start(&mut registry)?;
    /// runner.simulate(WindowSignal::CloseRequested);
    /// runner.next_frame()?;
    /// assert!(runner.is_running());
    /// # Ok::<(), mangle_render::Error>(())
    /// ```
    pub fn add_signal_filter(
        &mut self,
        filter: impl FnMut(WindowSignal) -> bool + Send + 'static,
    ) -> SignalFilter {
        let filter = SignalFilter(Arc::new(Mutex::new(filter)));
        self.filters.0.push(Arc::downgrade(&filter.0));
        filter
    }

    /// The character that the player's keyboard layout puts on a key, such as `'z'` on [`Key::Y`]
    /// in German. A browser that doesn't tell its layout gives it only once the key was pressed.
    pub fn key_label(&self, key: Key) -> Option<char> {
        self.key_labels.iter().find(|known| known.0 == key).map(|known| known.1)
    }

    pub(crate) fn set_key_label(&mut self, key: Key, label: char) {
        match self.key_labels.iter_mut().find(|known| known.0 == key) {
            Some(known) => known.1 = label,
            None => self.key_labels.push((key, label)),
        }
    }

    /// The clipboard's text, as it was last [set](Self::set_clipboard) or
    /// [fetched](Self::fetch_clipboard).
    pub fn clipboard(&self) -> &str {
        &self.clipboard.text
    }

    /// Puts text on the system's clipboard. A headless app has a clipboard of its own.
    pub fn set_clipboard(&mut self, text: impl Into<String>) {
        (self.clipboard.text, self.clipboard.must_write) = (text.into(), true);
    }

    /// Requests that the system's clipboard be read before the next frame. If it holds no text,
    /// [`clipboard`](Self::clipboard) becomes empty.
    pub fn fetch_clipboard(&mut self) {
        self.clipboard.must_read = true;
    }

    /// The cursor's shape over the window.
    pub fn cursor_shape(&self) -> CursorShape {
        self.settings.cursor_shape
    }

    /// Sets the cursor's shape over the window.
    pub fn set_cursor_shape(&mut self, shape: CursorShape) {
        self.settings.cursor_shape = shape;
    }
}
