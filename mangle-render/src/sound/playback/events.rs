//! The events that play effects and music.

use std::borrow::Cow;

use mangle_assets::Asset;

use super::{Sound, SoundPosition};

const fn default_fade() -> f32 {
    0.5
}

/// An event that plays a sound once.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_render::prelude::*;
/// struct Hit;
///
/// #[system]
/// fn thud(#[event] _hit: &Hit, mut cx: Context<Game>) {
///     cx.post(PlaySound::new("hit.wav").with_volume(0.5).with_pan(-1.0));
/// }
/// # #[derive(Schema)]
/// # #[mangle(systems(thud), plugins(RenderPlugin))]
/// # struct Game;
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct PlaySound {
    /// The sound to play.
    pub sound: Asset<Sound>,
    /// The linear volume, from 0 to 1.
    #[cfg_attr(feature = "scene", serde(default = "crate::base::serialization::one"))]
    pub volume: f32,
    /// The playback speed, from 1/16 to 16. At 2, the sound is an octave higher and half as long.
    #[cfg_attr(feature = "scene", serde(default = "crate::base::serialization::one"))]
    pub pitch: f32,
    /// From -1, the left, to 1, the right.
    #[cfg_attr(feature = "scene", serde(default))]
    pub pan: f32,
    /// Whether the sound plays even while [`Audio::paused`](crate::Audio::paused), as a menu sound
    /// should.
    #[cfg_attr(feature = "scene", serde(default))]
    pub ignores_pause: bool,
    /// Where the sound comes from. With `None`, the default, it is heard everywhere.
    #[cfg_attr(feature = "scene", serde(default))]
    pub position: Option<SoundPosition>,
    /// The distance from the position at which the sound has faded to silence. The default, 0, stands
    /// for the width of the view in 2D, and for 40 metres in 3D.
    #[cfg_attr(feature = "scene", serde(default))]
    pub range: f32,
    /// The name of the bus to play on. Empty, the default, stands for `"effects"`, or for `"menus"`
    /// if the sound ignores the pause.
    #[cfg_attr(feature = "scene", serde(default))]
    pub bus: Cow<'static, str>,
}

impl PlaySound {
    /// Plays the sound centred, at full volume and normal pitch.
    pub fn new(sound: impl Into<Asset<Sound>>) -> Self {
        Self {
            sound: sound.into(),
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            ignores_pause: false,
            position: None,
            range: 0.0,
            bus: Cow::Borrowed(""),
        }
    }

    /// Plays the sound from a `Vec2` of the 2D world, or from a `Vec3` of the 3D world.
    #[must_use]
    pub fn at(self, position: impl Into<SoundPosition>) -> Self {
        Self { position: Some(position.into()), ..self }
    }

    setters!(with_volume => volume: f32, with_pitch => pitch: f32, with_pan => pan: f32);
    setters!(with_ignores_pause => ignores_pause: bool, with_range => range: f32);
    bus_setter!();
}

/// An event that loops a sound as the music, in place of any other.
///
/// Requesting the music that is already playing doesn't restart it, so a system may post this event
/// in every frame.
///
/// ```
/// # use mangle_render::PlayMusic;
/// let event = PlayMusic::new("boss.ogg").with_fade(2.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct PlayMusic {
    /// The sound to loop.
    pub sound: Asset<Sound>,
    /// The linear volume, from 0 to 1.
    #[cfg_attr(feature = "scene", serde(default = "crate::base::serialization::one"))]
    pub volume: f32,
    /// The length of the crossfade from the old music, in seconds up to 60.
    #[cfg_attr(feature = "scene", serde(default = "default_fade"))]
    pub fade: f32,
}

impl PlayMusic {
    /// Plays at full volume, with a fade of half a second.
    pub fn new(sound: impl Into<Asset<Sound>>) -> Self {
        Self { sound: sound.into(), volume: 1.0, fade: default_fade() }
    }

    setters!(with_volume => volume: f32, with_fade => fade: f32);
}

/// An event that stops the music, and cancels any music that is still loading.
///
/// ```
/// # use mangle_render::StopMusic;
/// let at_once = StopMusic::new().with_fade(0.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct StopMusic {
    /// The length of the fade, in seconds up to 60.
    pub fade: f32,
}

impl StopMusic {
    /// Stops with a fade of half a second.
    pub const fn new() -> Self {
        Self { fade: default_fade() }
    }

    setters!(with_fade => fade: f32);
}

impl Default for StopMusic {
    fn default() -> Self {
        Self::new()
    }
}
