//! [`Flash`], which turns a struct's drawing towards a solid colour.

use mangle_core::prelude::*;

use crate::base::{Blend, Color};
use crate::d2::animation::AnimationSpeed;

/// Turns what the struct, its parts and a row's descendants draw towards a solid colour, and keeps
/// their shapes. Unlike a tint, a flash can brighten. The default flash is off.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Slime(Transform2d, Sprite, Flash);
/// struct Hit;
///
/// #[system]
/// fn wince(#[event] _: &Hit, flash: &mut Flash) {
///     *flash = Flash::new(Color::WHITE, 0.15);
/// }
/// ```
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Flash {
    /// The colour, white by default. Its alpha multiplies `amount`.
    pub color: Color,
    /// From 0 for no effect, to 1 for the solid colour.
    pub amount: f32,
    /// How much `amount` falls in a second, at an [`AnimationSpeed`] of 1. At 0 the flash stays.
    pub fade: f32,
}

impl Flash {
    /// Starts solid, and fades out over `seconds`. With `f32::INFINITY` it stays.
    pub const fn new(color: Color, seconds: f32) -> Self {
        Self { color, amount: 1.0, fade: if seconds > 0.0 { 1.0 / seconds } else { f32::MAX } }
    }

    setters! {
        with_amount => amount: f32,
    }

    #[inline(always)]
    pub(super) fn is_on(&self) -> bool {
        self.amount > 0.0
    }

    pub(crate) fn pack(&self) -> u32 {
        self.color.with_alpha(self.color.a * self.amount.min(1.0)).pack(Blend::Alpha)
    }
}

/// Runs before the game's systems, so that a flash is seen whole in the frame that starts it.
#[system(optional, stage = PreUpdate)]
pub(crate) fn fade_flashes(flash: &mut Flash, #[extra] speed: &AnimationSpeed, delta: Delta) {
    let step = flash.fade * (delta.seconds() * speed);
    if flash.is_on() && step > 0.0 {
        flash.amount = (flash.amount - step).max(0.0);
    }
}
