//! The one piece of music that loops, and the change from one to the next.

use std::sync::Arc;
use std::time::Duration;

use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundHandle, StaticSoundSettings};
use kira::{Decibels, Easing, Tween};
use mangle_assets::{Asset, AssetState, Assets};

use super::mixer::{Mixer, decibels};
use super::{PlayMusic, Sound, StopMusic, limit};

/// kira fades in decibels, which leaves a hole in a crossfade. Bent by this power, both sides are
/// 3 dB down half way, and the loudness stays nearly level.
const FADE_CURVE: f64 = 4.3;
const MAX_FADE: f32 = 60.0;
/// The most pieces that fade out at once.
const MAX_LEAVING: usize = 4;

struct Playing {
    name: Asset<Sound>,
    sound: Arc<Sound>,
    volume: Decibels,
    voice: StaticSoundHandle,
}

struct Leaving {
    fade: f32,
    voice: StaticSoundHandle,
}

#[derive(Default)]
pub(super) struct Music {
    wanted: Option<PlayMusic>,
    /// The fade of a stop that the mixer has yet to hear of.
    stop: Option<f32>,
    playing: Option<Playing>,
    /// Oldest first.
    leaving: Vec<Leaving>,
}

impl Music {
    pub(super) fn request(&mut self, event: &PlayMusic) {
        self.wanted = Some(event.clone());
    }

    pub(super) fn stop(&mut self, event: &StopMusic) {
        (self.wanted, self.stop) = (None, Some(event.fade));
    }

    pub(super) fn wanted(&self) -> Option<&PlayMusic> {
        self.wanted.as_ref()
    }

    /// For when the mixer has gone, and its voices with it.
    pub(super) fn forget_voices(&mut self) {
        self.playing = None;
        self.leaving.clear();
    }

    /// Brings what plays into line with what is wanted.
    pub(super) fn update(&mut self, mixer: &mut Mixer, assets: &Assets) {
        self.leaving.retain(|leaving| leaving.voice.state() != PlaybackState::Stopped);
        if let Some(fade) = self.stop.take() {
            self.fade_out(fade);
        }
        let Some(wanted) = self.wanted.clone() else { return };
        if let Some(playing) = self.playing.as_mut().filter(|it| it.name == wanted.sound) {
            let volume = decibels(wanted.volume);
            if std::mem::replace(&mut playing.volume, volume) != volume {
                playing.voice.set_volume(volume, tween(wanted.fade, Easing::Linear));
            }
            // Only a new value restarts it. Music that has been unloaded plays on.
            if assets.peek(&wanted.sound).is_none_or(|now| Arc::ptr_eq(&now, &playing.sound)) {
                return;
            }
        }
        match assets.get(&wanted.sound) {
            Some(sound) => self.start(wanted, sound, mixer),
            None if assets.state(&wanted.sound) == AssetState::Loading => {}
            None => self.fade_out(wanted.fade),
        }
    }

    fn start(&mut self, wanted: PlayMusic, sound: Arc<Sound>, mixer: &mut Mixer) {
        let Some(tracks) = mixer.tracks() else { return };
        let volume = decibels(wanted.volume);
        let fade_in = tween(wanted.fade, Easing::OutPowf(FADE_CURVE));
        let settings = StaticSoundSettings::new()
            .loop_region(..)
            .volume(volume)
            .fade_in_tween((wanted.fade > 0.0).then_some(fade_in));
        // With no room now, there will be some in a later frame.
        if let Ok(voice) = tracks.music.play(sound.voice(settings)) {
            self.fade_out(wanted.fade);
            self.playing = Some(Playing { name: wanted.sound, sound, volume, voice });
        }
    }

    /// Ends all that sounds within `fade` seconds.
    fn fade_out(&mut self, fade: f32) {
        let fade = limit(fade, 0.0, MAX_FADE, 0.0);
        let voice = self.playing.take().map(|playing| playing.voice);
        self.leaving.extend(voice.map(|voice| Leaving { fade: f32::INFINITY, voice }));
        for leaving in self.leaving.iter_mut().filter(|leaving| leaving.fade > fade) {
            leaving.fade = fade;
            leaving.voice.stop(tween(fade, Easing::InPowf(FADE_CURVE)));
        }
        if self.leaving.len() > MAX_LEAVING {
            self.leaving.remove(0).voice.stop(Tween::default());
        }
    }
}

/// Never shorter than kira's default of 10 ms, because a sudden change clicks.
fn tween(seconds: f32, easing: Easing) -> Tween {
    let shortest = Tween::default();
    let duration = Duration::from_secs_f32(limit(seconds, 0.0, MAX_FADE, 0.0));
    Tween { duration: duration.max(shortest.duration), easing, ..shortest }
}
