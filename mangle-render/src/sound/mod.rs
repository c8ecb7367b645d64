//! Sound effects and music. Without the `sound` feature, only the state that saves hold is left.

#[cfg(feature = "sound")]
mod playback;
#[cfg(feature = "scene")]
pub(crate) mod state;

#[cfg(feature = "sound")]
pub(crate) use self::playback::SoundPlugin;
#[cfg(feature = "sound")]
pub use self::playback::{
    Audio, AudioOutput, BusVolume, Muffle, PlayMusic, PlaySound, Reverb, Sound, SoundListener,
    SoundPosition, SoundSource, StopMusic,
};

#[cfg(not(feature = "sound"))]
#[derive(mangle_core::prelude::Schema)]
#[cfg_attr(feature = "scene", mangle(extra(state::SavedMusic)))]
pub(crate) struct SoundPlugin;
