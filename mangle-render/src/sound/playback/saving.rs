//! Mirrors the game's music requests in [`SavedMusic`], and resumes the music after a load.

use mangle_core::Restored;
use mangle_core::prelude::*;

use super::{Audio, PlayMusic, StopMusic};
use crate::sound::state::{MusicState, SavedMusic};

#[derive(Schema)]
#[mangle(plugin, extra(SavedMusic))]
#[mangle(systems(record_silence, record_play, record_stop, resume_music))]
pub(crate) struct MusicSavingPlugin;

#[system(stage = PreInit)]
fn record_silence(#[extra] saved: &mut SavedMusic) {
    if matches!(saved.music, MusicState::Unknown) {
        saved.music = MusicState::Silent;
    }
}

#[system]
fn record_play(#[event] event: &PlayMusic, #[extra] saved: &mut SavedMusic) {
    // A game may request the music in every frame, so the path's allocation is reused.
    let mut sound = match std::mem::take(&mut saved.music) {
        MusicState::Playing { sound, .. } => sound,
        _ => String::new(),
    };
    event.sound.path().clone_into(&mut sound);
    saved.music = MusicState::Playing { sound, volume: event.volume, fade: event.fade };
}

#[system]
fn record_stop(#[event] _: &StopMusic, #[extra] saved: &mut SavedMusic) {
    saved.music = MusicState::Silent;
}

#[system]
fn resume_music(
    #[event] _: &Restored,
    #[extra] saved: &mut SavedMusic,
    #[extra] audio: &mut Audio,
) {
    match (&saved.music, &audio.music.requested) {
        (MusicState::Playing { sound, volume, fade }, _) => {
            let music = PlayMusic::new(sound.clone()).with_volume(*volume).with_fade(*fade);
            audio.music.requested = Some(music);
        }
        (MusicState::Silent, Some(_)) => audio.music.stop(&StopMusic::new()),
        (MusicState::Unknown, Some(playing)) => record_play(playing, saved),
        (_, None) => saved.music = MusicState::Silent,
    }
}
