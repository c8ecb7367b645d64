//! kira's tracks, opened on the first sound and kept in step with the game's settings.

use kira::track::{TrackBuilder, TrackHandle, TrackPlaybackState};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use mangle_core::{BoxError, log};

use super::output::Sink;
use super::{AudioOutput, limit};

/// The most effects that sound at once, among those that pause and again among those that don't.
pub(super) const MAX_EFFECTS: usize = 128;
/// Room for the music, those that fade out, and a few that kira has yet to free.
const MUSIC_VOICES: usize = 8;

/// A linear volume as kira wants it. Zero and NaN are silence.
pub(super) fn decibels(volume: f32) -> Decibels {
    Decibels((20.0 * limit(volume, 0.0, 1.0, 0.0).log10()).max(Decibels::SILENCE.0))
}

/// What the game has set.
#[derive(Clone, Copy, Default)]
pub(super) struct Settings {
    pub(super) output: AudioOutput,
    pub(super) effects: Decibels,
    pub(super) music: Decibels,
    pub(super) paused: bool,
}

#[derive(Default)]
pub(super) struct Mixer {
    settings: Settings,
    has_tried: bool,
    tracks: Option<Tracks>,
}

impl Mixer {
    /// Says whether the output has changed, which ends all that was playing.
    pub(super) fn apply(&mut self, settings: Settings) -> bool {
        let old = std::mem::replace(&mut self.settings, settings);
        if old.output != settings.output {
            *self = Self { settings, ..Self::default() };
            return true;
        }
        let Some(Tracks { effects, unpaused_effects, music, .. }) = &mut self.tracks else {
            return false;
        };
        if old.effects != settings.effects {
            effects.set_volume(settings.effects, Tween::default());
            unpaused_effects.set_volume(settings.effects, Tween::default());
        }
        if old.music != settings.music {
            music.set_volume(settings.music, Tween::default());
        }
        set_paused(effects, settings.paused);
        set_paused(music, settings.paused);
        false
    }

    /// Opens the output if that has not been tried. Gives `None` if nothing can be heard.
    pub(super) fn tracks(&mut self) -> Option<&mut Tracks> {
        let is_first = !std::mem::replace(&mut self.has_tried, true);
        if is_first && self.settings.output != AudioOutput::None {
            self.tracks = Tracks::open(self.settings)
                .inspect_err(|cause| log::warn!("no sound device, so the game is silent: {cause}"))
                .ok();
        }
        self.tracks.as_mut()
    }

    pub(super) fn mix(&mut self, samples: &mut [[f32; 2]]) {
        samples.fill([0.0; 2]);
        if let Some(tracks) = &mut self.tracks {
            tracks.manager.backend_mut().pull(samples);
        }
    }
}

/// Goes by the track's own state: given both commands between two buffers, kira always resumes.
fn set_paused(track: &mut TrackHandle, paused: bool) {
    let is_paused =
        matches!(track.state(), TrackPlaybackState::Pausing | TrackPlaybackState::Paused);
    match (is_paused, paused) {
        (false, true) => track.pause(Tween::default()),
        (true, false) => track.resume(Tween::default()),
        _ => {}
    }
}

pub(super) struct Tracks {
    pub(super) effects: TrackHandle,
    pub(super) unpaused_effects: TrackHandle,
    pub(super) music: TrackHandle,
    manager: AudioManager<Sink>,
}

impl Tracks {
    fn open(settings: Settings) -> Result<Self, BoxError> {
        let kira = AudioManagerSettings { backend_settings: settings.output, ..Default::default() };
        let mut manager = AudioManager::new(kira)?;
        let mut track = |volume: Decibels, voices| {
            manager.add_sub_track(TrackBuilder::new().volume(volume).sound_capacity(voices))
        };
        Ok(Self {
            effects: track(settings.effects, MAX_EFFECTS)?,
            unpaused_effects: track(settings.effects, MAX_EFFECTS)?,
            music: track(settings.music, MUSIC_VOICES)?,
            manager,
        })
    }
}
