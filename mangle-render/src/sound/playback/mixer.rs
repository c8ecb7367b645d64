//! kira's tracks, which are opened for the first sound and follow the game's settings.

use kira::track::{TrackBuilder, TrackHandle, TrackPlaybackState};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use mangle_core::{BoxError, log};

use super::output::OutputBackend;
use super::{AudioOutput, clamp_or};

/// The most simultaneous effects on each of the two effect tracks.
pub(super) const MAX_EFFECTS: usize = 128;
/// Enough for the music, the pieces that are fading out, and a few voices that kira has yet to
/// free.
const MUSIC_VOICES: usize = 8;

/// Converts a linear volume to decibels. Zero and NaN are silence.
pub(super) fn decibels(volume: f32) -> Decibels {
    Decibels((20.0 * clamp_or(volume, 0.0, 1.0, 0.0).log10()).max(Decibels::SILENCE.0))
}

/// The game's settings, with the master volume applied.
#[derive(Clone, Copy, Default)]
pub(super) struct Settings {
    pub(super) output: AudioOutput,
    pub(super) effects: Decibels,
    pub(super) music: Decibels,
    pub(super) paused: bool,
    pub(super) music_paused: bool,
}

#[derive(Default)]
pub(super) struct Mixer {
    settings: Settings,
    has_tried_opening: bool,
    tracks: Option<Tracks>,
}

impl Mixer {
    /// Returns whether the output changed, which stops all voices.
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
        set_paused(music, settings.music_paused);
        false
    }

    /// Opens the output on the first call. Returns `None` if there is no output.
    pub(super) fn tracks(&mut self) -> Option<&mut Tracks> {
        let is_first = !std::mem::replace(&mut self.has_tried_opening, true);
        if is_first && self.settings.output != AudioOutput::None {
            self.tracks = Tracks::open(self.settings)
                .inspect_err(|cause| {
                    log::warn!("the mixer didn't open, so the game is silent: {cause}")
                })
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

/// Checks the track's actual state, because kira always resumes if it gets both a pause and a
/// resume between two buffers.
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
    manager: AudioManager<OutputBackend>,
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
