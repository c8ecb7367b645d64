//! kira's tracks, which are opened for the first sound and follow the game's settings.
//!
//! Each bus is a track with the game's volume and effects. Inside it are its child buses, and its
//! *lanes*: tracks with the voices, which follow the player's volumes and the pause.

use std::time::Duration;

use kira::track::{TrackBuilder, TrackHandle, TrackPlaybackState};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use mangle_core::log;

use super::buses::{Controls, EFFECTS, GAME, MENUS, MUSIC};
use super::inserts::InsertHandle;
use super::output::OutputBackend;
use super::voice::{Cue, VoiceHandle};
use super::{AudioOutput, clamp_or};

/// The most simultaneous voices in each lane.
pub(super) const MAX_EFFECTS: usize = 128;
/// Enough for the music, the pieces that are fading out, and a few voices that kira has yet to
/// free.
const MUSIC_VOICES: usize = 8;
/// The most buses of a game's own.
const MAX_BUSES: usize = 32;

/// The first buses, each with the index of its parent.
const BUILT_IN: [(&str, Option<usize>); 4] =
    [(GAME, None), (MUSIC, Some(0)), (EFFECTS, Some(0)), (MENUS, None)];
pub(super) const MUSIC_BUS: usize = 1;
const EFFECTS_BUS: usize = 2;

/// Converts a linear volume to decibels. Zero and NaN are silence.
pub(super) fn decibels(volume: f32) -> Decibels {
    Decibels((20.0 * clamp_or(volume, 0.0, 1.0, 0.0).log10()).max(Decibels::SILENCE.0))
}

/// Spreads a change that comes in every frame over the frame, so that it has no steps.
pub(super) fn glide(seconds: f32) -> Tween {
    let duration = Duration::from_secs_f32(clamp_or(seconds, 0.01, 0.02, 0.01));
    Tween { duration, ..Tween::default() }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lane {
    Effects,
    UnpausedEffects,
    Music,
    Sources,
}

/// The game's settings, with the master volume applied.
#[derive(Clone, Copy, Default)]
pub(super) struct Settings {
    pub(super) output: AudioOutput,
    pub(super) effects: Decibels,
    pub(super) music: Decibels,
    /// For each [`Lane`].
    pub(super) paused: [bool; 4],
}

impl Settings {
    fn volume(&self, bus: usize) -> Decibels {
        if bus == MUSIC_BUS { self.music } else { self.effects }
    }
}

struct Bus {
    name: Box<str>,
    parent: Option<usize>,
    controls: Controls,
    /// Made for the first sound.
    tracks: Option<BusTracks>,
}

impl Bus {
    fn new((name, parent): (&str, Option<usize>)) -> Self {
        Self { name: name.into(), parent, controls: Controls::default(), tracks: None }
    }
}

struct BusTracks {
    track: TrackHandle,
    inserts: [InsertHandle; 2],
    lanes: [Option<TrackHandle>; 4],
}

pub(super) struct Mixer {
    settings: Settings,
    buses: Vec<Bus>,
    has_warned_of_buses: bool,
    has_tried_opening: bool,
    manager: Option<AudioManager<OutputBackend>>,
}

impl Default for Mixer {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            buses: BUILT_IN.map(Bus::new).into(),
            has_warned_of_buses: false,
            has_tried_opening: false,
            manager: None,
        }
    }
}

impl Mixer {
    /// The index of the bus of this name, which is added if it is new.
    pub(super) fn bus(&mut self, name: &str) -> usize {
        if name.is_empty() {
            return EFFECTS_BUS;
        }
        if let Some(index) = self.buses.iter().position(|bus| *bus.name == *name) {
            return index;
        }
        if self.buses.len() < BUILT_IN.len() + MAX_BUSES {
            self.buses.push(Bus::new((name, Some(EFFECTS_BUS))));
            return self.buses.len() - 1;
        }
        if !std::mem::replace(&mut self.has_warned_of_buses, true) {
            log::warn!("a game can name {MAX_BUSES} buses, so `{name}` stands for `{EFFECTS}`");
        }
        EFFECTS_BUS
    }

    pub(super) fn controls(&mut self, name: &str) -> &mut Controls {
        let bus = self.bus(name);
        &mut self.buses[bus].controls
    }

    /// Whether the bus itself has a voice that isn't paused.
    pub(super) fn is_playing(&self, name: &str) -> bool {
        let tracks = self.buses.iter().filter(|bus| *bus.name == *name).flat_map(|bus| &bus.tracks);
        (tracks.flat_map(|tracks| tracks.lanes.iter().zip(self.settings.paused)))
            .any(|(lane, paused)| !paused && lane.as_ref().is_some_and(|it| it.num_sounds() > 0))
    }

    /// Returns whether the output changed, which stops all voices.
    pub(super) fn apply(&mut self, settings: Settings, seconds: f32) -> bool {
        let old = std::mem::replace(&mut self.settings, settings);
        if old.output != settings.output {
            self.buses.iter_mut().for_each(|bus| bus.tracks = None);
            (self.manager, self.has_tried_opening) = (None, false);
        }
        for (index, Bus { controls, tracks, .. }) in self.buses.iter_mut().enumerate() {
            // A bus that has made no sound yet has nothing to fade from.
            let step = if tracks.is_some() { seconds } else { f32::INFINITY };
            let Controls { volume, muffle, reverb } = controls;
            let changes =
                [volume, &mut muffle.amount, &mut reverb.amount].map(|it| it.advance(step));
            let Some(tracks) = tracks else { continue };
            if changes.contains(&true) {
                tracks.set(controls, glide(seconds));
            }
            for (lane, paused) in tracks.lanes.iter_mut().zip(settings.paused) {
                let Some(lane) = lane else { continue };
                if old.volume(index) != settings.volume(index) {
                    lane.set_volume(settings.volume(index), Tween::default());
                }
                set_paused(lane, paused);
            }
        }
        old.output != settings.output
    }

    /// Opens the output on the first call. Returns `None` if there is no output, or no free voice.
    pub(super) fn play(&mut self, bus: usize, lane: Lane, cue: Cue<'_>) -> Option<VoiceHandle> {
        let volume = self.settings.volume(bus);
        let BusTracks { track, lanes, .. } = self.tracks(bus)?;
        let slot = &mut lanes[lane as usize];
        if slot.is_none() {
            let voices = if lane == Lane::Music { MUSIC_VOICES } else { MAX_EFFECTS };
            let builder = TrackBuilder::new().sub_track_capacity(1).sound_capacity(voices);
            *slot = track.add_sub_track(builder.volume(volume)).ok();
        }
        // Check first, because kira allocates the voice before it checks for room.
        slot.as_mut().filter(|it| it.num_sounds() < it.sound_capacity())?.play(cue).ok()
    }

    fn tracks(&mut self, bus: usize) -> Option<&mut BusTracks> {
        if self.buses[bus].tracks.is_none() {
            self.manager()?;
            let [(muffle, first), (reverb, second)] = [InsertHandle::new(), InsertHandle::new()];
            let children = if bus == EFFECTS_BUS { MAX_BUSES } else { 2 };
            let builder = (TrackBuilder::new().sound_capacity(1).sub_track_capacity(4 + children))
                .volume(decibels(self.buses[bus].controls.volume.now))
                .with_built_effect(reverb)
                .with_built_effect(muffle);
            let track = match self.buses[bus].parent {
                Some(parent) => self.tracks(parent)?.track.add_sub_track(builder).ok()?,
                None => self.manager()?.add_sub_track(builder).ok()?,
            };
            let Bus { controls, tracks, .. } = &mut self.buses[bus];
            let new = BusTracks { track, inserts: [first, second], lanes: Default::default() };
            tracks
                .insert(new)
                .set(controls, Tween { duration: Duration::ZERO, ..Tween::default() });
        }
        self.buses[bus].tracks.as_mut()
    }

    fn manager(&mut self) -> Option<&mut AudioManager<OutputBackend>> {
        let is_first = !std::mem::replace(&mut self.has_tried_opening, true);
        let backend_settings = self.settings.output;
        if is_first && backend_settings != AudioOutput::None {
            let Ok(manager) =
                AudioManager::new(AudioManagerSettings { backend_settings, ..Default::default() });
            self.manager = Some(manager);
        }
        self.manager.as_mut()
    }

    pub(super) fn mix(&mut self, samples: &mut [[f32; 2]]) {
        samples.fill([0.0; 2]);
        if let Some(manager) = &mut self.manager {
            manager.backend_mut().pull(samples);
        }
    }
}

impl BusTracks {
    fn set(&mut self, controls: &Controls, glide: Tween) {
        self.track.set_volume(decibels(controls.volume.now), glide);
        self.inserts[0].set(&controls.muffle, glide);
        self.inserts[1].set(&controls.reverb, glide);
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
