//! Which keys are down, and the events that report each change.

use mangle_core::prelude::*;

use crate::Key;

/// The event for a key going down, posted in the `First` stage. Auto-repeat sends none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyPressed {
    /// Which key.
    pub key: Key,
}

/// The event for a key coming up, posted in the `First` stage. When the window loses the focus,
/// every held key is released.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyReleased {
    /// Which key.
    pub key: Key,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum KeyChange {
    Down(Key),
    Up(Key),
}

/// The keyboard as this frame sees it, read through `#[extra] keys: &Keys`.
///
/// It changes once a frame, in the `First` stage. A frame runs any number of fixed steps, so to
/// act on a tap exactly once from there, hear [`KeyPressed`] instead.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{Key, Keys, RenderPlugin};
///
/// let mut registry = Registry::<RenderPlugin>::default();
/// registry.extra_of_mut::<Keys>().unwrap().press(Key::Left);
/// registry.process(1.0 / 60.0)?;
///
/// let keys = registry.extra_of::<Keys>().unwrap();
/// assert!(keys.is_held(Key::Left) && keys.just_pressed(Key::Left));
/// assert_eq!(keys.axis(Key::Left, Key::Right), -1.0);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle, Debug, Default)]
#[mangle(leaf)]
pub struct Keys {
    held: Vec<Key>,
    this_frame: Vec<KeyChange>,
    next_frame: Vec<KeyChange>,
}

impl Keys {
    /// Whether the key is down.
    pub fn is_held(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    /// Whether the key went down since the last frame, even if it is already up again.
    pub fn just_pressed(&self, key: Key) -> bool {
        self.this_frame.contains(&KeyChange::Down(key))
    }

    /// Whether the key came up since the last frame.
    pub fn just_released(&self, key: Key) -> bool {
        self.this_frame.contains(&KeyChange::Up(key))
    }

    /// -1 while only `negative` is held, 1 while only `positive` is, and otherwise 0.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.is_held(positive)) - f32::from(self.is_held(negative))
    }

    /// Presses a key as the keyboard would, for tests and replays. The next frame sees it.
    pub fn press(&mut self, key: Key) {
        self.next_frame.push(KeyChange::Down(key));
    }

    /// Releases a key as the keyboard would. The next frame sees it.
    pub fn release(&mut self, key: Key) {
        self.next_frame.push(KeyChange::Up(key));
    }

    /// Applies what happened since the last frame, and reports each real change in order.
    pub(crate) fn begin_frame(&mut self, mut report: impl FnMut(KeyChange)) {
        self.this_frame.clear();
        for change in self.next_frame.drain(..) {
            match change {
                KeyChange::Down(key) if !self.held.contains(&key) => self.held.push(key),
                KeyChange::Up(key) if self.held.contains(&key) => self.held.retain(|&it| it != key),
                _ => continue,
            }
            self.this_frame.push(change);
            report(change);
        }
    }
}
