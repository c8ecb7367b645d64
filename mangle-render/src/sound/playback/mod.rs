//! Plays effects and music through kira.
//!
//! Receivers only record the requests. One system, in the `Last` stage, passes them to the mixer.

mod audio;
mod decode;
mod device;
mod effects;
mod events;
mod mixer;
mod music;
mod output;
mod samples;
#[cfg(feature = "scene")]
mod saving;
mod voice;

use mangle_assets::{AssetPlugin, Assets};
use mangle_core::prelude::*;

pub use self::audio::Audio;
pub use self::events::{PlayMusic, PlaySound, StopMusic};
pub use self::output::AudioOutput;
pub use self::samples::Sound;

#[derive(Schema)]
#[mangle(plugins(AssetPlugin), extra(Audio))]
#[mangle(systems(play_sound, play_music, stop_music, update_audio))]
#[cfg_attr(feature = "scene", mangle(plugins(saving::MusicSavingPlugin)))]
pub(crate) struct SoundPlugin;

#[system]
fn play_sound(#[event] event: &PlaySound, #[extra] audio: &mut Audio) {
    audio.effects.request(event);
}

#[system]
fn play_music(#[event] event: &PlayMusic, #[extra] audio: &mut Audio) {
    audio.music.requested = Some(event.clone());
}

#[system]
fn stop_music(#[event] event: &StopMusic, #[extra] audio: &mut Audio) {
    audio.music.stop(event);
}

#[system(stage = Last, while_paused)]
fn update_audio(
    #[extra] audio: &mut Audio,
    #[extra] assets: &Assets,
    delta: Delta,
    cx: Context<SoundPlugin>,
) {
    audio.update(assets, delta.seconds(), cx.is_paused());
}

/// Clamps `number` to `min..=max`, and replaces NaN with `for_nan`.
fn clamp_or(number: f32, min: f32, max: f32, for_nan: f32) -> f32 {
    if number.is_nan() { for_nan } else { number.clamp(min, max) }
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/sound.md")]
struct Manual;
