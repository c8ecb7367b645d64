//! The keyboard: which keys are down, and what was typed.

use mangle_core::prelude::*;

use super::buttons::{Buttons, button_methods};
use super::phase::{Moment, Tally};
use super::{InputPlugin, Key, KeyPressed, KeyReleased, KeyRepeated, TextTyped};

#[derive(Clone, Copy, Debug)]
enum Signal {
    Press(Key),
    Repeat(Key),
    Release(Key),
    ReleaseAll,
    Text(char),
}

/// The keyboard, read through `#[extra] keys: &Keys`.
///
/// In the fixed stages "just" means since the last step, and elsewhere since the last frame. So a
/// system sees each tap once, whatever its stage.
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
    buttons: Buttons<Key>,
    text: Tally<String>,
    incoming: Vec<Signal>,
}

impl Keys {
    button_methods!(key: Key);

    /// -1 while only `negative` is held, 1 while only `positive` is, and otherwise 0.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.is_held(positive)) - f32::from(self.is_held(negative))
    }

    /// What was typed since the last frame, or in the fixed stages since the last step. Enter, Tab
    /// and Backspace are keys, and type nothing.
    pub fn text(&self) -> &str {
        self.text.get()
    }

    /// Presses a key as the keyboard would, for tests and replays. The next frame sees it.
    pub fn press(&mut self, key: Key) {
        self.incoming.push(Signal::Press(key));
    }

    /// Makes a held key send [`KeyRepeated`] in the next frame.
    pub fn repeat(&mut self, key: Key) {
        self.incoming.push(Signal::Repeat(key));
    }

    /// Releases a key. The next frame sees it.
    pub fn release(&mut self, key: Key) {
        self.incoming.push(Signal::Release(key));
    }

    /// Releases every key, as losing the focus does. The next frame sees it.
    pub fn release_all(&mut self) {
        self.incoming.push(Signal::ReleaseAll);
    }

    /// Types text, with no key going down. The next frame sees it.
    pub fn type_text(&mut self, text: &str) {
        self.incoming.extend(text.chars().map(Signal::Text));
    }

    pub(super) fn reach(&mut self, moment: Moment) {
        self.buttons.reach(moment);
        self.text.reach(moment);
    }

    /// Applies what happened since the last frame, and posts each real change.
    pub(super) fn deliver(&mut self, cx: &mut Context<InputPlugin>) {
        let buttons = &mut self.buttons;
        for signal in self.incoming.drain(..) {
            match signal {
                Signal::Press(key) if buttons.set(key, true) => cx.post(KeyPressed { key }),
                Signal::Repeat(key) if buttons.state(key).held => cx.post(KeyRepeated { key }),
                Signal::Release(key) if buttons.set(key, false) => cx.post(KeyReleased { key }),
                Signal::Press(_) | Signal::Repeat(_) | Signal::Release(_) => {}
                Signal::ReleaseAll => buttons.release_all(|key| cx.post(KeyReleased { key })),
                Signal::Text(character) => {
                    self.text.record(|text| text.push(character));
                    cx.post(TextTyped { character });
                }
            }
        }
    }
}
