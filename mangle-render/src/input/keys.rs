//! The keyboard: which keys are down, and what was typed.

use mangle_core::prelude::*;

use super::buttons::{Buttons, button_methods};
use super::phase::{Accumulator, Phase};
use super::{InputPlugin, Key, KeyPressed, KeyReleased, KeyRepeated, TextTyped};

#[derive(Clone, Copy, Debug)]
enum RawInput {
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
    text: Accumulator<String>,
    queue: Vec<RawInput>,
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

    /// Presses a key in the next frame, for tests and replays.
    pub fn press(&mut self, key: Key) {
        self.queue.push(RawInput::Press(key));
    }

    /// Makes a held key send [`KeyRepeated`] in the next frame.
    pub fn repeat(&mut self, key: Key) {
        self.queue.push(RawInput::Repeat(key));
    }

    /// Releases a key in the next frame.
    pub fn release(&mut self, key: Key) {
        self.queue.push(RawInput::Release(key));
    }

    /// Releases every key in the next frame, as losing the focus does.
    pub fn release_all(&mut self) {
        self.queue.push(RawInput::ReleaseAll);
    }

    /// Types text in the next frame, without pressing any key.
    pub fn type_text(&mut self, text: &str) {
        self.queue.extend(text.chars().map(RawInput::Text));
    }

    pub(super) fn enter_phase(&mut self, phase: Phase) {
        self.buttons.enter_phase(phase);
        self.text.enter_phase(phase);
    }

    /// Applies the queued input, and posts an event for each change of state.
    pub(super) fn deliver(&mut self, cx: &mut Context<InputPlugin>) {
        let buttons = &mut self.buttons;
        for input in self.queue.drain(..) {
            match input {
                RawInput::Press(key) if buttons.set(key, true) => cx.post(KeyPressed { key }),
                RawInput::Repeat(key) if buttons.state(key).held => cx.post(KeyRepeated { key }),
                RawInput::Release(key) if buttons.set(key, false) => cx.post(KeyReleased { key }),
                RawInput::Press(_) | RawInput::Repeat(_) | RawInput::Release(_) => {}
                RawInput::ReleaseAll => buttons.release_all(|key| cx.post(KeyReleased { key })),
                RawInput::Text(character) => {
                    self.text.record(|text| text.push(character));
                    cx.post(TextTyped { character });
                }
            }
        }
    }
}
