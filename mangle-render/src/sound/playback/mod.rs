//! Plays effects, sources and music through kira.
//!
//! Receivers only record the requests. One system, in the `Last` stage, passes them to the mixer.

/// The builder method for a `bus` field.
macro_rules! bus_setter {
    () => {
        /// Sets [`bus`](Self::bus).
        #[must_use]
        pub fn with_bus(self, bus: impl Into<std::borrow::Cow<'static, str>>) -> Self {
            Self { bus: bus.into(), ..self }
        }
    };
}

mod audio;
mod bus_fields;
mod buses;
mod decode;
mod device;
mod effects;
mod events;
mod inserts;
mod listener;
mod mixer;
mod music;
mod output;
mod samples;
#[cfg(feature = "scene")]
mod saving;
mod sources;
mod voice;

use mangle_assets::{AssetPlugin, Assets};
use mangle_core::prelude::*;
use mangle_transform::Transform2d;
#[cfg(feature = "3d")]
use mangle_transform::Transform3d;

pub use self::audio::Audio;
pub use self::bus_fields::{BusVolume, Muffle, Reverb};
use self::bus_fields::{read_bus_volume, read_muffle, read_reverb};
pub use self::events::{PlayMusic, PlaySound, StopMusic};
pub use self::listener::{SoundListener, SoundPosition};
pub use self::output::AudioOutput;
pub use self::samples::Sound;
pub use self::sources::SoundSource;
use crate::canvas::Canvas;
use crate::canvas::plugin::ClearPlugin;

#[derive(Schema)]
#[mangle(plugins(AssetPlugin, ClearPlugin), extra(Audio))]
#[mangle(systems(play_sound, play_music, stop_music))]
#[mangle(systems(read_listener, place_ears, read_source))]
#[mangle(systems(read_bus_volume, read_muffle, read_reverb, update_audio))]
#[cfg_attr(feature = "scene", mangle(plugins(saving::MusicSavingPlugin)))]
pub(crate) struct SoundPlugin;

#[system]
fn play_sound(#[event] event: &PlaySound, #[extra] audio: &mut Audio) {
    audio.effects.request(event, &audio.ears);
}

#[system]
fn play_music(#[event] event: &PlayMusic, #[extra] audio: &mut Audio) {
    audio.music.requested = Some(event.clone());
}

#[system]
fn stop_music(#[event] event: &StopMusic, #[extra] audio: &mut Audio) {
    audio.music.stop(event);
}

#[system(optional, stage = Last)]
fn read_listener(
    _: &SoundListener,
    transform: Option<&Transform2d>,
    #[cfg(feature = "3d")] transform_3d: Option<&Transform3d>,
    #[extra] audio: &mut Audio,
) {
    audio.ears.listeners.extend(transform.map(|it| SoundPosition::Plane(it.world().position)));
    #[cfg(feature = "3d")]
    audio.ears.listeners.extend(transform_3d.map(|it| SoundPosition::Space(it.world_position())));
}

#[system(stage = Last)]
fn place_ears(#[extra] canvas: &Canvas, #[extra] audio: &mut Audio) {
    audio.ears.update(canvas);
}

#[system(optional, stage = Last)]
fn read_source(
    #[exhaustive] source: &SoundSource,
    transform: Option<&Transform2d>,
    #[owner] owner: Option<&Transform2d>,
    #[cfg(feature = "3d")] transform_3d: Option<&Transform3d>,
    #[cfg(feature = "3d")]
    #[owner]
    owner_3d: Option<&Transform3d>,
    row: AnyHandle,
    #[extra] audio: &mut Audio,
) {
    let position = transform.or(owner).map(|it| it.world().position.into());
    #[cfg(feature = "3d")]
    let position = transform_3d.or(owner_3d).map(|it| it.world_position().into()).or(position);
    audio.sources.add(source, row, position, &audio.ears, &mut audio.mixer);
}

#[system(stage = Last, while_paused)]
fn update_audio(
    #[extra] audio: &mut Audio,
    #[extra] assets: &Assets,
    delta: Delta,
    cx: Context<SoundPlugin>,
) {
    audio.update(assets, delta.seconds(), &cx);
}

/// Clamps `number` to `min..=max`, and replaces NaN with `for_nan`.
fn clamp_or(number: f32, min: f32, max: f32, for_nan: f32) -> f32 {
    if number.is_nan() { for_nan } else { number.clamp(min, max) }
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/sound.md")]
struct Manual;
