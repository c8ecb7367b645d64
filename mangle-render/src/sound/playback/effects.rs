//! Queues the requested effects until their sounds have loaded, and steers those with a position.

use kira::{Decibels, Tween};
use mangle_assets::{AssetState, Assets};

use super::buses::MENUS;
use super::listener::Ears;
use super::mixer::{Lane, MAX_EFFECTS, Mixer, decibels};
use super::voice::{Cue, VoiceHandle};
use super::{PlaySound, Sound, clamp_or};

/// In seconds. A longer delay would separate an effect from its cause, so after this time the frame
/// blocks until the file has loaded.
const MAX_WAIT: f32 = 0.25;
/// The most queued requests for one sound. Copies that start together only add up to a louder
/// sound, and use up voices.
const MAX_COPIES: usize = 4;

struct Request {
    event: PlaySound,
    /// As it would have been heard in the last frame. It decides which copies are kept.
    volume: Decibels,
    /// Seconds spent waiting. `None` in the frame of the request.
    waited: Option<f32>,
}

#[derive(Default)]
pub(super) struct Effects {
    waiting: Vec<Request>,
    /// The effects that have a position and still play.
    placed: Vec<(PlaySound, VoiceHandle)>,
}

impl Effects {
    pub(super) fn request(&mut self, event: &PlaySound, ears: &Ears) {
        let new = Request { event: event.clone(), volume: hear(event, ears).0, waited: None };
        if decibels(event.volume) == Decibels::SILENCE {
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

    /// Call after the mixer has been replaced, which ends all voices.
    pub(super) fn forget_voices(&mut self) {
        self.placed.clear();
    }

    /// Keeps the effects at their positions while the listener moves.
    pub(super) fn steer(&mut self, ears: &Ears, glide: Tween) {
        self.placed.retain_mut(|(event, voice)| {
            let (volume, pan) = hear(event, ears);
            voice.steer(volume, pan, event.pitch, glide);
            !voice.is_finished()
        });
    }

    /// Starts the effects whose sounds have loaded, and drops the effects whose files have failed.
    pub(super) fn update(&mut self, mixer: &mut Mixer, assets: &Assets, ears: &Ears, seconds: f32) {
        self.waiting.retain_mut(|request| {
            let waited = request.waited.map_or(0.0, |waited| waited + seconds);
            request.waited = Some(waited);
            let file = &request.event.sound;
            let sound = if waited > MAX_WAIT { assets.wait(file) } else { assets.get(file) };
            let Some(sound) = sound else {
                return assets.state(file) == AssetState::Loading;
            };
            let voice = start(&request.event, &sound, mixer, ears);
            if let Some(voice) = voice.filter(|_| request.event.position.is_some()) {
                self.placed.push((request.event.clone(), voice));
            }
            false
        });
    }
}

/// The effect's volume and pan at the listener.
fn hear(event: &PlaySound, ears: &Ears) -> (Decibels, f32) {
    let heard = ears.hear(event.position, event.range);
    (decibels(clamp_or(event.volume, 0.0, 1.0, 0.0) * heard.gain), event.pan + heard.pan)
}

fn start(event: &PlaySound, sound: &Sound, mixer: &mut Mixer, ears: &Ears) -> Option<VoiceHandle> {
    let (volume, pan) = hear(event, ears);
    if volume == Decibels::SILENCE {
        return None;
    }
    let lane = if event.ignores_pause { Lane::UnpausedEffects } else { Lane::Effects };
    let bus =
        mixer.bus(if event.ignores_pause && event.bus.is_empty() { MENUS } else { &event.bus });
    mixer.play(bus, lane, Cue { pitch: event.pitch, pan, ..Cue::new(sound, volume) })
}
