//! The fields that change a bus for as long as they exist.

use std::borrow::Cow;

use mangle_core::prelude::*;

use super::buses::{EFFECTS, GAME, MUSIC};
use super::{Audio, inserts};

const FADE: f32 = 0.25;

/// Scales the volume of a bus for as long as it exists. The player's volumes stay as they are.
///
/// Several on one bus multiply.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_render::prelude::*;
/// #[derive(Mangle)]
/// struct Duck(BusVolume);
///
/// let under_speech = Duck(BusVolume::new("music", 0.3).during("voices"));
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct BusVolume {
    /// The name of the bus. Defaults to `"music"`.
    pub bus: Cow<'static, str>,
    /// The linear volume, from 0 to 1. Defaults to 1.
    pub volume: f32,
    /// The seconds that a change across the whole scale takes, also once the field is gone.
    /// Defaults to 0.25.
    pub fade: f32,
    /// If this names a bus, the volume applies only while a sound plays on that bus.
    pub during: Cow<'static, str>,
}

impl BusVolume {
    /// Scales the bus of this name by `volume`.
    pub fn new(bus: impl Into<Cow<'static, str>>, volume: f32) -> Self {
        Self { bus: bus.into(), volume, fade: FADE, during: Cow::Borrowed("") }
    }

    /// Sets [`during`](Self#structfield.during).
    #[must_use]
    pub fn during(self, bus: impl Into<Cow<'static, str>>) -> Self {
        Self { during: bus.into(), ..self }
    }

    setters!(with_fade => fade: f32);
}

impl Default for BusVolume {
    fn default() -> Self {
        Self::new(MUSIC, 1.0)
    }
}

macro_rules! bus_effect {
    ($(#[$doc:meta])* $name:ident on $bus:ident) => {
        $(#[$doc])*
        #[derive(Mangle, Clone, Debug, PartialEq)]
        #[mangle(leaf)]
        #[non_exhaustive]
        #[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
        pub struct $name {
            /// The strength, from 0, the default, to 1. Of several on one bus, the greatest counts.
            pub amount: f32,
            /// The name of the bus.
            pub bus: Cow<'static, str>,
            /// The seconds that a change across the whole scale takes, also once the field is gone.
            /// Defaults to 0.25.
            pub fade: f32,
        }

        impl $name {
            /// The effect at this strength, on its default bus.
            pub const fn new(amount: f32) -> Self {
                Self { amount, bus: Cow::Borrowed($bus), fade: FADE }
            }

            setters!(with_fade => fade: f32);
            bus_setter!();
        }

        impl Default for $name {
            fn default() -> Self {
                Self::new(0.0)
            }
        }
    };
}

bus_effect! {
    /// Takes the treble out of a bus for as long as it exists, as water or a wall does.
    ///
    /// The default bus is `"game"`, which has everything but the menus' sounds.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_render::prelude::*;
    /// #[system]
    /// fn dive(muffle: &mut Muffle, transform: &Transform2d) {
    ///     muffle.amount = f32::from(transform.position.y < 0.0);
    /// }
    /// ```
    Muffle on GAME
}

bus_effect! {
    /// Gives a bus the echo of a cave for as long as it exists. The default bus is `"effects"`.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_render::prelude::*;
    /// #[derive(Mangle)]
    /// struct Cave(Reverb);
    ///
    /// let cave = Cave(Reverb::new(0.6));
    /// ```
    Reverb on EFFECTS
}

#[system(optional, stage = Last)]
pub(super) fn read_bus_volume(#[exhaustive] field: &BusVolume, #[extra] audio: &mut Audio) {
    if field.during.is_empty() || audio.mixer.is_playing(&field.during) {
        audio.mixer.controls(&field.bus).volume.scale(field.volume, field.fade);
    }
}

#[system(optional, stage = Last)]
pub(super) fn read_muffle(#[exhaustive] field: &Muffle, #[extra] audio: &mut Audio) {
    audio.mixer.controls(&field.bus).muffle.ask(field.amount, field.fade, inserts::muffle);
}

#[system(optional, stage = Last)]
pub(super) fn read_reverb(#[exhaustive] field: &Reverb, #[extra] audio: &mut Audio) {
    audio.mixer.controls(&field.bus).reverb.ask(field.amount, field.fade, inserts::reverb);
}
