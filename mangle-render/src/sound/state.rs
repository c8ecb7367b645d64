//! The sound state that outlives playback. It is compiled with or without the `sound` feature, so
//! that a save from either build loads in the other, and so that the editor works with both.

use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

/// The music that the game has requested. `Audio` is transient, so saves hold this copy.
#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[mangle(leaf)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedMusic {
    pub(crate) music: MusicState,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum MusicState {
    /// The save has no music state, so loading it leaves the current music playing.
    #[default]
    Unknown,
    Silent,
    Playing {
        sound: String,
        volume: f32,
        fade: f32,
    },
}

/// A copy of `Audio`'s volumes and pause flag, which the editor restores when play stops. The
/// editor can't do that itself, because it doesn't know whether the `sound` feature is on.
#[doc(hidden)]
#[derive(Debug)]
pub struct AudioControls {
    #[cfg(feature = "sound")]
    values: Option<(f32, f32, f32, bool)>,
}

#[cfg_attr(not(feature = "sound"), expect(unused_variables, reason = "there is no `Audio`"))]
impl AudioControls {
    pub fn of(registry: &AnyRegistry) -> Self {
        Self {
            #[cfg(feature = "sound")]
            values: (registry.extra_of::<crate::sound::Audio>())
                .map(|it| (it.master_volume, it.effects_volume, it.music_volume, it.paused)),
        }
    }

    pub fn put_back(&self, registry: &mut AnyRegistry) {
        #[cfg(feature = "sound")]
        if let Some((it, values)) = registry.extra_of_mut::<crate::sound::Audio>().zip(self.values)
        {
            (it.master_volume, it.effects_volume, it.music_volume, it.paused) = values;
        }
    }
}
