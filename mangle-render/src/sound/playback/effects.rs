//! Effects, from being asked for until they start.

use kira::sound::static_sound::StaticSoundSettings;
use kira::{Decibels, Panning, PlaybackRate};
use mangle_assets::{AssetState, Assets};

use super::mixer::{MAX_EFFECTS, Mixer, Tracks, decibels};
use super::{PlaySound, Sound, limit};

/// The seconds after which an effect would no longer seem to belong to its cause. If its file is
/// still loading then, the frame waits for it.
const MAX_WAIT: f32 = 0.25;
/// Copies that start together only add up to one louder sound, and crowd out the others.
const MAX_COPIES: usize = 4;

struct Request {
    event: PlaySound,
    volume: Decibels,
    /// `None` in the frame that asked.
    waited: Option<f32>,
}

#[derive(Default)]
pub(super) struct Effects {
    waiting: Vec<Request>,
}

impl Effects {
    pub(super) fn request(&mut self, event: &PlaySound) {
        let new = Request { event: event.clone(), volume: decibels(event.volume), waited: None };
        if new.volume == Decibels::SILENCE {
            return;
        }
        let is_copy = |old: &Request| old.event.sound == event.sound;
        let copies = self.waiting.iter().filter(|old| is_copy(old)).count();
        if copies < MAX_COPIES && self.waiting.len() < MAX_EFFECTS {
            return self.waiting.push(new);
        }
        // It takes the place of a quieter copy, or of one that has already waited.
        let worth = |it: &Request| (it.volume.0, -it.waited.unwrap_or(0.0));
        let rivals = self.waiting.iter_mut().filter(|old| is_copy(old));
        let least = rivals.reduce(|a, b| if worth(b) < worth(a) { b } else { a });
        if let Some(least) = least.filter(|least| worth(least) < worth(&new)) {
            *least = new;
        }
    }

    /// Forgets those that a pause would hold. Started now, they would be heard as it sets in.
    pub(super) fn pause(&mut self) {
        self.waiting.retain(|request| request.event.ignores_pause);
    }

    /// Starts the effects whose sounds are there, and forgets those whose files have failed.
    pub(super) fn update(&mut self, mixer: &mut Mixer, assets: &Assets, seconds: f32) {
        self.waiting.retain_mut(|request| {
            let waited = request.waited.map_or(0.0, |waited| waited + seconds);
            request.waited = Some(waited);
            let file = &request.event.sound;
            let sound = if waited > MAX_WAIT { assets.wait(file) } else { assets.get(file) };
            let Some(sound) = sound else {
                return assets.state(file) == AssetState::Loading;
            };
            if let Some(tracks) = mixer.tracks() {
                request.start(&sound, tracks);
            }
            false
        });
    }
}

impl Request {
    fn start(&self, sound: &Sound, tracks: &mut Tracks) {
        let PlaySound { pitch, pan, ignores_pause, .. } = self.event;
        let track = if ignores_pause { &mut tracks.unpaused_effects } else { &mut tracks.effects };
        // kira would allocate the voice before it looked for room.
        if track.num_sounds() < track.sound_capacity() {
            let settings = StaticSoundSettings::new()
                .volume(self.volume)
                .playback_rate(PlaybackRate(limit(pitch, 1.0 / 16.0, 16.0, 1.0).into()))
                .panning(Panning(limit(pan, -1.0, 1.0, 0.0)));
            _ = track.play(sound.voice(settings));
        }
    }
}
