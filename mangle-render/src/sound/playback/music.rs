//! Loops the music, and crossfades from one piece to the next.

use std::sync::Arc;
use std::time::Duration;

use kira::{Decibels, Easing, Tween};
use mangle_assets::{Asset, AssetState, Assets};

use super::mixer::{Lane, MUSIC_BUS, Mixer, decibels};
use super::voice::{Cue, VoiceHandle};
use super::{PlayMusic, Sound, StopMusic, clamp_or};

/// kira fades linearly in decibels, which makes a crossfade dip in the middle. With this easing
/// exponent, both pieces are 3 dB down at the midpoint, so the loudness stays nearly constant.
const FADE_CURVE: f64 = 4.3;
const MAX_FADE: f32 = 60.0;
/// The most pieces that fade out at once.
const MAX_FADING_OUT: usize = 4;

struct Playing {
    name: Asset<Sound>,
    sound: Arc<Sound>,
    volume: Decibels,
    voice: VoiceHandle,
}

struct FadingOut {
    fade: f32,
    voice: VoiceHandle,
}

#[derive(Default)]
pub(super) struct Music {
    pub(super) requested: Option<PlayMusic>,
    /// The fade time of a stop that `update` has yet to apply.
    stop: Option<f32>,
    playing: Option<Playing>,
    /// Oldest first.
    fading_out: Vec<FadingOut>,
}

impl Music {
    pub(super) fn stop(&mut self, event: &StopMusic) {
        (self.requested, self.stop) = (None, Some(event.fade));
    }

    /// Call after the mixer has been replaced, which ends all voices.
    pub(super) fn forget_voices(&mut self) {
        self.playing = None;
        self.fading_out.clear();
    }

    /// Starts, stops or adjusts voices to match the requested music.
    pub(super) fn update(&mut self, mixer: &mut Mixer, assets: &Assets) {
        self.fading_out.retain(|fading_out| !fading_out.voice.is_finished());
        if let Some(fade) = self.stop.take() {
            self.fade_out(fade);
        }
        let Some(requested) = self.requested.clone() else { return };
        if let Some(playing) = self.playing.as_mut().filter(|it| it.name == requested.sound) {
            let volume = decibels(requested.volume);
            if std::mem::replace(&mut playing.volume, volume) != volume {
                playing.voice.set_volume(volume, tween(requested.fade, Easing::Linear));
            }
            // Restart only if the asset was reloaded. Music whose asset was unloaded keeps playing.
            if assets.peek(&requested.sound).is_none_or(|now| Arc::ptr_eq(&now, &playing.sound)) {
                return;
            }
        }
        match assets.get(&requested.sound) {
            Some(sound) => self.start(requested, sound, mixer),
            None if assets.state(&requested.sound) == AssetState::Loading => {}
            None => self.fade_out(requested.fade),
        }
    }

    fn start(&mut self, requested: PlayMusic, sound: Arc<Sound>, mixer: &mut Mixer) {
        let volume = decibels(requested.volume);
        let fade_in = tween(requested.fade, Easing::OutPowf(FADE_CURVE));
        let fade_in = (requested.fade > 0.0).then_some(fade_in);
        let cue = Cue { loops: true, fade_in, ..Cue::new(&sound, volume) };
        // If the track is full, the next frame tries again.
        if let Some(voice) = mixer.play(MUSIC_BUS, Lane::Music, cue) {
            self.fade_out(requested.fade);
            self.playing = Some(Playing { name: requested.sound, sound, volume, voice });
        }
    }

    /// Fades out all music within `fade` seconds.
    fn fade_out(&mut self, fade: f32) {
        let fade = clamp_or(fade, 0.0, MAX_FADE, 0.0);
        let voice = self.playing.take().map(|playing| playing.voice);
        self.fading_out.extend(voice.map(|voice| FadingOut { fade: f32::INFINITY, voice }));
        for fading_out in self.fading_out.iter_mut().filter(|fading_out| fading_out.fade > fade) {
            fading_out.fade = fade;
            fading_out.voice.stop(tween(fade, Easing::InPowf(FADE_CURVE)));
        }
        if self.fading_out.len() > MAX_FADING_OUT {
            self.fading_out.remove(0).voice.stop(Tween::default());
        }
    }
}

/// Never shorter than kira's default of 10 ms, because a sudden change clicks.
fn tween(seconds: f32, easing: Easing) -> Tween {
    let shortest = Tween::default();
    let duration = Duration::from_secs_f32(clamp_or(seconds, 0.0, MAX_FADE, 0.0));
    Tween { duration: duration.max(shortest.duration), easing, ..shortest }
}
