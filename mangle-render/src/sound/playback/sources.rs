//! Loops that belong to rows.
//!
//! A source holds no state. Each frame lists the sources again, and matches the audible ones with
//! the voices that play. So drops, loads and edits need no special case.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use kira::Tween;
use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;

use super::listener::{Ears, Heard, SoundPosition};
use super::mixer::{Lane, Mixer, decibels};
use super::voice::{Cue, VoiceHandle};
use super::{Sound, clamp_or};

/// The most sources that play at once.
const MAX_SOURCES: usize = 64;
/// The most sources of one sound that play at once. Copies that start together add up in phase.
const MAX_COPIES: usize = 4;
/// A loop may start or stop at any sample, and this fade keeps that from clicking.
const FADE: Duration = Duration::from_millis(50);

/// Loops a sound at the transform beside it, in 2D or 3D, for as long as it exists.
///
/// With no transform it uses its owner's, and if there is none, it is heard everywhere. It is silent
/// while the game is paused or frozen. Changes to its fields apply while it plays.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_render::prelude::*;
/// #[derive(Mangle)]
/// struct Fall(Transform2d, SoundSource);
///
/// let fall = Fall(Transform2d::IDENTITY, SoundSource::new("water.wav").with_range(200.0));
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct SoundSource {
    /// The sound to loop.
    pub sound: Asset<Sound>,
    /// The linear volume, from 0 to 1. At 0 the source is off.
    #[cfg_attr(feature = "scene", serde(default = "crate::base::serialization::one"))]
    pub volume: f32,
    /// The playback speed, from 1/16 to 16.
    #[cfg_attr(feature = "scene", serde(default = "crate::base::serialization::one"))]
    pub pitch: f32,
    /// The distance at which the sound has faded to silence. The default, 0, stands for the width
    /// of the view in 2D, and for 40 metres in 3D.
    #[cfg_attr(feature = "scene", serde(default))]
    pub range: f32,
    /// The name of the bus to play on. Empty, the default, stands for `"effects"`.
    #[cfg_attr(feature = "scene", serde(default))]
    pub bus: Cow<'static, str>,
}

impl SoundSource {
    /// Loops the sound at full volume and normal pitch.
    pub fn new(sound: impl Into<Asset<Sound>>) -> Self {
        Self { sound: sound.into(), volume: 1.0, pitch: 1.0, range: 0.0, bus: Cow::Borrowed("") }
    }

    setters!(with_volume => volume: f32, with_pitch => pitch: f32, with_range => range: f32);
    bus_setter!();
}

impl Default for SoundSource {
    /// A source with no sound, which is silent.
    fn default() -> Self {
        Self::new("")
    }
}

/// A source that is in range in this frame.
struct Audible {
    row: AnyHandle,
    sound: Asset<Sound>,
    bus: usize,
    pitch: f32,
    heard: Heard,
}

struct Playing {
    row: AnyHandle,
    sound: Arc<Sound>,
    bus: usize,
    voice: VoiceHandle,
    is_claimed: bool,
}

type Update = fn(&mut Sources, &mut Mixer, &Assets, bool, Tween);

#[derive(Default)]
pub(super) struct Sources {
    audible: Vec<Audible>,
    playing: Vec<Playing>,
    /// Set by the first source, so that a game with none doesn't link the code.
    pub(super) update: Option<Update>,
}

impl Sources {
    pub(super) fn add(
        &mut self,
        source: &SoundSource,
        row: AnyHandle,
        position: Option<SoundPosition>,
        ears: &Ears,
        mixer: &mut Mixer,
    ) {
        self.update = Some(Self::play);
        let mut heard = ears.hear(position, source.range);
        heard.gain *= clamp_or(source.volume, 0.0, 1.0, 0.0);
        if heard.gain > 0.001 && !source.sound.path().is_empty() {
            let (sound, bus) = (source.sound.clone(), mixer.bus(&source.bus));
            self.audible.push(Audible { row, sound, bus, pitch: source.pitch, heard });
        }
    }

    /// Call after the mixer has been replaced, which ends all voices.
    pub(super) fn forget_voices(&mut self) {
        self.playing.clear();
    }

    /// Leaves only the loudest sources in `audible`, within both limits.
    fn keep_loudest(&mut self) {
        let audible = &mut self.audible;
        audible
            .sort_unstable_by(|a, b| b.heard.gain.total_cmp(&a.heard.gain).then(a.row.cmp(&b.row)));
        let mut kept = 0;
        for next in 0..audible.len() {
            let copies = audible[..kept].iter().filter(|it| it.sound == audible[next].sound);
            if kept < MAX_SOURCES && copies.count() < MAX_COPIES {
                audible.swap(kept, next);
                kept += 1;
            }
        }
        audible.truncate(kept);
    }

    fn play(&mut self, mixer: &mut Mixer, assets: &Assets, is_paused: bool, glide: Tween) {
        self.keep_loudest();
        let fade = Tween { duration: FADE, ..Tween::default() };
        for Audible { row, sound, bus, pitch, heard } in self.audible.drain(..) {
            // A reloaded file is another `Arc`, so its source starts again.
            let Some(sound) = assets.get(&sound) else { continue };
            let (volume, pan) = (decibels(heard.gain), heard.pan);
            let is_same = |it: &&mut Playing| {
                (it.row, it.bus, it.is_claimed) == (row, bus, false)
                    && Arc::ptr_eq(&it.sound, &sound)
            };
            if let Some(playing) = self.playing.iter_mut().find(is_same) {
                playing.is_claimed = true;
                playing.voice.steer(volume, pan, pitch, glide);
            } else if !is_paused {
                let fade_in = Some(fade);
                let cue = Cue { pitch, pan, loops: true, fade_in, ..Cue::new(&sound, volume) };
                if let Some(voice) = mixer.play(bus, Lane::Sources, cue) {
                    self.playing.push(Playing { row, sound, bus, voice, is_claimed: true });
                }
            }
        }
        self.playing.retain_mut(|playing| {
            if !playing.is_claimed {
                // A fade would wait in the paused track, and be heard after the pause.
                playing.voice.stop(if is_paused {
                    Tween { duration: Duration::ZERO, ..fade }
                } else {
                    fade
                });
            }
            std::mem::take(&mut playing.is_claimed)
        });
    }
}
