//! A game's volume controls.

use std::fmt;

use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;

use super::effects::Effects;
use super::listener::Ears;
use super::mixer::{Mixer, Settings, decibels, glide};
use super::music::Music;
use super::sources::Sources;
use super::{AudioOutput, Sound, SoundPlugin, clamp_or};

/// Extra data that holds the game's volumes, its pause flag and its audio output.
///
/// A change takes effect in the `Last` stage, and also applies to sounds that are already playing.
/// Volumes are linear, from 0 to 1, and default to 1.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_render::prelude::*;
/// #[system]
/// fn turn_down(#[extra] audio: &mut Audio, delta: Delta) {
///     audio.music_volume = (audio.music_volume - delta.seconds()).max(0.2);
/// }
/// ```
#[derive(Mangle)]
#[mangle(leaf, transient)]
pub struct Audio {
    /// Scales everything.
    pub master_volume: f32,
    /// Scales every bus but `"music"`, and so effects and [sources](crate::SoundSource).
    pub effects_volume: f32,
    /// Scales what [`PlayMusic`](crate::PlayMusic) plays.
    pub music_volume: f32,
    /// Pauses music and effects, as pausing the game does. New effects are dropped unless they
    /// [ignore the pause](crate::PlaySound::ignores_pause), and changes of music are deferred.
    pub paused: bool,
    /// Whether the music goes on in a pause, as under a menu that sets its volume.
    pub music_ignores_pause: bool,
    /// Where the sound goes. Changing the output stops the effects, and restarts the music.
    pub output: AudioOutput,
    pub(super) effects: Effects,
    pub(super) music: Music,
    pub(super) sources: Sources,
    pub(super) ears: Ears,
    pub(super) mixer: Mixer,
}

impl Audio {
    /// The sample rate of [`mix`](Self::mix), in hertz.
    pub const OFFLINE_RATE: u32 = 48_000;

    /// The music that was last requested and not stopped, whether or not it is audible.
    pub fn music(&self) -> Option<&Asset<Sound>> {
        self.music.requested.as_ref().map(|requested| &requested.sound)
    }

    /// Changes [`AudioOutput::Device`] to [`AudioOutput::None`], and leaves any other output.
    pub fn avoid_device(&mut self) {
        if self.output == AudioOutput::Device {
            self.output = AudioOutput::None;
        }
    }

    /// Fills `samples` with the next `[left, right]` pairs, which are silent unless the output is
    /// [`AudioOutput::Offline`].
    pub fn mix(&mut self, samples: &mut [[f32; 2]]) {
        self.mixer.mix(samples);
    }

    pub(super) fn update(&mut self, assets: &Assets, seconds: f32, cx: &Context<SoundPlugin>) {
        let paused = self.paused || cx.is_paused();
        let [master, effects, music] = [self.master_volume, self.effects_volume, self.music_volume]
            .map(|volume| clamp_or(volume, 0.0, 1.0, 0.0));
        let (effects, music) = (decibels(master * effects), decibels(master * music));
        let music_paused = paused && !self.music_ignores_pause;
        let sources_paused = paused || cx.is_frozen();
        let lanes = [paused, false, music_paused, sources_paused];
        let settings = Settings { output: self.output, effects, music, paused: lanes };
        if self.mixer.apply(settings, cx.real_delta().seconds()) {
            self.effects.forget_voices();
            self.sources.forget_voices();
            self.music.forget_voices();
        }
        if paused {
            self.effects.pause();
        }
        if !music_paused {
            self.music.update(&mut self.mixer, assets);
        }
        self.effects.steer(&self.ears, glide(seconds));
        self.effects.update(&mut self.mixer, assets, &self.ears, seconds);
        if let Some(update) = self.sources.update {
            update(&mut self.sources, &mut self.mixer, assets, sources_paused, glide(seconds));
        }
    }
}

impl Default for Audio {
    fn default() -> Self {
        Self {
            master_volume: 1.0,
            effects_volume: 1.0,
            music_volume: 1.0,
            paused: false,
            music_ignores_pause: false,
            output: AudioOutput::default(),
            effects: Effects::default(),
            music: Music::default(),
            sources: Sources::default(),
            ears: Ears::default(),
            mixer: Mixer::default(),
        }
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Audio")
            .field("master_volume", &self.master_volume)
            .field("effects_volume", &self.effects_volume)
            .field("music_volume", &self.music_volume)
            .field("paused", &self.paused)
            .field("output", &self.output)
            .field("music", &self.music())
            .finish_non_exhaustive()
    }
}
