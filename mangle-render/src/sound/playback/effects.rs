//! Queues the requested effects until their sounds have loaded.

use kira::Decibels;
use mangle_assets::{AssetState, Assets};

use super::mixer::{MAX_EFFECTS, Mixer, Tracks, decibels};
use super::voice::Cue;
use super::{PlaySound, Sound, clamp_or};

/// In seconds. A longer delay would separate an effect from its cause, so after this time the frame
/// blocks until the file has loaded.
const MAX_WAIT: f32 = 0.25;
/// The most queued requests for one sound. Copies that start together only add up to a louder
/// sound, and use up voices.
const MAX_COPIES: usize = 4;

struct Request {
    event: PlaySound,
    volume: Decibels,
    /// Seconds spent waiting. `None` in the frame of the request.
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
        // There is no room, so replace a quieter copy, or an equally loud copy that has waited
        // longer.
        let priority = |it: &Request| (it.volume.0, -it.waited.unwrap_or(0.0));
        let copies = self.waiting.iter_mut().filter(|old| is_copy(old));
        let least = copies.reduce(|a, b| if priority(b) < priority(a) { b } else { a });
        if let Some(least) = least.filter(|least| priority(least) < priority(&new)) {
            *least = new;
        }
    }

    /// Drops the requests that don't ignore the pause. They would be audible while the pause fades
    /// in.
    pub(super) fn pause(&mut self) {
        self.waiting.retain(|request| request.event.ignores_pause);
    }

    /// Starts the effects whose sounds have loaded, and drops the effects whose files have failed.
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
        // Check first, because kira allocates the voice before it checks for room.
        if track.num_sounds() < track.sound_capacity() {
            let pitch = clamp_or(pitch, 1.0 / 16.0, 16.0, 1.0);
            let pan = clamp_or(pan, -1.0, 1.0, 0.0);
            _ = track.play(Cue { pitch, pan, ..Cue::new(sound, self.volume) });
        }
    }
}
