//! The systems that advance animations and show their cells.

use mangle_assets::Assets;
use mangle_core::prelude::*;

use super::{Animation, AnimationSpeed};
use crate::d2::drawables::Sprite;

#[system(optional, stage = PostUpdate)]
pub(crate) fn animate<R: Schema>(
    animation: &mut Animation,
    sprite: Option<&Sprite>,
    #[extra] speed: &AnimationSpeed,
    #[extra] assets: &Assets,
    delta: Delta,
    mut cx: Context<R>,
) {
    let seconds = delta.seconds() * speed * animation.speed;
    let post = |event| cx.post_to(cx.handle(), event);
    if animation.clip.is_none() {
        if !animation.cells.is_empty() {
            animation.advance(seconds, post);
        }
    } else if let Some(sprite) = sprite {
        animation.bind(&sprite.image, assets);
        animation.advance_clip(super::forwards(seconds), post);
    }
}

/// Separate from `animate`, so that a row added after `PostUpdate` never shows its whole sheet.
#[system(optional, stage = Render)]
pub(crate) fn show_cell(animation: &mut Animation, sprite: &mut Sprite, #[extra] assets: &Assets) {
    if animation.clip.is_some() {
        animation.bind(&sprite.image, assets);
        sprite.region = animation.clip_region(&sprite.image, assets);
    } else if !animation.cells.is_empty() {
        sprite.region = Some(animation.sheet.cell(animation.cell()));
    }
}

/// Loads the clips as soon as a save is restored, so that the game goes on as it would have.
#[cfg(feature = "scene")]
#[system(optional)]
pub(crate) fn resume_clip(
    #[event] _: &mangle_core::Restored,
    animation: &mut Animation,
    sprite: &Sprite,
    #[extra] assets: &Assets,
) {
    if animation.clip.is_some() {
        assets.wait(&super::clips::timeline_of(&sprite.image));
        animation.bind(&sprite.image, assets);
    }
}
