//! The keyboard: which keys are down, and what was typed.

use mangle_core::prelude::*;

use super::arriving::{Change, Device, Input, Queue};
use super::buttons::{Buttons, button_methods};
use super::phase::{Accumulator, Phase};
use super::{InputPlugin, Key, KeyPressed, KeyReleased, KeyRepeated, TextTyped};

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
    buttons: Buttons,
    text: Accumulator<String>,
    pub(super) queue: Queue,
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
        self.queue.input(Input::KeyPressed(key));
    }

    /// Makes a held key send [`KeyRepeated`] in the next frame.
    pub fn repeat(&mut self, key: Key) {
        self.queue.input(Input::KeyRepeated(key));
    }

    /// Releases a key in the next frame.
    pub fn release(&mut self, key: Key) {
        self.queue.input(Input::KeyReleased(key));
    }

    /// Releases every key in the next frame, as losing the focus does.
    pub fn release_all(&mut self) {
        self.queue.push(Change::ReleaseAll(Device::Keys));
    }

    /// Types text in the next frame, without pressing any key.
    pub fn type_text(&mut self, text: &str) {
        text.chars().for_each(|character| self.queue.input(Input::Text(character)));
    }

    pub(super) fn enter_phase(&mut self, phase: Phase) {
        self.buttons.enter_phase(phase);
        self.text.enter_phase(phase);
    }

    /// Applies an input if it is the keyboard's, and posts its event.
    pub(super) fn apply(&mut self, input: Input, cx: &mut Context<InputPlugin>) {
        let buttons = &mut self.buttons;
        match input {
            Input::KeyPressed(key) if buttons.set(key as u8, true) => cx.post(KeyPressed { key }),
            Input::KeyRepeated(key) if buttons.state(key as u8).held => {
                cx.post(KeyRepeated { key })
            }
            Input::KeyReleased(key) if buttons.set(key as u8, false) => {
                cx.post(KeyReleased { key })
            }
            Input::Text(character) => {
                self.text.record(|text| text.push(character));
                cx.post(TextTyped { character });
            }
            _ => {}
        }
    }
}
